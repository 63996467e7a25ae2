// The files of a hand-in that could be code, and the signs that one is a given chapter's.
import { decodeText, MOST_SOURCE_BYTES } from '../../checker/index.ts';
import type { Assignment, Course } from '../../checker/index.ts';
import { collapseWhitespace } from '../../tools/collapse-whitespace.ts';
import { sha256 } from '../../tools/sha256.ts';
import type { Coursework } from '../shared/coursework.ts';
import { readEntry } from '../shared/entries.ts';
import type { Entry } from '../shared/entries.ts';

export interface Source {
  entry: Entry;
  /** Its text, with white space collapsed. A file that is over the limit has none. */
  text: string;
  /** The chapters that it is named for, or else those whose class it declares. */
  chapters: Assignment[];
}

export interface Contents {
  coursework: Coursework;
  entries: Entry[];
  sources: Source[];
  /** A sentence for each thing in it that would not open. */
  damage: string[];
  /** The latest file from `npm run submit`. Its code is among the entries. */
  packed?: { path: string; packedAt: string };
}

export const NOT_THEIRS =
  /(^|\/)(solutions|checker|tests\/corpus|notebooks\/kit)\/|\.(test|spec|d)\.\w+$|before-unit-b|(^|\/)notebooks\/store-copy\.ts$/i;
export const MOST_FILES = 200;
const CODE = /\.([cm]?[jt]sx?|txt)$/i;

export const isPacked = ({ path }: Entry, packed: Contents['packed']): boolean =>
  path.startsWith(`${packed?.path}/`);

/** Whether `text`, with its white space collapsed, is neither empty nor a starter. */
export const isWork = (
  { starters, earlier }: Coursework,
  { fileName }: Assignment,
  text: string,
): boolean =>
  text !== '' &&
  text !== collapseWhitespace(starters[fileName] ?? '') &&
  !earlier?.starters.includes(sha256(text));

/** A pattern for the file's name without its extension, however its words are joined. */
export const stemOf = ({ fileName }: Assignment): string =>
  fileName.replace(/\.ts$/, '').replaceAll('-', '[-_ ]?');

export const isNamedFor = (chapter: Assignment, path: string): boolean =>
  new RegExp(String.raw`(^|/)${stemOf(chapter)}(-\d+| ?\(\d+\))?(\.ts)+(\.txt)?$`, 'i').test(path);

export const declares = ({ exportName }: Assignment, text: string): boolean =>
  new RegExp(
    String.raw`\bclass\s+${exportName}\b|\bexport\s+(const\s+|function\s+|\{[^}]{0,500})\b${exportName}\b`,
  ).test(text);

export const isCode = ({ kind, path }: Entry): boolean =>
  kind === 'file' && CODE.test(path) && !NOT_THEIRS.test(path);

export async function readSources(course: Course, entries: Entry[]): Promise<Source[]> {
  const code = entries.filter(isCode);
  const named = code.filter(({ path }) => course.some((chapter) => isNamedFor(chapter, path)));
  const sources: Source[] = [];
  for (const entry of [...new Set([...named, ...code])].slice(0, MOST_FILES)) {
    const text =
      entry.size > MOST_SOURCE_BYTES ? '' : collapseWhitespace(decodeText(await readEntry(entry)));
    const byName = course.filter((chapter) => isNamedFor(chapter, entry.path));
    const chapters =
      byName.length > 0 ? byName : course.filter((chapter) => declares(chapter, text));
    sources.push({ entry, text, chapters });
  }
  return sources;
}
