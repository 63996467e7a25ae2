// Finds the student's own store for one chapter, among whatever they handed in.
import { posix } from 'node:path';
import { MOST_SOURCE_BYTES } from '../../../checker/hand-in/source-text.ts';
import type { Chapter } from '../../../checker/harness/check.ts';
import { doubtOfAbsence } from './absence.ts';
import { Unreadable } from './entries.ts';
import type { Entry } from './entries.ts';
import { chaptersFor, declares, isCode, isNamedFor, isWork, readSources } from './sources.ts';
import type { Contents, Source } from './sources.ts';

interface Candidate extends Source {
  /** Compared place by place. The lowest is the likeliest. */
  rank: number[];
}

/** Two different stores have an equal claim. */
export class Doubt extends Unreadable {}

export interface Found extends Source {
  remarks: string[];
}

const SET_ASIDE = /(^|\/)(old|backups?|drafts?|dist|build)\//i;
const ATTEMPT =
  /(?:^|\/)(?:(?:attempt|submission|try)[-_ ]?(\d+)|(\d{4}-\d\d-\d\d[-_T \d]*))(?:\.zip)?\//i;
/** The likeliest first: in the file from `npm run submit`, in learner/, anywhere. */
const PLACES = [/\.(json|txt)\/learner\/[^/]+$/i, /(^|\/)learner\/[^/]+$/i, /^/];

/** The later, the greater. It is 0 for a path that names no attempt. */
export function attemptOf(path: string): number {
  const [, count, date = ''] = ATTEMPT.exec(path) ?? [];
  return Number(count ?? date.replace(/\D/g, '').padEnd(14, '0'));
}

function toCandidate(chapter: Chapter, source: Source): Candidate {
  const { path } = source.entry;
  const place = isNamedFor(chapter, path)
    ? PLACES.findIndex((pattern) => pattern.test(path))
    : PLACES.length + chaptersFor(source).length; // One that declares other stores too comes last.
  const rank = [-attemptOf(path), SET_ASIDE.test(path), !isWork(chapter, source.text), place];
  return { ...source, rank: rank.map(Number) };
}

function compare(left: Candidate, right: Candidate): number {
  return left.rank.map((value, index) => value - (right.rank[index] ?? 0)).find(Boolean) ?? 0;
}

function onlyScript({ entries, sources }: Contents): Source[] {
  const [script, ...others] = entries.filter(
    (entry) => isCode(entry) && !/\.txt$/i.test(entry.path),
  );
  if (others.length > 0) return [];
  return sources.filter((source) => source.entry === script && chaptersFor(source).length === 0);
}

function expectSource({ entry, text }: Source): void {
  if (entry.size > MOST_SOURCE_BYTES)
    throw new Unreadable(`${entry.path} is over the 1 MB limit for a source file.`);
  if (text === '') throw new Unreadable(`${entry.path} is empty.`);
  if (text.includes('\0')) throw new Unreadable(`${entry.path} is not a text file.`);
  if (/^(\{\\rtf|%PDF)/.test(text))
    throw new Unreadable(`${entry.path} is a document, and not plain text.`);
}

/** The educator's own answer to a doubt. */
export async function chosenStore(entries: Entry[], path: string): Promise<Found> {
  const own = entries.filter((entry) => entry.path === path);
  if (own.length === 0)
    throw new Unreadable(`The config chooses ${path}, which is not in this hand-in.`);
  const sources = await readSources(own);
  const [source] = sources.toSorted(laterFirst);
  if (!source) throw new Unreadable(`The config chooses ${path}, which can't be graded.`);
  if (sources.some(({ entry, text }) => entry.order === source.entry.order && text !== source.text))
    throw new Unreadable(`The config chooses ${path}, and two different files have that name.`);
  expectSource(source);
  return { ...source, remarks: [] };
}

function laterFirst(left: Source, right: Source): number {
  return (right.entry.order ?? 0) - (left.entry.order ?? 0);
}

/**
 * Undefined if it is certain that the chapter was not handed in. A script with no sign of any
 * chapter is taken only if `isOnlyChapter`.
 */
export function findStore(
  chapter: Chapter,
  contents: Contents,
  isOnlyChapter: boolean,
): Found | undefined {
  const { sources } = contents;
  const candidates = [
    ...sources.filter((source) => chaptersFor(source).includes(chapter)),
    ...(isOnlyChapter ? onlyScript(contents) : []),
  ]
    .map((source) => toCandidate(chapter, source))
    .toSorted((left, right) => compare(left, right) || laterFirst(left, right));
  const [best] = candidates;
  if (!best) {
    const doubt = doubtOfAbsence(chapter, contents);
    if (doubt) throw new Unreadable(doubt);
    return undefined;
  }

  const { entry, text } = best;
  const others = candidates.filter((other) => other.text !== text);
  // A platform's own numbering settles which upload of one file came last.
  const isEarlierUpload = (other: Entry): boolean =>
    (other.order ?? 0) < (entry.order ?? 0) &&
    [other, entry].every(({ path }) => isNamedFor(chapter, path) && !path.includes('/'));
  const rivals = others.filter(
    (other) => compare(other, best) === 0 && !isEarlierUpload(other.entry),
  );
  if (rivals.length > 0) {
    const paths = [best, ...rivals].slice(0, 5).map((each) => each.entry.path);
    throw new Doubt(`It is unclear which store is meant: ${paths.join(' or ')}.`);
  }
  expectSource(best);

  // Beside an untouched starter, the work may have been done in another chapter's file.
  const elsewhere = isWork(chapter, text)
    ? []
    : sources.filter((each) => declares(chapter, each.text));
  const passedOver = [...others, ...elsewhere]
    .filter((other) => isWork(chapter, other.text))
    .map((other) => other.entry.path)
    .filter((path) => !text.includes(`./${posix.parse(path).name}`));
  const remarks = [...new Set(passedOver)].slice(0, 3).map((path) => `${path} was passed over.`);
  return { entry, text, remarks };
}
