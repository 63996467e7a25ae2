// The class, as it has built up from one download after another.
import { basename } from 'node:path';
import type { Responses } from '../../tools/hand-in-format.ts';
import { sha256 } from '../../tools/sha256.ts';
import { platformNamed } from '../platforms/index.ts';
import { LATE } from '../platforms/platform.ts';
import type { Entry } from '../shared/entries.ts';
import { namesAgree } from '../shared/names.ts';
import { who } from '../shared/words.ts';
import type { Submission } from './download.ts';
import type { Code } from './gather-code.ts';

export interface KeptFile extends Omit<Entry, 'open' | 'onDisk'> {
  /** A file that is too large ever to be read has no copy. */
  hash?: string;
  /** Why it would not open. */
  damage?: string;
}

/** All that a folder from before the record has of a hand-in. */
export interface ReleasedWork {
  responses: Responses;
  reason?: string;
  /** By chapter. `null` is one that was not handed in. */
  stores: Record<number, { path: string; code: Code } | null>;
}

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

const latestOf = (changes: Change[]): Map<string, Change> =>
  new Map(changes.map((change) => [change.handIn.student, change]));

export const classAfter = (changes: Change[]): HandIn[] =>
  [...latestOf(changes).values()].flatMap(({ handIn, isRemoved }) => (isRemoved ? [] : handIn));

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

/** The new hand-in stands. It is flagged if its files are older, or if it could be a namesake's. */
function replacing(old: HandIn, handIn: HandIn): HandIn {
  const isOlder = !handIn.order && savedAt(handIn) < savedAt(old);
  const isDoubtful = isOlder || (handIn.platform === 'plain' && handIn.source !== old.source);
  const remark = `It replaced the hand-in from ${basename(old.source)}${isOlder ? ', whose files have later dates' : ''}.`;
  return { ...handIn, name: handIn.name || old.name, ...(isDoubtful && { remark }) };
}

function withEarlierUploads(handIn: HandIn, old: HandIn | undefined): HandIn {
  if (
    !platformNamed(handIn.platform)?.uploadsAddUp ||
    old?.platform !== handIn.platform ||
    handIn.fault
  )
    return handIn;
  const files = new Map([...old.files, ...handIn.files].map((file) => [file.path, file]));
  const { order, handedInAt, returnAs } = (old.order ?? 0) > (handIn.order ?? 0) ? old : handIn;
  return { ...handIn, files: [...files.values()], order, handedInAt, returnAs };
}

const isSameWork = (old: HandIn, handIn: HandIn): boolean =>
  versionOf(old) === versionOf({ ...handIn, flags: old.flags });

/** The work stays, with what the platform now says of it. An old download doesn't make it late again. */
function redescribed(old: HandIn, handIn: HandIn, isSeen: boolean): HandIn {
  const { name, returnAs, handedInAt, saysIfLate } = handIn;
  const flags = isSeen && handIn.flags.includes(LATE) ? old.flags : handIn.flags;
  return { ...old, name: name || old.name, flags, returnAs, handedInAt, saysIfLate };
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
    if (old && !isRemoved && isSameWork(old, handIn)) {
      const described = redescribed(old, handIn, seen.has(`${student} ${version}`));
      if (JSON.stringify(described) !== JSON.stringify(old)) changes.push({ handIn: described });
      continue;
    }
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
