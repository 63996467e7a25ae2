// The morning after: a simulated disk's files are written out, and opened with the real better-sqlite3.
import { createHash } from 'node:crypto';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { readTables } from '../read-tables.js';
import { newFolder } from '../scratch.js';
import { contentsOf, DATABASE } from './disk.js';
import type { Disk } from './disk.js';

/** Two disks with the same fingerprint hold the same files. */
export function fingerprintOf(disk: Disk): string {
  const hash = createHash('sha1');
  for (const [name, file] of [...disk.names].sort()) {
    const contents = contentsOf(disk, file);
    hash.update(`${name} ${contents.length} `).update(contents);
  }
  return hash.digest('hex');
}

function isIntact(path: string): boolean {
  const db = new Database(path);
  try {
    db.pragma('synchronous = OFF'); // This copy isn't worth waiting for.
    return db.pragma('integrity_check', { simple: true }) === 'ok';
  } finally {
    db.close();
  }
}

/** Every row that SQLite finds once it has recovered, as text. For a corrupt file, undefined. */
export function rowsOn(disk: Disk): string | undefined {
  const folder = newFolder();
  const path = join(folder, DATABASE);
  try {
    for (const [name, file] of disk.names)
      writeFileSync(join(folder, name), contentsOf(disk, file));
    return isIntact(path) ? JSON.stringify(readTables(path)) : undefined;
  } catch (error) {
    if (/^SQLITE_(CORRUPT|NOTADB)/.test(String((error as { code?: string }).code)))
      return undefined;
    throw error;
  } finally {
    rmSync(folder, { recursive: true });
  }
}
