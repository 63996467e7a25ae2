// An assignment's starter and solution, and the files of it that others are given.
import { existsSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { filesIn } from '../files-in.ts';
import { ROOT } from '../launch/places.js';
import { STARTERS } from '../lessons/catalogue.ts';
import type { Loaded } from './load.ts';

const BUILT_IN = { starter: STARTERS, solution: 'solutions' };
const NOT_THE_WORK = /(^|\/)(\.|node_modules\/)/;

/** Checks that are added to a chapter need bring neither, as the chapter has its own. */
export function pathOf(part: 'starter' | 'solution', { assignment, folder }: Loaded): string {
  const own = join(folder, part, assignment.fileName);
  const isBuiltIn = assignment.origin?.added && !existsSync(own);
  return isBuiltIn ? join(ROOT, BUILT_IN[part], assignment.fileName) : own;
}

const contentsOf = (folder: string, paths: string[], from = '.'): Record<string, Buffer> =>
  Object.fromEntries(
    paths.map((path) => [posix.relative(from, path), readFileSync(join(folder, path))]),
  );

/** All that is in starter/, by its path from there. */
export function starterOf({ folder }: Loaded): Record<string, Buffer> {
  const paths = existsSync(join(folder, 'starter')) ? filesIn('starter', folder) : [];
  return contentsOf(
    folder,
    paths.filter((path) => !NOT_THE_WORK.test(path)),
    'starter',
  );
}

/** Only what the checks need. Whatever else lies in the folder may be private. */
export const checkFilesOf = ({ folder, files }: Loaded): Record<string, Buffer> =>
  contentsOf(folder, files);

export const under = <T>(folder: string, files: Record<string, T>): Record<string, T> =>
  Object.fromEntries(
    Object.entries(files).map(([path, contents]) => [`${folder}/${path}`, contents]),
  );
