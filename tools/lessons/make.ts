// Reads a lesson, and makes the text of the learner's copies. Nothing is run or written here.
import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { filesIn } from '../files-in.ts';
import { ROOT } from '../launch/places.js';
import { START, STARTERS, UNITS } from './catalogue.ts';
import type { Unit } from './catalogue.ts';
import { cellsOf } from './cells.ts';
import type { Cell } from './cells.ts';
import { toNotebook, toTwin } from './formats.ts';
import { moveLinks } from './links.ts';
import { parseLesson } from './source.ts';
import type { Block } from './source.ts';

export const read = (path: string): string => readFileSync(join(ROOT, path), 'utf8');
export const blocksOf = (source: string): Block[] => parseLesson(read(source));

export function cellsFor(source: string, destination: string, isWorked = false): Cell[] {
  return cellsOf(blocksOf(source), isWorked).map((cell) =>
    cell.type === 'code' ? cell : { ...cell, text: moveLinks(cell.text, source, destination) },
  );
}

export function untouchedFiles({ source, notebook, twin }: Unit): Record<string, string> {
  return {
    [notebook]: toNotebook(cellsFor(source, notebook)),
    ...(twin && { [twin]: toTwin(cellsFor(source, twin), posix.basename(notebook)) }),
  };
}

/** The text of each starter, by its path in learner/. */
export function starterFiles(): Record<string, string> {
  const paths = filesIn(STARTERS).filter((path) => path.endsWith('.ts'));
  return Object.fromEntries(paths.map((path) => [path.replace(STARTERS, 'learner'), read(path)]));
}

/** Every file that a learner works in, as it is before they start. */
export function learnersFiles(): Record<string, string> {
  return Object.assign(starterFiles(), ...[START, ...UNITS].map(untouchedFiles));
}
