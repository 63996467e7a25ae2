// `npm run grade`.
import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { lastAssignment } from '../../classroom/record/assignment.ts';
import { Folder } from '../../classroom/record/folder.ts';
import { replay } from '../../classroom/replay.ts';
import { gradeClass } from '../../classroom/run.ts';
import { NOT_CONTAINED, prepareChecker } from '../../classroom/sandbox/graders.ts';
import { parseChapters } from '../../classroom/shared/chapters.ts';
import { keepHeapSmall } from '../../classroom/shared/small-heap.ts';
import { loadAssignment } from '../assignment/load.ts';
import { UsageError } from '../launch/arguments.js';
import { fromUser, ROOT } from '../launch/places.js';
import { wholeCoursework, withAssignment } from './grade/coursework.ts';
import { showProgress } from './grade/progress.ts';
import type { Call } from './types.ts';

export async function main({ options, args }: Call<'grade'>): Promise<number> {
  const input = args[0] && fromUser(args[0]);
  if (!options.out || args.length > (options.replay ? 0 : 1) || (options.replace && !input))
    throw new UsageError('Give one INPUT and --out DIR.');
  const folder = new Folder(fromUser(options.out));
  if (input === folder.path) throw new UsageError('--out and INPUT have to be different folders.');
  const needed = input || folder.path;
  if (!existsSync(needed)) throw new Error(`${needed} does not exist.`);

  keepHeapSmall();
  const own = options.assignment ? fromUser(options.assignment) : lastAssignment(folder);
  if (own && !options.assignment)
    console.log(
      `Using the assignment in ${own}, as it is now. If it has moved, give --assignment.`,
    );
  const coursework = withAssignment(
    wholeCoursework(),
    own ? await loadAssignment(own, ROOT) : undefined,
  );
  const chapters = parseChapters(coursework.course, options.chapters ?? options.chapter);
  const checker = await prepareChecker(coursework.course, !options['no-sandbox']);
  if (!checker.isContained) console.error(`There is no sandbox. ${NOT_CONTAINED}`);
  const grading = { coursework, chapters, checker, folder };
  if (options.replay) return replay(options.replay, grading);

  const { results, error } = await gradeClass({
    ...grading,
    input,
    workers: options.workers ?? Math.min(availableParallelism(), 16),
    configFile: options.config && fromUser(options.config),
    gradebookFile: options.gradebook && fromUser(options.gradebook),
    rosterFile: options.roster && fromUser(options.roster),
    earlier: options.earlier?.map((path) => fromUser(path)),
    column: options.column,
    sheets: options.sheet?.map((path) => fromUser(path)),
    toRemove: options.remove,
    isWholeClass: options.replace,
    onProgress: showProgress,
  });
  if (error) console.error(error);
  const hasFault = results.students.some(
    ({ status, score }) => status === 'error' && score === null,
  );
  return error || hasFault ? 1 : 0;
}
