// The built-in course, as the classroom takes it.
import { existsSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { CHAPTERS } from '../../../checker/chapters/index.ts';
import { decodeText } from '../../../checker/index.ts';
import type { Coursework, Notebooks, Question } from '../../../classroom/shared/coursework.ts';
import { pathOf, starterOf } from '../../assignment/contents.ts';
import type { Loaded } from '../../assignment/load.ts';
import { vet } from '../../assignment/vet.ts';
import { filesIn } from '../../files-in.ts';
import { GUIDES, STARTERS, UNITS } from '../../lessons/catalogue.ts';
import { ANSWER_LABEL, ANSWER_PLACEHOLDER, asksOf } from '../../lessons/cells.ts';
import { answersTo, FIRST_EDITION, unitsCopiedIn } from '../../lessons/editions.ts';
import { fromNotebook } from '../../lessons/formats.ts';
import { blocksOf, read } from '../../lessons/make.ts';
import { printedByTheCourse, printedIn } from './printed.ts';

type Rubric = Pick<Question, 'rubric' | 'max'>;

const PREDICTION: Rubric = {
  rubric: '1 for making a prediction before its outcome was shown, right or wrong.',
  max: 1,
};
/** A guide's row: the question's id, which part of it, and what earns 2, 1 and 0. */
const RUBRIC_ROW = /^\| `([\w-]+)`:? ?([^|]*)\| ([^|]+) \| ([^|]+) \| ([^|]+) \|$/gm;

function rubricOf(id: string, guides: string): Rubric {
  const lines = [...guides.matchAll(RUBRIC_ROW)]
    .filter((row) => row[1] === id)
    .map(
      ([, , part = '', two, one, none]) =>
        `${part.trim() && `For ${part.trim()}, `}2: ${two} 1: ${one} 0: ${none}`,
    );
  return { rubric: lines.join('\n'), max: 2 * lines.length };
}

/** "Unit C, part 2" from "…/unit-c-part-2.md". */
const unitName = (source: string): string =>
  posix
    .basename(source, '.md')
    .replace(/^unit-(\w)/, (_, letter: string) => `Unit ${letter.toUpperCase()}`)
    .replace('-part-', ', part ');

function questionsWith(guides: string): Question[] {
  return UNITS.flatMap(({ source, chapter }) => {
    const blocks = blocksOf(source);
    return asksOf(blocks).flatMap(({ kind, id, question }): Question[] => {
      const asked = { id, chapter, unit: unitName(source), question };
      if (kind === 'prediction') return [{ ...asked, kind, ...PREDICTION }];
      const model = blocks.find((block) => block.kind === kind && block.name === id)?.text;
      return kind === 'answer' ? [{ ...asked, kind, model, ...rubricOf(id, guides) }] : [];
    });
  });
}

/** A contract's rules are the rows of its tables that start with a code, such as T1. */
const rulesIn = (contract: string): Record<string, string> =>
  Object.fromEntries(
    [...contract.matchAll(/^\| (\w+\d) \| (.+) \|\r?$/gm)].map(([, code, words = '']) => [
      code,
      words.replace(/`|\*\*|\]\([^)]*\)|\[(?=[^\]]+\]\()/g, ''),
    ]),
  );

function notebooks(): Notebooks {
  return {
    answersIn(json, path) {
      const cells = fromNotebook(json);
      const units = unitsCopiedIn(cells);
      if (units.length === 0 && cells.some(({ text }) => text.trim())) return undefined;
      return answersTo(units, cells, path);
    },
    readingCopies: UNITS.map(({ twin }) => posix.basename(twin)),
    isTypedIn(markdown) {
      const [, ...answers] = markdown.split(ANSWER_LABEL);
      return answers.some((text) => !text.trimStart().startsWith(ANSWER_PLACEHOLDER));
    },
  };
}

const storesIn = (folder: string): Record<string, string> =>
  Object.fromEntries(CHAPTERS.map(({ fileName }) => [fileName, read(`${folder}/${fileName}`)]));

const isSupplied = (name: string): boolean => /(?<!\.test)\.(ts|js|json|sql)$/.test(name);

/** What lies beside the starters, and is neither a store nor a test. */
function suppliedFiles(): Record<string, string> {
  const names = filesIn(STARTERS)
    .map((path) => posix.relative(STARTERS, path))
    .filter(isSupplied)
    .filter((name) => !CHAPTERS.some(({ fileName }) => fileName === name));
  return Object.fromEntries(names.map((name) => [name, read(`${STARTERS}/${name}`)]));
}

/** Without the solutions and the guides' rubrics, which Gradescope's zip doesn't hold. */
export function handedOutCoursework(): Coursework {
  return {
    course: CHAPTERS,
    starters: storesIn(STARTERS),
    solutions: {},
    supplied: suppliedFiles(),
    questions: questionsWith(''),
    notebooks: notebooks(),
    earlier: FIRST_EDITION,
  };
}

/** Puts an educator's assignment in its chapter's place, or makes it the whole course. */
export function withAssignment(builtIn: Coursework, loaded: Loaded | undefined): Coursework {
  if (!loaded) return builtIn;
  const { assignment } = loaded;
  const { number, fileName, origin } = assignment;
  const base: Coursework = origin?.added
    ? builtIn
    : { course: [assignment], starters: {}, solutions: {}, questions: [] };
  const starter = Object.entries(starterOf(loaded)).map(
    ([name, bytes]) => [name, decodeText(bytes)] as const,
  );
  const contract = origin?.source.contract ?? '';
  const solution = pathOf('solution', loaded);
  return {
    ...base,
    course: base.course.map((chapter) => (chapter.number === number ? assignment : chapter)),
    starters: {
      ...base.starters,
      ...Object.fromEntries(starter.filter(([name]) => name === fileName)),
    },
    solutions: {
      ...base.solutions,
      ...(existsSync(solution) && { [fileName]: decodeText(readFileSync(solution)) }),
    },
    supplied: {
      ...base.supplied,
      ...Object.fromEntries(starter.filter(([name]) => name !== fileName && isSupplied(name))),
    },
    rules: { ...base.rules, [number]: { ...base.rules?.[number], ...rulesIn(contract) } },
    printed: printedIn([contract], base.printed),
    vet: (seed) => vet(loaded, [seed]),
  };
}

export function wholeCoursework(): Coursework {
  const questions = questionsWith(GUIDES.map(read).join('\n'));
  return {
    ...handedOutCoursework(),
    solutions: storesIn('solutions'),
    earlier: {
      ...FIRST_EDITION,
      // They hold code that today's learners write, so they are kept out of the hand-out.
      givenCode: Object.values(JSON.parse(read('solutions/first-edition-starters.json'))),
    },
    questions,
    rules: Object.fromEntries(
      CHAPTERS.map(({ number, contract }) => [number, rulesIn(read(contract))]),
    ),
    printed: printedByTheCourse(),
  };
}
