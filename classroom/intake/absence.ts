// A chapter that was not handed in scores 0, so a file counts as absent only when that is certain.
import { MOST_SOURCE_BYTES } from '../../checker/index.ts';
import type { Assignment } from '../../checker/index.ts';
import { LIMITS } from '../shared/entries.ts';
import type { Entry } from '../shared/entries.ts';
import { declares, isCode, isNamedFor, MOST_FILES, NOT_THEIRS, stemOf } from './sources.ts';
import type { Contents, Source } from './sources.ts';

const CLOSED_ARCHIVE = /\.(rar|7z|tar|t?gz|bz2|xz)$/i;

/** Files that were not read as code, and that the chapter's work could be in. */
function unreadFiles(chapter: Assignment, entries: Entry[]): Entry[] {
  const likelyName = new RegExp(`(${stemOf(chapter)}|hand-in)[^/]*$`, 'i');
  const wasOpened = ({ path }: Entry): boolean =>
    entries.some((other) => other.path.startsWith(`${path}/`));
  return entries
    .filter(({ kind, path }) => kind === 'file' && !NOT_THEIRS.test(path))
    .filter((entry) =>
      isCode(entry)
        ? entry.size > MOST_SOURCE_BYTES
        : CLOSED_ARCHIVE.test(entry.path) ||
          (/\.json$/i.test(entry.path) && entry.size > LIMITS.documentMb * 2 ** 20) ||
          (likelyName.test(entry.path) && !wasOpened(entry)),
    );
}

/** Another chapter's file counts only if it declares the class. Any other script need only name it. */
function couldHold(chapter: Assignment, source: Source): boolean {
  const { entry, text } = source;
  if (source.chapters.length > 0) return declares(chapter, text);
  return (
    !/\.txt$/i.test(entry.path) &&
    (text.includes(chapter.exportName) ||
      new RegExp(`${stemOf(chapter)}[^/]*$`, 'i').test(entry.path))
  );
}

/** Undefined if the hand-in is plainly work on other chapters, with nothing for this one. */
export function doubtOfAbsence(
  chapter: Assignment,
  { entries, sources, damage }: Contents,
): string | undefined {
  const { fileName, exportName } = chapter;
  const names = entries.filter(({ kind }) => kind === 'file').map(({ path }) => path);
  const barred = names.find((name) => isNamedFor(chapter, name));
  const unsafe = entries.find(({ kind }) => kind === 'unsafe');
  const isWorkbook = sources.some((source) => source.text && source.chapters.length > 0);
  const suspect =
    sources.find((source) => couldHold(chapter, source))?.entry ?? unreadFiles(chapter, entries)[0];
  const reasons = [
    ...damage,
    unsafe && `${unsafe.path} is a link, or leads out of its folder, and was not read.`,
    barred && `Its only ${fileName} is ${barred}, and that folder is never graded.`,
    names.length === 0 && 'There is nothing in it.',
    !isWorkbook &&
      `There is no ${exportName} in ${names.slice(0, 3).join(', ')}${names.length > 3 ? ` or ${names.length - 3} more` : ''}.`,
    suspect && `There is no ${fileName}, but its work may be in ${suspect.path}.`,
    entries.filter(isCode).length > MOST_FILES &&
      `There is no ${fileName}, and only ${MOST_FILES} of its other files were searched.`,
  ];
  return reasons.find(Boolean) || undefined;
}
