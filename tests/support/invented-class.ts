// An invented class, as Canvas would export it. To keep it quick to grade, its students share a few stores.
import Papa from 'papaparse';
import { read } from '../../tools/lessons/make.ts';
import { editSolution } from '../corpus/edits.ts';
import { COURSEWORK, packed } from './classes.ts';

const GIVEN =
  'Ada Ben Cléo Dev Eve Femi Gus Hana Ivo Jo Kit Lou Mo Nia Oto Pia Quin Ros Sol Tam'.split(' ');
const FAMILY = 'Sample Example Invented Madeup Fictional Pretend Notreal Imagined Mock Dummy'.split(
  ' ',
);
const right = (name) => read(`tests/corpus/state-store/right/${name}.ts`);

/** Each store, and what it earns. */
export const STORES = [
  [right('savepoints'), 100],
  [right('insert-first'), 100],
  [read('solutions/steps/step-5.ts'), 52],
  [editSolution(['synchronous = FULL', 'synchronous = OFF']), 50],
  [read('solutions/steps/step-2.ts'), 18],
];

const questions = COURSEWORK.questions.filter(({ chapter }) => chapter === 1);
export const [ANSWERS, PREDICTIONS] = ['answer', 'prediction'].map((wanted) =>
  questions.filter(({ kind }) => kind === wanted),
);

/** Every seventh student makes one prediction too late, and every ninth leaves one answer blank. */
export const STUDENTS = FAMILY.flatMap((family) => GIVEN.map((given) => ({ family, given }))).map(
  ({ family, given }, at) => ({
    id: String(1000 + at),
    name: `${family}, ${given}`,
    store: STORES[at % STORES.length][0],
    code: STORES[at % STORES.length][1],
    answers: Object.fromEntries(
      ANSWERS.slice(at % 9 === 8 ? 1 : 0).map(({ id }) => [
        id,
        `Thought no. ${(at * 7919) % 1009} on ${id.length} things.`,
      ]),
    ),
    lateGuesses: at % 7 === 6 ? 1 : 0,
  }),
);

export const GRADEBOOK = Papa.unparse([
  ['Student', 'ID', 'Section', 'Durable state (77)'],
  ['Points Possible', '', '', '60'],
  ...STUDENTS.map(({ id, name }) => [name, id, 'A', '']),
]);

/** A student's file in the download, as its name and its contents. */
export function handInOf(
  { id, name, store, answers, lateGuesses },
  { isLate = false, upload = 1 } = {},
) {
  const items = [
    ...Object.entries(answers).map(([question, answer]) => ({ id: question, answer })),
    ...PREDICTIONS.map((question, at) => ({
      id: question.id,
      [at < lateGuesses ? 'lateGuess' : 'guess']: '2',
    })),
  ];
  const start = name.toLowerCase().replace(', ', '') + (isLate ? '_LATE' : '');
  return [
    `${start}_${id}_${upload}0${id}_hand-in.json`,
    packed({ 'state-store.ts': store }, { items }),
  ];
}
