// The class, as it has built up from one download after another.
import { basename } from 'node:path';
import { retried } from '../../checker/index.ts';
import { sha256 } from '../../tools/sha256.ts';
import type { Folder } from './folder.ts';
import type { Submission } from '../intake/class.ts';
import { isMachineError } from '../intake/entries.ts';
import { who } from '../words.ts';
import { namesAgree } from '../intake/names.ts';
import type { ClassRecord } from './database.ts';
import { keepFile } from './files.ts';
import type { KeptFile } from './files.ts';
import type { ReleasedWork } from './upgrade.ts';

export interface HandIn extends Omit<Submission, 'entries'> {
  files: KeptFile[];
  /** The INPUT that it came in, and how many downloads had changed the class by then. */
  source: string;
  received: number;
  /** The machine's message, if that kept us from copying it. */
  fault?: string;
  /** The questions that had an answer in the hand-in that this one replaced. */
  answeredBefore?: string[];
  /** A flag, if it was chosen over another version that may be the later one. */
  remark?: string;
  /** In place of its files, if it was graded before those were kept. */
  released?: ReleasedWork;
}

/** One row of the record. A student's last row says what their hand-in is now. */
export interface Change {
  handIn: HandIn;
  isRemoved?: boolean;
}

export function history(record: ClassRecord): Change[] {
  const all = record.prepare<[], { hand_in: string; is_removed: number }>(
    'SELECT hand_in, is_removed FROM hand_ins ORDER BY id',
  );
  return all
    .all()
    .map((row) => ({ handIn: JSON.parse(row.hand_in), isRemoved: Boolean(row.is_removed) }));
}

export function append(record: ClassRecord, changes: Change[]): void {
  const insert = record.prepare(
    'INSERT INTO hand_ins (student, hand_in, is_removed) VALUES (?, ?, ?)',
  );
  for (const { handIn, isRemoved = false } of changes)
    insert.run(handIn.student, JSON.stringify(handIn), Number(isRemoved));
}

const latestOf = (changes: Change[]): Map<string, Change> =>
  new Map(changes.map((change) => [change.handIn.student, change]));

export const classAfter = (changes: Change[]): HandIn[] =>
  [...latestOf(changes).values()].flatMap(({ handIn, isRemoved }) => (isRemoved ? [] : handIn));

/** Copies a download's files into the folder. Its hand-ins are not yet part of the class. */
export async function keepAll(
  folder: Folder,
  submissions: Submission[],
  source: string,
  past: Change[],
): Promise<HandIn[]> {
  const received = past.reduce((most, { handIn }) => Math.max(most, handIn.received), 0) + 1;
  const handIns: HandIn[] = [];
  for (const { entries, ...submission } of submissions) {
    const handIn: HandIn = { ...submission, files: [], source, received };
    try {
      for (const entry of entries) handIn.files.push(await retried(() => keepFile(folder, entry)));
    } catch (error) {
      if (!isMachineError(error)) throw error;
      Object.assign(handIn, { files: [], fault: error.message });
    }
    handIns.push(handIn);
  }
  return handIns;
}

/** The same for the same hand-in, whenever it was downloaded and however it was unpacked. */
function versionOf({ flags, files, fault, released }: HandIn): string {
  const contents = files
    .filter(({ kind }) => kind !== 'folder')
    .map(({ path, hash, size, order }) => [path, hash ?? size, order])
    .toSorted();
  return sha256(JSON.stringify([flags, contents, fault, Boolean(released)]));
}

const savedAt = ({ files }: HandIn): number =>
  files.reduce(
    (latest, { kind, savedBy = 0 }) => Math.max(latest, kind === 'file' ? savedBy : 0),
    0,
  );

/** Dates of files and plain names prove nothing, so the new hand-in stands, with a flag. */
function replacing(old: HandIn, handIn: HandIn): HandIn {
  const isOlder = !handIn.order && savedAt(handIn) < savedAt(old);
  const isNews = isOlder || (handIn.platform === 'plain' && handIn.source !== old.source);
  const remark = `It replaced the hand-in from ${basename(old.source)}${isOlder ? ', whose files have later dates' : ''}.`;
  return { ...handIn, name: handIn.name || old.name, ...(isNews && { remark }) };
}

/** On Brightspace, a student's uploads add up, and a download may hold only the new ones. */
function withEarlierUploads(handIn: HandIn, old: HandIn | undefined): HandIn {
  if (handIn.platform !== 'Brightspace' || old?.platform !== 'Brightspace' || handIn.fault)
    return handIn;
  const files = new Map([...old.files, ...handIn.files].map((file) => [file.path, file]));
  const order = Math.max(old.order ?? 0, handIn.order ?? 0) || undefined;
  return { ...handIn, files: [...files.values()], order };
}

/** What a download changes. A student who is not in it stays, unless it `isWholeClass`. */
export function changesBy(
  arrivals: HandIn[],
  past: Change[],
  { isWholeClass, isSettled }: { isWholeClass: boolean; isSettled(student: string): boolean },
): { changes: Change[]; remarks: string[] } {
  const latest = latestOf(past);
  const seen = new Set(past.map(({ handIn }) => `${handIn.student} ${versionOf(handIn)}`));
  const changes: Change[] = [];
  const remarks: string[] = [];
  for (const arrival of arrivals) {
    const { student, name, source, platform } = arrival;
    const { handIn: old, isRemoved } = latest.get(student) ?? {};
    latest.delete(student);
    // Typed marks and overrides go by the id, so the newcomer would inherit them.
    if (old && !old.released && !namesAgree(name, old.name) && !isSettled(student))
      throw new Error(
        `In this download ${student} is ${name}, and in ${old.source} ${student} was ${old.name}. Nothing has been changed. Give another assignment its own --out. If they are one person, say so in the config, as "owners": ${JSON.stringify({ [student]: [student] })}.`,
      );
    const handIn = isWholeClass ? arrival : withEarlierUploads(arrival, old);
    const version = versionOf(handIn);
    const hasSameFiles = old && versionOf(old) === version;
    const isSame = hasSameFiles && (!name || name === old.name);
    if (isSame && !isRemoved) continue;
    if (!old || old.released || old.fault || isWholeClass) {
      changes.push({ handIn });
      continue;
    }
    // In a folder of their own, the educator may have put an earlier version back on purpose.
    const isEarlier =
      (platform !== 'plain' || source !== old.source) &&
      (seen.has(`${student} ${version}`) ||
        (platform === old.platform && (handIn.order ?? Infinity) < (old.order ?? 0)));
    if (isRemoved && (isSame || isEarlier))
      remarks.push(`${who(handIn)} was removed, and stays so.`);
    else if (isEarlier && !hasSameFiles) {
      remarks.push(`${who(handIn)} keeps the later hand-in from ${old.source}.`);
      // Where the platform gives no order, the student may have gone back to it on purpose.
      const remark = `The version in ${basename(source)} was passed over, because it is one that was handed in before.`;
      if (!handIn.order && old.remark !== remark) changes.push({ handIn: { ...old, remark } });
    } else changes.push({ handIn: replacing(old, handIn) });
  }
  if (isWholeClass)
    for (const { handIn, isRemoved } of latest.values())
      if (!isRemoved) changes.push({ handIn, isRemoved: true });
  return { changes, remarks };
}
