// From the educator's INPUT to one bundle of entries for each student.
import { statSync } from 'node:fs';
import { basename, relative, sep } from 'node:path';
import { CHAPTERS } from '../../../checker/chapters/index.ts';
import { decodeText } from '../../../checker/hand-in/source-text.ts';
import { fileEntry, listFolder, listZip, openZip, readEntry } from './entries.ts';
import type { Entry } from './entries.ts';
import { READERS, recognise } from './platforms.ts';
import type { Label, Platform } from './platforms.ts';
import { isZip } from './unpack.ts';

export interface Submission {
  student: string;
  name: string;
  isLate: boolean;
  attempts: number;
  /** With paths as the student named them. */
  entries: Entry[];
}

export interface Intake {
  platform: Platform;
  submissions: Submission[];
  /** Things at the top of INPUT that are nobody's hand-in. */
  ignored: string[];
}

type Labelled = { label: Label; entry: Entry };

const NOBODYS = /^(\..*|readme(\.\w+)?|.*\.(csv|tsv|xlsx?)|submission_metadata\.yml)$/i;
const CHAPTER_FILES = CHAPTERS.map(({ fileName }) => fileName);
const SIGNS_OF_ONE_HAND_IN = ['learner', 'package.json', 'hand-in.json', 'src', ...CHAPTER_FILES];
const MOST_RECEIPT_BYTES = 100_000;

const topOf = ({ path }: Entry): string => path.split('/')[0] as string;
const topsOf = (entries: Entry[]): string[] =>
  [...new Set(entries.map(topOf))].filter((top) => !NOBODYS.test(top));

function below(entries: Entry[], top: string): Entry[] {
  return entries
    .filter(({ path }) => path.startsWith(`${top}/`))
    .map((entry) => ({ ...entry, path: entry.path.slice(top.length + 1) }));
}

/** Takes off any folder, or zip, that only wraps the whole class. */
async function unwrapped(entries: Entry[]): Promise<Entry[]> {
  const [top, ...others] = topsOf(entries);
  if (!top || others.length > 0 || recognise([top]) !== 'plain') return entries;
  const zip = entries.find((entry) => entry.path === top && isZip(entry))?.onDisk;
  const inside = await unwrapped(
    zip
      ? await openZip(zip)
          .then(listZip)
          .catch(() => [])
      : below(entries, top),
  );
  const tops = topsOf(inside);
  const isClass =
    recognise(tops) !== 'plain' ||
    (tops.length > 1 && !tops.some((name) => SIGNS_OF_ONE_HAND_IN.includes(name)));
  return isClass ? inside : entries;
}

async function listInput(input: string, skip: string[]): Promise<Entry[]> {
  const stats = statSync(input, { throwIfNoEntry: false });
  if (!stats) throw new Error(`${input} does not exist.`);
  if (stats.isDirectory()) {
    const skipped = skip.map(
      (path) => `${relative(input, path).replaceAll(sep, '/').normalize()}/`,
    );
    return listFolder(Buffer.from(input)).filter(
      ({ path }) => !skipped.some((start) => `${path}/`.startsWith(start)),
    );
  }
  if (!/\.zip$/i.test(input)) return [fileEntry(basename(input), input, stats.size)];
  return openZip(input)
    .then(listZip)
    .catch(() =>
      Promise.reject(new Error(`${input} is cut off, or is not a zip. Download it again.`)),
    );
}

/** Blackboard joins the assignment and the user with "_", which either may hold. The receipt says which is which. */
async function blackboardIdentity(
  stem: string,
  own: Labelled[],
  stems: string[],
): Promise<[student: string, name: string]> {
  const receipt = own.find(
    ({ label, entry }) => label.isReceipt && entry.size < MOST_RECEIPT_BYTES,
  )?.entry;
  const text = receipt ? await readEntry(receipt).then(decodeText, () => '') : '';
  const [, name = '', user] = /^[^:\n]+: *(.*?) *\(([^()]+)\)\s*$/m.exec(text) ?? [];
  if (user && stem.endsWith(`_${user}`)) return [user, name];
  const parts = stem.split('_');
  const shared = parts.findIndex(
    (_, index) =>
      !stems.every((other) => other.startsWith(`${parts.slice(0, index + 1).join('_')}_`)),
  );
  return [parts.slice(shared).join('_'), ''];
}

function toSubmission(student: string, name: string, own: Labelled[]): Submission {
  const attempts = [...new Set(own.map(({ label }) => label.attempt ?? ''))].toSorted();
  const latest = own.filter(
    ({ label }) => (label.attempt ?? '') === attempts.at(-1) && !label.isReceipt,
  );
  const entries = latest.map(({ label, entry }) => ({
    ...entry,
    path: [label.file.replace(/^\.+$/, '_'), ...entry.path.split('/').slice(1)]
      .filter(Boolean)
      .join('/'),
    order: label.order,
  }));
  return {
    student,
    name,
    isLate: own.some(({ label }) => label.isLate),
    attempts: attempts.length,
    entries,
  };
}

/** Whether INPUT is itself one learner's project, or the files of their learner/ folder. */
function isOneHandIn(tops: string[]): boolean {
  const files = tops.filter((top) => top !== 'journal.json');
  return (
    (tops.includes('learner') && tops.includes('package.json')) ||
    (files.length > 1 && files.every((top) => CHAPTER_FILES.includes(top)))
  );
}

/** `skip` lists the educator's own files and folders, which may lie inside INPUT. */
export async function readClass(input: string, skip: string[] = []): Promise<Intake> {
  let entries = await unwrapped(await listInput(input, skip));
  if (isOneHandIn(topsOf(entries))) {
    entries = entries.map((entry) => ({
      ...entry,
      path: `${basename(input, '.zip')}/${entry.path}`,
    }));
  }
  const platform = recognise(topsOf(entries));
  const ignored = new Set<string>();
  const groups = new Map<string, Labelled[]>();
  for (const entry of entries) {
    const [top, isFolder] = [topOf(entry), entry.kind === 'folder' || entry.path.includes('/')];
    const label = platform === 'plain' ? undefined : READERS[platform](top, isFolder);
    if (!label && NOBODYS.test(top)) ignored.add(top);
    else {
      const known = label ?? (READERS.plain(top, isFolder) as Label);
      if (!groups.has(known.student)) groups.set(known.student, []);
      groups.get(known.student)?.push({ label: known, entry });
    }
  }

  const stems = [...groups].filter(([, own]) => own[0]?.label.attempt).map(([stem]) => stem);
  const submissions: Submission[] = [];
  for (const [key, own] of groups) {
    const [student, name] = stems.includes(key)
      ? await blackboardIdentity(key, own, stems)
      : [key, own[0]?.label.name ?? ''];
    const isTaken = submissions.some((other) => other.student === student);
    submissions.push(toSubmission(isTaken ? key : student, name, own));
  }
  return { platform, submissions, ignored: [...ignored] };
}
