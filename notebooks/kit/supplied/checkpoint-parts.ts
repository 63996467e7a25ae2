import type Database from 'better-sqlite3';

export type Connection = Database.Database;

/** Where a checkpoint is. `ns` is '' for a graph, and names the subgraph for a part of one. */
type Place = { thread: string; ns: string; id: string };
/** A value as the framework's serializer writes it. */
type Packed = { type: string; bytes: Uint8Array };
export type CheckpointRow = Place & Packed & { parent: string | null; body: string };
export type WriteRow = Place &
  Packed & { task: string; position: number; path: string; channel: string };
export type Change = { channel: string; version: string; value: unknown };
export type Limits = { cutoff: number; maxBytes: number; batchSize: number };

export const TABLE_NAMES = ['threads', 'checkpoints', 'channel_values', 'writes'];
export const CHECKPOINTS = `SELECT thread_id AS thread, ns, checkpoint_id AS id, parent_id AS parent,
  body, type, bytes FROM checkpoints`;
export const WRITE_INTO = `INTO writes
  (thread_id, ns, checkpoint_id, task_id, position, task_path, channel, type, bytes)
  VALUES (:thread, :ns, :id, :task, :position, :path, :channel, :type, :bytes)`;
const statements = new WeakMap<Connection, Map<string, Database.Statement>>();

/** The same as db.prepare(sql), but it compiles each statement only once. */
export function prepared(db: Connection, sql: string): Database.Statement {
  const known = statements.get(db) ?? new Map<string, Database.Statement>();
  const statement = known.get(sql) ?? db.prepare(sql);
  statements.set(db, known.set(sql, statement));
  return statement;
}

export function checkpointAt(db: Connection, { thread, ns, id }: Place): CheckpointRow | undefined {
  const sql = `${CHECKPOINTS} WHERE thread_id = ? AND ns = ? AND checkpoint_id = ?`;
  return prepared(db, sql).get(thread, ns, id) as CheckpointRow | undefined;
}

type ThreadRow = { thread: string; touchedAt: number; isNewest: 0 | 1 };

export function oldestThreads(db: Connection, count: number): ThreadRow[] {
  const sql = `SELECT thread_id AS thread, touched_at AS touchedAt,
    thread_id = (SELECT thread_id FROM threads ORDER BY touched_at DESC, thread_id DESC LIMIT 1)
      AS isNewest
    FROM threads ORDER BY touched_at, thread_id LIMIT ?`;
  return db.prepare(sql).all(count) as ThreadRow[];
}

/** This holds the write lock while it waits for readers, so it soon gives up, and lets writers in. */
export function emptyWal(db: Connection): void {
  const patience = db.pragma('busy_timeout', { simple: true });
  db.pragma('busy_timeout = 50');
  try {
    db.pragma('wal_checkpoint(TRUNCATE)');
  } finally {
    db.pragma(`busy_timeout = ${patience}`);
  }
}
