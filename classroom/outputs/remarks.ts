// What a run tells the educator, beside the marks themselves.
import type { Likeness } from '../marking/copies/flag.ts';
import type { Task } from '../marking/shares.ts';
import { isWaiting } from '../record/results.ts';
import type { Move, Results } from '../record/results.ts';
import { inWords } from '../shared/chapters.ts';
import type { Config } from '../shared/config.ts';
import { titleOf } from '../shared/coursework.ts';
import type { Question } from '../shared/coursework.ts';
import { howMany, who } from '../shared/words.ts';
import { unsettledIn } from './notes.ts';

const MOST_LINES = 20;

/** A large class would push everything else off the screen. */
const cutShort = (lines: string[], file: string): string[] =>
  lines.length > MOST_LINES
    ? [...lines.slice(0, MOST_LINES), `  and ${lines.length - MOST_LINES} more, in ${file}.`]
    : lines;

export function headline({ students }: Results): string {
  const statuses = ['graded', 'unreadable', 'missing', 'error'];
  const counts = statuses.map(
    (wanted) => `${students.filter(({ status }) => status === wanted).length} ${wanted}`,
  );
  const waiting = students.filter(isWaiting).length;
  const wait = ` ${waiting} ${waiting === 1 ? 'waits' : 'wait'} for their writing to be marked, with no mark until then.`;
  return `${howMany(students.length, 'student')}: ${counts.join(', ')}.${waiting > 0 ? wait : ''}`;
}

export function remarksOnStudents(
  { students, maxScore }: Results,
  questions: Question[],
): string[] {
  const lines = students
    .toSorted(
      (left, right) => Number(left.status === 'missing') - Number(right.status === 'missing'),
    )
    .flatMap((row) => [
      ...(row.status === 'graded' ? [] : [`  ${row.status}: ${who(row)}. ${row.reason}`]),
      ...(row.score !== null && row.score > maxScore ? [`  over the maximum: ${who(row)}.`] : []),
      ...unsettledIn(row, questions).map((why) => `  waiting: ${who(row)}. ${why}`),
    ]);
  return cutShort(lines, 'grades.csv');
}

export function remarksOnMoves(
  before: Results,
  { students }: Results,
  moves: Map<string, Move>,
): string[] {
  const present = new Set(students.map(({ student }) => student));
  const moved = students.flatMap((row) => {
    const { from, to, why, note } = moves.get(row.student) ?? {};
    return from === undefined
      ? []
      : [`  ${who(row)}: ${from} → ${to}.`, why, note].filter(Boolean).join(' ');
  });
  const gone = before.students
    .filter(({ student }) => !present.has(student))
    .map((row) => `  ${who(row)}: no longer in the class`);
  return moved.length + gone.length === 0
    ? ['No mark has moved since the last run.']
    : ['Since the last run:', ...cutShort(moved, 'history.csv'), ...gone];
}

/** Signs that the educator may have meant other chapters than these. */
export function remarksOnChapters(
  { chapters, overrides }: Config,
  before: number[] | undefined,
  begun: number[],
): string[] {
  const later = [...new Set(begun)].filter((number) => number > Math.max(...chapters)).toSorted();
  const remarks = later.map((number) => {
    const count = begun.filter((each) => each === number).length;
    return `Chapter ${number} was not graded, and ${count} of the hand-ins ${count === 1 ? 'holds' : 'hold'} work on it. To grade it, add --chapters ${number} or --chapters ${[...chapters, ...later.filter((each) => each <= number)]}.`;
  });
  if (before && String(before) !== String(chapters) && Object.keys(overrides).length > 0)
    remarks.push(
      `An override is a whole mark, and the last run was of ${inWords(before)}. Look at the overrides again.`,
    );
  return remarks;
}

export function remarksOnMarking(
  { students, counted, config }: Results,
  questions: Question[],
  tasks: Task[],
): string[] {
  const progress = (config.marking?.markers ?? []).map((name) => {
    const own = tasks.filter(({ marker }) => marker === name);
    const left = own.filter(({ isDone }) => !isDone).length;
    return `${name} has ${left} of ${howMany(own.length, 'answer')} left to mark, in markers/${name}.csv.`;
  });
  // Marking that has begun may look finished when a whole question has been overlooked.
  const overlooked = questions
    .filter(({ id }) => counted.length > 0 && !counted.includes(id) && !config.drop.includes(id))
    .filter(({ id }) => students.some(({ responses }) => responses[id]?.answer))
    .map(
      (question) => `Not counted, because no answer to it has been marked: ${titleOf(question)}.`,
    );
  return [...progress, ...overlooked];
}

export function remarksOnCopies(likenesses: Likeness[]): string[] {
  const students = new Set(
    likenesses.flatMap(({ sides }) => sides.flatMap(({ author }) => author.team)),
  );
  return students.size > 0
    ? [
        `Work that is like somebody else's: ${howMany(students.size, 'student')}. The class's page has the pairs.`,
      ]
    : [];
}
