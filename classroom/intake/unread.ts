// Names the files that may hold a student's work, and that the grader doesn't read.
import { posix } from 'node:path';
import { decodeText } from '../../checker/index.ts';
import { UNITS } from '../../tools/lessons/catalogue.ts';
import { ANSWER_LABEL, ANSWER_PLACEHOLDER } from '../../tools/lessons/cells.ts';
import { someOf } from '../words.ts';
import { LIMITS, readEntry } from './entries.ts';
import type { Entry } from './entries.ts';
import { isCode, MOST_FILES, NOT_THEIRS } from './sources.ts';

/** What any project has, and what is searched for code or answers. */
const NO_NEWS =
  /(^|\/)(\.[^/]*|(readme|changelog|licen[cs]e)(\.\w+)?)$|\.([cm]?[jt]sx?|json|sql|map|lock|ya?ml|(db|sqlite3?)(-\w+)?)$/i;

/** A unit's Markdown twin is for reading, but a learner may have typed in it all the same. */
async function isUntouchedTwin(entry: Entry): Promise<boolean> {
  const isTwin = UNITS.some(({ twin }) => posix.basename(twin) === posix.basename(entry.path));
  if (!isTwin || entry.size > LIMITS.documentMb * 2 ** 20) return false;
  const [, ...answers] = decodeText(await readEntry(entry)).split(ANSWER_LABEL);
  return answers.every((text) => text.trimStart().startsWith(ANSWER_PLACEHOLDER));
}

/** `isKnown` says whether a file has been read, or is named in the student's row already. */
export async function unreadAmong(
  entries: Entry[],
  isKnown: (path: string) => boolean,
): Promise<string[]> {
  const theirs = entries.filter(({ path }) => !NOT_THEIRS.test(path) && !isKnown(path));
  const links = theirs.filter(({ kind }) => kind === 'unsafe').map(({ path }) => path);
  const others: string[] = [];
  for (const entry of theirs)
    if (entry.kind === 'file' && !NO_NEWS.test(entry.path) && !(await isUntouchedTwin(entry)))
      others.push(entry.path);
  return [
    others.length > 0 &&
      `Not read: ${someOf(others)}. Answers are taken only from notebooks and hand-in.json.`,
    links.length > 0 &&
      `Not read, as a link or a name that leads out of its folder: ${someOf(links)}.`,
    entries.filter(isCode).length > MOST_FILES &&
      `Only ${MOST_FILES} of its files were searched for a store.`,
  ].filter((remark) => remark !== false);
}
