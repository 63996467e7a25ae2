// Names the files that may hold a student's work, and that the grader doesn't read.
import { posix } from 'node:path';
import { decodeText } from '../../checker/index.ts';
import type { Notebooks } from '../shared/coursework.ts';
import { LIMITS, readEntry } from '../shared/entries.ts';
import type { Entry } from '../shared/entries.ts';
import { someOf } from '../shared/words.ts';
import { isCode, MOST_FILES, NOT_THEIRS } from './sources.ts';

/** What any project has, and what is searched for code or answers. */
const UNREMARKABLE =
  /(^|\/)\.(devcontainer|github|vscode)\/|(^|\/)(\.[^/]*|(readme|changelog|licen[cs]e)(\.\w+)?)$|\.([cm]?[jt]sx?|json|sql|map|lock|ya?ml|(db|sqlite3?)(-\w+)?)$/i;

async function isUntouchedCopy(entry: Entry, notebooks?: Notebooks): Promise<boolean> {
  if (!notebooks?.readingCopies.includes(posix.basename(entry.path))) return false;
  if (entry.size > LIMITS.documentMb * 2 ** 20) return false;
  return !notebooks.isTypedIn(decodeText(await readEntry(entry)));
}

/** `isKnown` says whether a file has been read, or is named in the student's row already. */
export async function unreadAmong(
  entries: Entry[],
  isKnown: (path: string) => boolean,
  notebooks?: Notebooks,
): Promise<string[]> {
  const theirs = entries.filter(({ path }) => !NOT_THEIRS.test(path) && !isKnown(path));
  const links = theirs.filter(({ kind }) => kind === 'unsafe').map(({ path }) => path);
  const others: string[] = [];
  for (const entry of theirs)
    if (
      entry.kind === 'file' &&
      !UNREMARKABLE.test(entry.path) &&
      !(await isUntouchedCopy(entry, notebooks))
    )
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
