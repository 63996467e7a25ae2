// For cells: the same helpers, under the same names, that learner/checkpointer.ts supplies.
import type Database from 'better-sqlite3';
import type { Connection } from '../scratch.js';

type Place = { thread: string; ns: string; id: string };
type Packed = { type: string; bytes: Uint8Array };
export type CheckpointRow = Place & Packed & { parent: string | null; body: string };
export type WriteRow = Place &
  Packed & { task: string; position: number; path: string; channel: string };
export type Change = { channel: string; version: string; value: unknown };
export type Limits = { cutoff: number; maxBytes: number; batchSize: number };
type ThreadRow = { thread: string; touchedAt: number; isNewest: 0 | 1 };

export const TABLE_NAMES = ['threads', 'checkpoints', 'channel_values', 'writes'];
export const CHECKPOINTS = `SELECT thread_id AS thread, ns, checkpoint_id AS id, parent_id AS parent,
  body, type, bytes FROM checkpoints`;
export const WRITE_INTO =
  'INTO writes VALUES (:thread, :ns, :id, :task, :position, :path, :channel, :type, :bytes)';

export function prepared(db: Connection, sql: string): Database.Statement {
  return db.prepare(sql);
}

export function checkpointAt(db: Connection, { thread, ns, id }: Place): CheckpointRow | undefined {
  const sql = `${CHECKPOINTS} WHERE thread_id = ? AND ns = ? AND checkpoint_id = ?`;
  return db.prepare(sql).get(thread, ns, id) as CheckpointRow | undefined;
}

export function oldestThreads(db: Connection, count: number): ThreadRow[] {
  const sql = `SELECT thread_id AS thread, touched_at AS touchedAt,
    touched_at = (SELECT max(touched_at) FROM threads) AS isNewest FROM threads ORDER BY touched_at LIMIT ?`;
  return db.prepare(sql).all(count) as ThreadRow[];
}

export function emptyWal(db: Connection): void {
  db.pragma('wal_checkpoint(TRUNCATE)');
}

/** The learner writes this one in Unit E, and Unit F builds on it. */
export function removeThread(db: Connection, thread: string): void {
  for (const table of TABLE_NAMES)
    db.prepare(`DELETE FROM ${table} WHERE thread_id = ?`).run(thread);
}
