// A folder remembers an educator's assignment, and is never given over to another problem.
import { ownTitleOf } from '../../checker/index.ts';
import type { Course } from '../../checker/index.ts';
import type { Folder } from './folder.ts';

const NAME = 'assignment';
const CHAPTERS = "the workbook's chapters";

interface Remembered {
  path: string;
  problem: string;
}

const problemOf = ([first]: Course): string =>
  first && ownTitleOf(first) ? first.fileName : CHAPTERS;

export const lastAssignment = (folder: Folder): string | undefined =>
  folder.recall<Remembered>(NAME)?.path;

/** For a folder that has marks. Its hand-ins would all score 0 on another problem. */
export function expectSameProblem(folder: Folder, course: Course): void {
  const [was, is] = [folder.recall<Remembered>(NAME)?.problem ?? CHAPTERS, problemOf(course)];
  if (was !== is)
    throw new Error(
      `${folder.path} holds marks for ${was}, and not for ${is}. Choose another --out.`,
    );
}

export function rememberAssignment(folder: Folder, course: Course): void {
  for (const { origin } of course)
    if (origin) folder.remember(NAME, { path: origin.folder, problem: problemOf(course) });
}
