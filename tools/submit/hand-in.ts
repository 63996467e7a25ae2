// The one file that a learner hands in. docs/notebooks.md describes its format.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import { readSourceText } from '../../checker/hand-in/source-text.ts';
import { readJournal } from '../../notebooks/kit/journal.ts';
import type { Entry } from '../../notebooks/kit/journal.ts';
import { readText } from '../../notebooks/kit/workspace.ts';
import type { HAND_IN_KIND } from '../grade/intake/documents.ts';
import { WORKSPACE } from '../launch/places.js';
import { answerIn } from '../lessons/answers.ts';
import { UNITS } from '../lessons/catalogue.ts';
import { asksOf } from '../lessons/cells.ts';
import type { Ask, Cell } from '../lessons/cells.ts';
import { fromNotebook } from '../lessons/formats.ts';
import { blocksOf, cellsFor } from '../lessons/make.ts';

export interface Item extends Ask, Entry {
  chapter: number;
  notebook: string;
  answer?: string;
}

export interface Score {
  score: number;
  maxScore: number;
}

export interface HandIn {
  kind: typeof HAND_IN_KIND;
  format: 1;
  name?: string;
  packedAt: string;
  /** Chapter 1's, and then every chapter's. They only inform: a mark comes from running the code again. */
  check: Score;
  checks: (Score & { chapter: number })[];
  files: Record<string, string>;
  items: Item[];
}

const CODE = /\.([cm]?[jt]s|json|sql)$/;
const NOT_CODE = /(^|\/)(\.|node_modules\/)|^journal\.json$|\.test\.\w+$/;

/** Whatever can't be read is reported through `warn`, and the rest is still packed. */
type Warn = (message: string) => void;

function orWarn<T>(read: () => T, fallback: T, warn: Warn): T {
  try {
    return read();
  } catch (error) {
    warn((error as Error).message);
    return fallback;
  }
}

export function gatherFiles(warn: Warn): HandIn['files'] {
  const folder = join(WORKSPACE, 'learner');
  const names = orWarn(() => readdirSync(folder, { recursive: true, encoding: 'utf8' }), [], warn)
    .map((name) => name.replaceAll(sep, '/'))
    .filter(
      (name) =>
        CODE.test(name) &&
        !NOT_CODE.test(name) &&
        !statSync(join(folder, name), { throwIfNoEntry: false })?.isDirectory(),
    );
  return Object.fromEntries(
    names
      .toSorted()
      .flatMap((name) =>
        orWarn<string[][]>(
          () => [[name, readSourceText(join(folder, name), `learner/${name}`)]],
          [],
          warn,
        ),
      ),
  );
}

function readNotebook(path: string, name: string): Cell[] {
  if (!existsSync(path)) throw new Error(`${name} is missing.`);
  try {
    return fromNotebook(readText(path));
  } catch {
    throw new Error(`${name} is not a readable notebook.`);
  }
}

export function gatherItems(warn: Warn): Item[] {
  const journal = orWarn(() => readJournal(WORKSPACE), {}, warn);
  return UNITS.flatMap(({ chapter, source, notebook }) => {
    const cells = orWarn(() => readNotebook(join(WORKSPACE, notebook), notebook), [], warn);
    const shipped = cellsFor(source, notebook);
    return asksOf(blocksOf(source)).map((ask) => {
      const work =
        ask.kind === 'answer' ? { answer: answerIn(cells, shipped, ask.id) } : journal[ask.id];
      return { ...work, chapter, notebook, ...ask };
    });
  });
}

export const isTouched = ({ answer, guess, lateGuess, passed }: Item): boolean =>
  Boolean(answer || guess || lateGuess) || passed !== undefined;

/** Undefined when there is nothing left to do on it. */
export function whatIsLeft({ kind, answer, guess, lateGuess, passed }: Item): string | undefined {
  if (kind === 'answer') return answer ? undefined : 'is blank';
  if (kind === 'prediction') return guess || lateGuess ? undefined : 'is blank';
  return passed ? undefined : passed === undefined ? 'has not been run' : 'has not passed';
}
