// Measures a call's work in pages of the file, which no clock or busy machine can change.
import { readFileSync, writeFileSync } from 'node:fs';
import { expectOrdinaryFile } from './connection.ts';
import type { Observer } from './observer.ts';

const BLANK = 0xff;
/** The first byte of a page that only points to other pages. A look-up reads more of those as a table grows. */
const INTERIOR = [0x02, 0x05];

/**
 * How many pages of rows `action` reads, on the newest of the hand-in's connections.
 *
 * The driver has no such counter. So the connection starts with an empty cache, and afterwards the
 * file is blanked for a moment. Whatever the connection can still see is what it had read.
 */
export async function pagesReadBy(file: Observer, action: () => Promise<unknown>): Promise<number> {
  const { puppet } = file.lab;
  const { id } = (await puppet.openConnections()).at(-1) ?? { id: 0 };
  const size = Number(await puppet.pragma(id, 'page_size'));
  for (const pragma of ['wal_checkpoint(TRUNCATE)', 'shrink_memory'])
    await puppet.pragma(id, pragma);
  await action();

  expectOrdinaryFile(file.path);
  const bytes = readFileSync(file.path);
  writeFileSync(file.path, Buffer.from(bytes).fill(BLANK, size), { flag: 'r+' });
  const seen = await puppet.pages(id);
  writeFileSync(file.path, bytes, { flag: 'r+' });
  await puppet.pragma(id, 'shrink_memory');
  const firstBytes = seen.filter((_, offset) => offset % size === 0);
  return firstBytes.filter((byte) => byte !== BLANK && !INTERIOR.includes(byte)).length;
}
