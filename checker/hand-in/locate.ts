import { existsSync, statSync } from 'node:fs';
import { isAbsolute, join, relative } from 'node:path';

/** The file to grade, given a file or a folder. A copy of the whole project is such a folder. */
export function locateHandIn(path: string, fileName: string): string {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return path;
  const direct = join(path, fileName);
  const inProject = join(path, 'learner', fileName);
  return !existsSync(direct) && existsSync(inProject) ? inProject : direct;
}

/** A path as the user would type it from `cwd`. */
export function displayPath(path: string, cwd: string): string {
  const route = relative(cwd, path);
  return route.startsWith('..') || isAbsolute(route) ? path : route;
}
