// The files of a hand-in that could be code, and the signs that one is a given chapter's.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CHAPTERS } from '../../checker/chapters/index.ts';
import { decodeText, MOST_SOURCE_BYTES } from '../../checker/index.ts';
import type { Assignment } from '../../checker/index.ts';
import { collapseWhitespace } from '../../tools/collapse-whitespace.ts';
import { ROOT } from '../../tools/launch/places.js';
import { STARTERS } from '../../tools/lessons/starters.ts';
import { readEntry } from './entries.ts';
import type { Entry } from './entries.ts';

export interface Source {
  entry: Entry;
  /** Its text, with white space collapsed. A file that is over the limit has none. */
  text: string;
}

export interface Contents {
  entries: Entry[];
  sources: Source[];
  /** A sentence for each thing in it that would not open. */
  damage: string[];
  /** The latest file from `npm run submit`. Its code is among the entries. */
  packed?: { path: string; packedAt: string };
}

export const NOT_THEIRS =
  /(^|\/)(solutions|checker|tests\/corpus|notebooks\/kit)\/|\.(test|spec|d)\.\w+$|before-unit-b/i;
export const MOST_FILES = 200;
const CODE = /\.([cm]?[jt]sx?|txt)$/i;

const shippedTexts: Record<string, string> = {};

export function shipped(folder: typeof STARTERS | 'solutions', { fileName }: Assignment): string {
  const path = join(ROOT, folder, fileName);
  return (shippedTexts[path] ??= collapseWhitespace(readFileSync(path, 'utf8')));
}

export const isPacked = ({ path }: Entry, packed: Contents['packed']): boolean =>
  path.startsWith(`${packed?.path}/`);

export const isWork = (chapter: Assignment, text: string): boolean =>
  text !== '' && text !== shipped(STARTERS, chapter);

/** A pattern for the file's name without its extension, however its words are joined. */
export const stemOf = ({ fileName }: Assignment): string =>
  fileName.replace(/\.ts$/, '').replaceAll('-', '[-_ ]?');

export const isNamedFor = (chapter: Assignment, path: string): boolean =>
  new RegExp(String.raw`(^|/)${stemOf(chapter)}(-\d+| ?\(\d+\))?(\.ts)+(\.txt)?$`, 'i').test(path);

export const declares = ({ exportName }: Assignment, text: string): boolean =>
  new RegExp(
    String.raw`\bclass\s+${exportName}\b|\bexport\s+(const\s+|function\s+|\{[^}]{0,500})\b${exportName}\b`,
  ).test(text);

/** The chapters that a file could be for. Its name decides, and otherwise what it declares. */
export function chaptersFor({ entry, text }: Source): Assignment[] {
  const named = CHAPTERS.filter((chapter) => isNamedFor(chapter, entry.path));
  return named.length > 0 ? named : CHAPTERS.filter((chapter) => declares(chapter, text));
}

export const isCode = ({ kind, path }: Entry): boolean =>
  kind === 'file' && CODE.test(path) && !NOT_THEIRS.test(path);

export async function readSources(entries: Entry[]): Promise<Source[]> {
  const code = entries.filter(isCode);
  const named = code.filter(({ path }) => CHAPTERS.some((chapter) => isNamedFor(chapter, path)));
  const sources: Source[] = [];
  for (const entry of [...new Set([...named, ...code])].slice(0, MOST_FILES)) {
    const text =
      entry.size > MOST_SOURCE_BYTES ? '' : collapseWhitespace(decodeText(await readEntry(entry)));
    sources.push({ entry, text });
  }
  return sources;
}
