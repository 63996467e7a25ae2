// The folder's own copy of each file that was handed in, so that the class can be graded again
// when its downloads are long gone. A file is stored once, under its hash.
import { createHash } from 'node:crypto';
import { createReadStream, existsSync, mkdirSync } from 'node:fs';
import writeFileAtomic from 'write-file-atomic';
import { retried } from '../../checker/index.ts';
import type { Submission } from '../intake/download.ts';
import type { Change, HandIn, KeptFile } from '../intake/hand-ins.ts';
import { isZip } from '../intake/unpack.ts';
import { copyEntry, isMachineError, LIMITS, Unreadable } from '../shared/entries.ts';
import type { Entry } from '../shared/entries.ts';
import type { Folder } from './folder.ts';

async function keepFile(folder: Folder, entry: Entry): Promise<KeptFile> {
  const { path, kind, size, order, savedBy } = entry;
  const file = { path, kind, size, order, savedBy };
  const mostMb = isZip(entry) ? LIMITS.unpackedMb : LIMITS.documentMb;
  if (kind !== 'file' || size > mostMb * 2 ** 20) return file;
  try {
    const hasher = createHash('sha256');
    for await (const chunk of await entry.open()) hasher.update(chunk);
    const hash = hasher.digest('hex');
    const copy = folder.statePath(`files/${hash}`);
    if (!existsSync(copy)) {
      mkdirSync(folder.statePath('files'), { recursive: true });
      // It is streamed into the draft, because a zip may be too large to hold in memory.
      await writeFileAtomic(copy, '', { tmpfileCreated: (draft) => copyEntry(entry, draft) });
    }
    return { ...file, hash };
  } catch (error) {
    if (isMachineError(error)) throw error;
    return { ...file, damage: `${path} could not be read. ${(error as Error).message}` };
  }
}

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

export function entryOf(folder: Folder, { hash, damage, ...file }: KeptFile): Entry {
  const onDisk = hash && folder.statePath(`files/${hash}`);
  async function open(): ReturnType<Entry['open']> {
    if (onDisk && existsSync(onDisk)) return createReadStream(onDisk);
    throw new Unreadable(damage ?? `There is no copy of ${file.path}. Give its download again.`);
  }
  return { ...file, onDisk: onDisk && existsSync(onDisk) ? onDisk : undefined, open };
}
