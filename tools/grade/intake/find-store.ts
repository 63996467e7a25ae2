// Finds the student's own store among whatever they handed in.
import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { decodeText, MOST_SOURCE_BYTES } from '../../../checker/hand-in/source-text.ts';
import { ROOT } from '../../launch/cache.js';
import type { Code } from '../sandbox/protocol.ts';
import { readEntry, Unreadable } from './entries.ts';
import type { Entry } from './entries.ts';

interface Candidate {
  entry: Entry;
  text: string;
  /** Compared place by place. The lowest is the likeliest. */
  rank: number[];
}

/** Two different stores have an equal claim. */
export class Doubt extends Unreadable {}

export interface Found {
  entry: Entry;
  text: string;
  remarks: string[];
}

const NOT_THEIRS =
  /(^|\/)(solutions|checker|tests\/corpus|notebooks\/kit)\/|\.(test|spec|d)\.\w+$|before-unit-b/i;
const SET_ASIDE = /(^|\/)(old|backups?|drafts?|dist|build)\//i;
const CODE = /\.([cm]?[jt]sx?|txt)$/i;
const COMPANION = /\.([cm]?[jt]s|json|sql|txt)$/i;
const NAMED_AS_ASKED = /(^|\/)state[-_ ]?store(-\d+| ?\(\d+\))?(\.ts)+(\.txt)?$/i;
const EXPORTS_A_STORE =
  /\bclass\s+StateStore\b|\bexport\s+(const\s+|function\s+|\{[^}]{0,500})\bStateStore\b/;
const ATTEMPT =
  /(?:^|\/)(?:(?:attempt|submission|try)[-_ ]?(\d+)|(\d{4}-\d\d-\d\d[-_T \d]*))(?:\.zip)?\//i;
/** The likeliest first: in the file from `npm run submit`, in learner/, anywhere. */
const PLACES = [/\.(json|txt)\/learner\/[^/]+$/i, /(^|\/)learner\/[^/]+$/i, /^/];
const MOST_FILES = 200;

/** The same for two files that differ only in how they were saved. */
export const essence = (text: string): string => text.replace(/\s+/g, ' ').trim();
export const shipped = (path: string): string => essence(readFileSync(join(ROOT, path), 'utf8'));

function attemptOf(path: string): number {
  const [, count, date = ''] = ATTEMPT.exec(path) ?? [];
  return Number(count ?? date.replace(/\D/g, '').padEnd(14, '0'));
}

async function candidatesAmong(entries: Entry[]): Promise<Candidate[]> {
  const starter = shipped('learner/state-store.ts');
  const code = entries.filter(
    ({ kind, path }) => kind === 'file' && CODE.test(path) && !NOT_THEIRS.test(path),
  );
  const named = code.filter(({ path }) => NAMED_AS_ASKED.test(path));
  const scripts = code.filter(({ path }) => !/\.txt$/i.test(path));
  const candidates: Candidate[] = [];
  for (const entry of new Set([...named, ...code].slice(0, MOST_FILES))) {
    const { path, size } = entry;
    const text = size > MOST_SOURCE_BYTES ? '' : essence(decodeText(await readEntry(entry)));
    const isNamed = named.includes(entry);
    if (!isNamed && !EXPORTS_A_STORE.test(text) && !(scripts.length === 1 && scripts[0] === entry))
      continue;
    const place = isNamed ? PLACES.findIndex((pattern) => pattern.test(path)) : PLACES.length;
    const rank = [
      -attemptOf(path),
      SET_ASIDE.test(path),
      text === '' || text === starter,
      place,
    ].map(Number);
    candidates.push({ entry, text, rank });
  }
  return candidates;
}

function compare(left: Candidate, right: Candidate): number {
  return left.rank.map((value, index) => value - (right.rank[index] ?? 0)).find(Boolean) ?? 0;
}

function nothingFound(entries: Entry[], damage: string[]): Unreadable {
  const names = entries.filter(({ kind }) => kind === 'file').map(({ path }) => path);
  const unsafe = entries.find(({ kind }) => kind === 'unsafe');
  const reasons = [
    ...damage,
    unsafe && `${unsafe.path} is a link, or leads out of its folder, and was not read.`,
    names.some((name) => NAMED_AS_ASKED.test(name)) &&
      'Its only state-store.ts is the one in solutions/.',
    names.length > 0 &&
      `There is no StateStore in ${names.slice(0, 3).join(', ')}${names.length > 3 ? ` or ${names.length - 3} more` : ''}.`,
  ];
  return new Unreadable(reasons.find(Boolean) || 'There is nothing in it.');
}

/** `chosen` is the educator's own answer to a doubt. */
export async function findStore(
  entries: Entry[],
  damage: string[],
  chosen?: string,
): Promise<Found> {
  const pool = chosen === undefined ? entries : entries.filter(({ path }) => path === chosen);
  if (chosen !== undefined && pool.length === 0)
    throw new Unreadable(`The config chooses ${chosen}, which is not in this hand-in.`);
  const candidates = (await candidatesAmong(pool)).toSorted(
    (left, right) => compare(left, right) || (right.entry.order ?? 0) - (left.entry.order ?? 0),
  );
  const [best] = candidates;
  if (!best) throw nothingFound(entries, damage);

  const { entry, text } = best;
  const others = candidates.filter((other) => other.text !== text);
  // A platform's own numbering settles which upload of one file came last.
  const isEarlierUpload = (other: Entry): boolean =>
    (other.order ?? 0) < (entry.order ?? 0) &&
    [other, entry].every(({ path }) => NAMED_AS_ASKED.test(path) && !path.includes('/'));
  const rivals = others.filter(
    (other) => compare(other, best) === 0 && !isEarlierUpload(other.entry),
  );
  if (rivals.length > 0) {
    const paths = [best, ...rivals].slice(0, 5).map((each) => each.entry.path);
    throw new Doubt(`It is unclear which store is meant: ${paths.join(' or ')}.`);
  }
  if (entry.size > MOST_SOURCE_BYTES)
    throw new Unreadable(`${entry.path} is over the 1 MB limit for a source file.`);
  if (text === '') throw new Unreadable(`${entry.path} is empty.`);
  if (text.includes('\0')) throw new Unreadable(`${entry.path} is not a text file.`);
  if (/^(\{\\rtf|%PDF)/.test(text))
    throw new Unreadable(`${entry.path} is a document, and not plain text.`);

  const passedOver = others.filter(
    (other) =>
      other.text !== '' &&
      other.text !== shipped('learner/state-store.ts') &&
      !text.includes(`./${posix.parse(other.entry.path).name}`),
  );
  return {
    entry,
    text,
    remarks: [
      ...damage,
      ...passedOver.slice(0, 3).map((other) => `${other.entry.path} was passed over.`),
    ],
  };
}

const depth = ({ path }: Entry): number => path.split('/').length;

/** The store and the files beside it, nearest first. */
export async function gatherCode(store: Entry, entries: Entry[]): Promise<Code> {
  const folder = store.path.slice(0, store.path.lastIndexOf('/') + 1);
  const beside = entries
    .filter(
      ({ kind, path, size }) =>
        kind === 'file' && path.startsWith(folder) && size <= MOST_SOURCE_BYTES,
    )
    .filter(
      ({ path }) =>
        COMPANION.test(path) &&
        !NOT_THEIRS.test(path) &&
        !/(journal|package-lock)\.json$/.test(path),
    )
    .toSorted(
      (left, right) =>
        depth(left) - depth(right) ||
        (right.order ?? 0) - (left.order ?? 0) ||
        (left.path < right.path ? -1 : 1),
    );

  const files = new Map<string, string>();
  let room = 8 * MOST_SOURCE_BYTES;
  for (const entry of new Set([store, ...beside.slice(0, MOST_FILES)])) {
    const name = entry.path.slice(folder.length);
    // No disk could hold a name that long, or a file and a folder of one name.
    const clashes = [...files.keys()].some((other) => name.startsWith(`${other}/`));
    if ((room -= entry.size) < 0 || clashes || Buffer.byteLength(name) > 240) continue;
    const contents = (await readEntry(entry)).toString('base64');
    // Canvas adds "-1" to a name that it has seen before, which would break the import of it.
    const names = entry.order ? [name, name.replace(/-\d+(?=(\.\w+)+$)/, '')] : [name];
    for (const each of names) if (!files.has(each)) files.set(each, contents);
  }
  const entry = store.path.slice(folder.length);
  if (!files.has(entry)) throw new Unreadable("The store's file name is too long.");
  return { entry, files: Object.fromEntries(files) };
}
