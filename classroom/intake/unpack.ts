// Opens the zips inside one hand-in, within limits, and presents each as a folder.
import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { ZipFile } from 'yauzl';
import { removeScratch } from '../../checker/index.ts';
import {
  copyEntry,
  isMachineError,
  LIMITS,
  listZip,
  openZip,
  Unreadable,
} from '../shared/entries.ts';
import type { Entry } from '../shared/entries.ts';

/** Scratch folders that are in use. They are removed even if the run is stopped. */
const inUse = new Set<string>();
process.on('exit', () => inUse.forEach((folder) => removeScratch(folder)));

export const isZip = ({ kind, path }: Entry): boolean => kind === 'file' && /\.zip$/i.test(path);

/** The entries can be read only while `use` runs. `damage` names the zips that would not open. */
export async function withUnpacked<T>(
  entries: Entry[],
  use: (entries: Entry[], damage: string[]) => Promise<T>,
): Promise<T> {
  const opened: ZipFile[] = [];
  const damage: string[] = [];
  const spent = { entries: 0, bytes: 0 };
  let folder: string | undefined;
  let copies = 0;

  function spend(count: number, bytes: number): void {
    if ((spent.entries += count) > LIMITS.entries)
      throw new Unreadable(`It holds more than ${LIMITS.entries} files.`);
    if ((spent.bytes += bytes) > LIMITS.unpackedMb * 2 ** 20)
      throw new Unreadable(`Its zips come to more than ${LIMITS.unpackedMb} MB.`);
  }

  function scratchFile(): string {
    folder ??= mkdtempSync(join(tmpdir(), 'zips-'));
    inUse.add(folder);
    return join(folder, `${++copies}.zip`);
  }

  async function contentsOf(entry: Entry): Promise<Entry[]> {
    // A zip counts as many files, which limits how many zips can be open at once.
    spend(LIMITS.entries / 200, entry.size);
    const file = entry.onDisk ?? scratchFile();
    try {
      if (!entry.onDisk) await copyEntry(entry, file as string);
      const zip = await openZip(file);
      opened.push(zip);
      spend(zip.entryCount, 0);
      return await listZip(zip);
    } catch (error) {
      if (error instanceof Unreadable || isMachineError(error)) throw error;
      damage.push(`${entry.path} is ${entry.size === 0 ? 'empty' : 'cut off, or is not a zip'}.`);
      return [];
    }
  }

  async function expand(list: Entry[], depth: number): Promise<Entry[]> {
    const lists = [list.filter((entry) => !isZip(entry))];
    for (const zip of list.filter(isZip)) {
      if (depth > LIMITS.zipDepth)
        throw new Unreadable(`It has zips more than ${LIMITS.zipDepth} deep.`);
      const inside = (await contentsOf(zip)).map((entry) => ({
        ...entry,
        path: `${zip.path}/${entry.path}`,
        order: zip.order,
      }));
      lists.push(await expand(inside, depth + 1));
    }
    return lists.flat();
  }

  try {
    spend(entries.length, 0);
    return await use(await expand(entries, 1), damage);
  } finally {
    for (const zip of opened) zip.close();
    if (folder && inUse.delete(folder)) removeScratch(folder);
  }
}
