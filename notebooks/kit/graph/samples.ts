// Files for chapter 4's experiments to start from.
import { statSync } from 'node:fs';
import { TABLES } from '../../../chapters/starters/checkpoint-parts.js';
import { connect, newFile, withConnection } from '../scratch.js';
import type { Connection } from '../scratch.js';

export interface Sample {
  thread: string;
  ns?: string;
  /** The channel versions of c1, c2 and so on. */
  checkpoints: Record<string, number>[];
  /** Each is in a task of its own. */
  writes?: [checkpoint: string, position: number, channel: string][];
  menu?: string;
}

const asJson = (value: unknown): unknown[] => ['json', Buffer.from(JSON.stringify(value))];

function addSample(db: Connection, sample: Sample): void {
  const { thread, ns = '', checkpoints, writes = [], menu = 'fig, mint' } = sample;
  function add(table: string, ...values: unknown[]): void {
    const sql = `INSERT OR IGNORE INTO ${table} VALUES (?${', ?'.repeat(values.length)})`;
    db.prepare(sql).run(thread, ...values);
  }
  add('threads', 1);
  for (const [index, versions] of checkpoints.entries()) {
    const body = JSON.stringify({ channel_versions: versions });
    add('checkpoints', ns, `c${index + 1}`, index ? `c${index}` : null, body, ...asJson({}));
    for (const [channel, version] of Object.entries(versions)) {
      const value = channel === 'menu' ? menu : 2 + 2 * Math.floor(version);
      add('channel_values', ns, channel, String(version), ...asJson(value));
    }
  }
  for (const [index, [id, position, channel]] of writes.entries())
    add('writes', ns, id, `t${index + 1}`, position, '', channel, ...asJson(7));
}

/** A new file with these rows. Each body holds only its channel versions, to fit on the page. */
export function fileWith(samples: Sample[]): string {
  const file = newFile(TABLES);
  withConnection(file, (db) =>
    db.transaction(() => samples.forEach((one) => addSample(db, one)))(),
  );
  return file;
}

/** Two checkpoints, in which `tubs` changes and `menu` doesn't, and one pending write. */
const twoCheckpoints = (thread: string, menu?: string): Sample => ({
  thread,
  menu,
  checkpoints: [1, 2].map((tubs) => ({ menu: 1, tubs })),
  writes: [['c2', 0, 'tubs']],
});

export function savedThreads(...threads: string[]): string {
  return fileWith(threads.map((thread) => twoCheckpoints(thread)));
}

/** An open WAL file with five threads of 100 kB each, "day-1" to "day-5". */
export function fiveDays(): Connection {
  const days = [1, 2, 3, 4, 5].map((day) => twoCheckpoints(`day-${day}`, 'x'.repeat(100_000)));
  const db = connect(fileWith(days));
  db.pragma('journal_mode = WAL');
  return db;
}

const kilobytes = (path: string): number =>
  Math.round((statSync(path, { throwIfNoEntry: false })?.size ?? 0) / 1000);

export function sizeOnDisk({ name }: Connection): string {
  return `file ${kilobytes(name)} kB, WAL ${kilobytes(`${name}-wal`)} kB`;
}
