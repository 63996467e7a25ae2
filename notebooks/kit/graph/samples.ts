// Files for chapter 4's experiments to start from.
import { statSync } from 'node:fs';
import { connect, newFile, withConnection } from '../scratch.js';
import type { Connection } from '../scratch.js';
import { TABLE_NAMES } from '../supplied/checkpoint-parts.js';

const TABLES = `
  CREATE TABLE threads (thread_id TEXT PRIMARY KEY, touched_at INTEGER);
  CREATE TABLE checkpoints (thread_id TEXT, ns TEXT, checkpoint_id TEXT, parent_id TEXT, body TEXT,
    type TEXT, bytes BLOB, PRIMARY KEY (thread_id, ns, checkpoint_id));
  CREATE TABLE channel_values (thread_id TEXT, ns TEXT, channel TEXT, version TEXT, type TEXT, bytes BLOB,
    PRIMARY KEY (thread_id, ns, channel, version));
  CREATE TABLE writes (thread_id TEXT, ns TEXT, checkpoint_id TEXT, task_id TEXT, position INTEGER,
    task_path TEXT, channel TEXT, type TEXT, bytes BLOB, PRIMARY KEY (thread_id, ns, checkpoint_id, task_id, position));`;

export const THREAD_BYTES = 100_000;

/** Two checkpoints, in which `tubs` changes and `menu` doesn't, and one pending write. */
function addThread(db: Connection, thread: string, touchedAt: number, menu: string): void {
  const add = (table: string, ...values: unknown[]): void =>
    void db
      .prepare(`INSERT INTO ${table} VALUES (?${', ?'.repeat(values.length)})`)
      .run(thread, ...values);
  add('threads', touchedAt);
  add('checkpoints', '', 'c1', null, 'menu 1, tubs 1', 'json', Buffer.from('{}'));
  add('checkpoints', '', 'c2', 'c1', 'menu 1, tubs 2', 'json', Buffer.from('{}'));
  add('channel_values', '', 'menu', '1', 'json', Buffer.from(JSON.stringify(menu)));
  add('channel_values', '', 'tubs', '1', 'json', Buffer.from('4'));
  add('channel_values', '', 'tubs', '2', 'json', Buffer.from('6'));
  add('writes', '', 'c2', 'a', 0, '', 'tubs', 'json', Buffer.from('7'));
}

/** A new file with these threads. Their bodies are abridged, to fit on the page. */
export function savedThreads(...threads: string[]): string {
  const file = newFile(TABLES);
  withConnection(file, (db) => {
    for (const thread of threads) addThread(db, thread, 1, 'fig, mint');
  });
  return file;
}

/** An open WAL file with five threads of 100 kB each. The thread "day-3" was last touched at time 3. */
export function fiveDays(): Connection {
  const db = connect(newFile(TABLES));
  db.transaction(() => {
    for (const day of [3, 1, 5, 2, 4]) addThread(db, `day-${day}`, day, 'x'.repeat(THREAD_BYTES));
  })();
  db.pragma('journal_mode = WAL');
  return db;
}

export function bytesOnDisk({ name }: Connection): { file: number; wal: number } {
  return {
    file: statSync(name).size,
    wal: statSync(`${name}-wal`, { throwIfNoEntry: false })?.size ?? 0,
  };
}

export function sizeOnDisk(db: Connection): string {
  const { file, wal } = bytesOnDisk(db);
  return `file ${Math.round(file / 1000)} kB, WAL ${Math.round(wal / 1000)} kB`;
}

/** The learner writes this one in Unit E, and Unit F builds on it. */
export function removeThread(db: Connection, thread: string): void {
  for (const table of TABLE_NAMES)
    db.prepare(`DELETE FROM ${table} WHERE thread_id = ?`).run(thread);
}
