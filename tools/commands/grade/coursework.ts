// The built-in course, as the classroom takes it.
import { posix } from 'node:path';
import { CHAPTERS } from '../../../checker/chapters/index.ts';
import type { Coursework, Notebooks, Question } from '../../../classroom/shared/coursework.ts';
import { filesIn } from '../../files-in.ts';
import { GUIDES, STARTERS, UNITS } from '../../lessons/catalogue.ts';
import { ANSWER_LABEL, ANSWER_PLACEHOLDER, asksOf } from '../../lessons/cells.ts';
import { answersTo, FIRST_EDITION, unitsCopiedIn } from '../../lessons/editions.ts';
import { fromNotebook } from '../../lessons/formats.ts';
import { blocksOf, read } from '../../lessons/make.ts';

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

function questionsWith(guides: string): Question[] {
  return UNITS.flatMap(({ source, chapter }) =>
    asksOf(blocksOf(source)).flatMap(({ kind, id, question }): Question[] => {
      if (kind === 'prediction') return [{ id, chapter, kind, question, ...PREDICTION }];
      return kind === 'answer' ? [{ id, chapter, kind, question, ...rubricOf(id, guides) }] : [];
    }),
  );
}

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

/** What lies beside the starters, and is neither a store nor a test. */
function suppliedFiles(): Record<string, string> {
  const names = filesIn(STARTERS)
    .map((path) => posix.relative(STARTERS, path))
    .filter((name) => name.endsWith('.ts') && !name.endsWith('.test.ts'))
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

export function wholeCoursework(): Coursework {
  const questions = questionsWith(GUIDES.map(read).join('\n'));
  return { ...handedOutCoursework(), solutions: storesIn('solutions'), questions };
}
