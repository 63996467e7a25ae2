// Finds the student's own store for one chapter, among whatever they handed in.
import { posix } from 'node:path';
import { MOST_SOURCE_BYTES } from '../../checker/index.ts';
import type { Assignment } from '../../checker/index.ts';
import { Unreadable } from '../shared/entries.ts';
import type { Entry } from '../shared/entries.ts';
import { someOf } from '../shared/words.ts';
import { doubtOfAbsence } from './absence.ts';
import { declares, isCode, isNamedFor, isPacked, isWork, readSources } from './sources.ts';
import type { Contents, Source } from './sources.ts';
import { attemptOf, compareRanks, isSetAside, predates, supersededAmong } from './versions.ts';

interface Candidate extends Source {
  rank: number[];
}

/** Two different stores have an equal claim. */
export class Doubt extends Unreadable {}

export interface Found extends Source {
  remarks: string[];
}

const IN_LEARNER = /(^|\/)learner\/[^/]+$/i;

/** How likely a source is to be the one that the learner last worked on. The likeliest has 0. */
function placeOf(chapter: Assignment, source: Source, { sources, packed }: Contents): number {
  const { entry, text } = source;
  const isLoose = !isPacked(entry, packed) && !predates(entry, packed);
  const isBesidePacked = packed && posix.dirname(packed.path) === posix.dirname(entry.path);
  const places = [
    isLoose && IN_LEARNER.test(entry.path),
    // A loose file that is the same as the packed one loses to it, as that has the files it imports.
    isLoose &&
      isBesidePacked &&
      !sources.some((each) => isPacked(each.entry, packed) && each.text === text),
    isPacked(entry, packed) && IN_LEARNER.test(entry.path),
    IN_LEARNER.test(entry.path),
    true,
  ];
  return isNamedFor(chapter, entry.path)
    ? places.indexOf(true)
    : places.length + source.chapters.length; // One that declares other stores too comes last.
}

function ranked(chapter: Assignment, sources: Source[], contents: Contents): Candidate[] {
  const isSuperseded = supersededAmong(sources.map(({ entry }) => entry.path));
  const candidates = sources.map((source) => {
    const { path } = source.entry;
    const place = placeOf(chapter, source, contents);
    const rank = [
      isSuperseded(path),
      !isWork(contents.coursework, chapter, source.text),
      isSetAside(path),
      place,
    ];
    return { ...source, rank: rank.map(Number) };
  });
  return candidates.toSorted((left, right) => compareRanks(left, right) || laterFirst(left, right));
}

/** Nothing says whether a file outside the attempts is older than they are, or newer. */
function isTie(left: Candidate, right: Candidate): boolean {
  const isOneAttempt = attemptOf(left.entry.path) === attemptOf(right.entry.path);
  const counted = isOneAttempt ? left.rank : left.rank.slice(0, -1);
  return compareRanks({ rank: counted }, right) === 0;
}

function onlyScript({ coursework, entries, sources }: Contents): Source[] {
  const supplied = Object.keys(coursework.supplied ?? {});
  const [script, ...others] = entries.filter(
    (entry) =>
      isCode(entry) &&
      !/\.txt$/i.test(entry.path) &&
      !supplied.includes(posix.basename(entry.path)),
  );
  if (others.length > 0) return [];
  return sources.filter((source) => source.entry === script && source.chapters.length === 0);
}

function expectSource({ entry, text }: Source): void {
  if (entry.size > MOST_SOURCE_BYTES)
    throw new Unreadable(`${entry.path} is over the 1 MB limit for a source file.`);
  if (text === '') throw new Unreadable(`${entry.path} is empty.`);
  if (text.includes('\0')) throw new Unreadable(`${entry.path} is not a text file.`);
  if (/^(\{\\rtf|%PDF)/.test(text))
    throw new Unreadable(`${entry.path} is a document, and not plain text.`);
}

/** The store that the educator has chosen under "files" in the config. */
export async function chosenStore({ coursework, entries }: Contents, path: string): Promise<Found> {
  const own = entries.filter((entry) => entry.path === path);
  if (own.length === 0)
    throw new Unreadable(`The config chooses ${path}, which is not in this hand-in.`);
  const sources = await readSources(coursework.course, own);
  const [source] = sources.toSorted(laterFirst);
  if (!source) throw new Unreadable(`The config chooses ${path}, which can't be graded.`);
  if (sources.some(({ entry, text }) => entry.order === source.entry.order && text !== source.text))
    throw new Unreadable(`The config chooses ${path}, and two different files have that name.`);
  expectSource(source);
  return { ...source, remarks: [] };
}

export function passedOverIn(paths: string[]): string[] {
  if (paths.length === 0) return [];
  return [`${someOf(paths)} ${paths.length > 1 ? 'were' : 'was'} passed over.`];
}

function laterFirst(left: Source, right: Source): number {
  return (right.entry.order ?? 0) - (left.entry.order ?? 0);
}

/**
 * Undefined if it is certain that the chapter was not handed in. A script with no sign of any
 * chapter is taken only if `isOnlyChapter`.
 */
export function findStore(
  chapter: Assignment,
  contents: Contents,
  isOnlyChapter: boolean,
): Found | undefined {
  const { coursework, sources } = contents;
  const candidates = ranked(
    chapter,
    [
      ...sources.filter((source) => source.chapters.includes(chapter)),
      ...(isOnlyChapter ? onlyScript(contents) : []),
    ],
    contents,
  );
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
  const rivals = others.filter((other) => isTie(other, best) && !isEarlierUpload(other.entry));
  if (rivals.length > 0) {
    const paths = [best, ...rivals].slice(0, 5).map((each) => each.entry.path);
    throw new Doubt(`It is unclear which store is meant: ${paths.join(' or ')}.`);
  }
  expectSource(best);

  // Beside an untouched starter, the work may have been done in another chapter's file.
  const elsewhere = isWork(coursework, chapter, text)
    ? []
    : sources.filter((each) => declares(chapter, each.text));
  const passedOver = [...others, ...elsewhere]
    .filter((other) => isWork(coursework, chapter, other.text))
    .map((other) => other.entry.path)
    .filter((path) => !text.includes(`./${posix.parse(path).name}`));
  return { ...best, remarks: passedOverIn([...new Set(passedOver)]) };
}
