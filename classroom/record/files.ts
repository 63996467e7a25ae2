// The folder's own copy of each file that was handed in, so that the class can be graded again
// when its downloads are long gone. A file is stored once, under its hash.
import { createHash } from 'node:crypto';
import { createReadStream, createWriteStream, existsSync, mkdirSync, renameSync } from 'node:fs';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Folder } from './folder.ts';
import { isMachineError, LIMITS, Unreadable } from '../intake/entries.ts';
import type { Entry } from '../intake/entries.ts';
import { isZip } from '../intake/unpack.ts';

export interface KeptFile extends Omit<Entry, 'open' | 'onDisk'> {
  /** A file that is too large ever to be read has no copy. */
  hash?: string;
  /** Why it would not open. */
  damage?: string;
}

export async function keepFile(folder: Folder, entry: Entry): Promise<KeptFile> {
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
      mkdirSync(dirname(copy), { recursive: true });
      await pipeline(await entry.open(), createWriteStream(`${copy}.part`, { flush: true }));
      renameSync(`${copy}.part`, copy);
    }
    return { ...file, hash };
  } catch (error) {
    if (isMachineError(error)) throw error;
    return { ...file, damage: `${path} could not be read. ${(error as Error).message}` };
  }
}

export function entryOf(folder: Folder, { hash, damage, ...file }: KeptFile): Entry {
  const onDisk = hash && folder.statePath(`files/${hash}`);
  async function open(): ReturnType<Entry['open']> {
    if (onDisk && existsSync(onDisk)) return createReadStream(onDisk);
    throw new Unreadable(damage ?? `There is no copy of ${file.path}. Give its download again.`);
  }
  return { ...file, onDisk: onDisk && existsSync(onDisk) ? onDisk : undefined, open };
}
