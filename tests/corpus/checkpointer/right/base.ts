// A right store that takes the write lock for every call. The wrong stores and the mutants are edits of it.
import { statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { RunnableConfig } from '@langchain/core/runnables';
import {
  BaseCheckpointSaver,
  maxChannelVersion,
  TASKS,
  WRITES_IDX_MAP,
} from '@langchain/langgraph-checkpoint';
import type {
  ChannelVersions,
  Checkpoint,
  CheckpointListOptions,
  CheckpointMetadata,
  CheckpointPendingWrite,
  CheckpointTuple,
  DeltaChannelHistory,
  PendingWrite,
  SerializerProtocol,
} from '@langchain/langgraph-checkpoint';
import type Database from 'better-sqlite3';

export type Connection = Database.Database;

/** What this chapter needs of chapter 1's StateStore. */
export interface Store {
  migrate(owner: string, migrations: readonly { from: number; sql: string }[]): void;
  immediate<T>(work: (db: Connection) => T): T;
}

export interface Retention {
  maxAgeMs?: number;
  maxBytes?: number;
  /** The most threads that one transaction removes. */
  batchSize?: number;
  vacuum?: boolean;
}

/** Where a checkpoint is. `ns` is '' for a graph, and names the subgraph for a part of one. */
type Place = { thread: string; ns: string; id: string };
/** A value as the framework's serializer writes it. */
type Packed = { type: string; bytes: Uint8Array };
type CheckpointRow = Place & Packed & { parent: string | null; body: string };
type WriteRow = Place & Packed & { task: string; position: number; path: string; channel: string };
type Change = { channel: string; version: string; value: unknown };
type Limits = { cutoff: number; maxBytes: number; batchSize: number };

const TABLES = `
  CREATE TABLE threads (thread_id TEXT PRIMARY KEY, touched_at INTEGER NOT NULL) STRICT;
  CREATE INDEX threads_by_age ON threads (touched_at, thread_id);
  CREATE TABLE checkpoints (
    thread_id TEXT NOT NULL, ns TEXT NOT NULL, checkpoint_id TEXT NOT NULL, parent_id TEXT,
    body TEXT NOT NULL, type TEXT NOT NULL, bytes BLOB NOT NULL,
    PRIMARY KEY (thread_id, ns, checkpoint_id)) STRICT, WITHOUT ROWID;
  CREATE TABLE channel_values (
    thread_id TEXT NOT NULL, ns TEXT NOT NULL, channel TEXT NOT NULL, version TEXT NOT NULL,
    type TEXT NOT NULL, bytes BLOB NOT NULL,
    PRIMARY KEY (thread_id, ns, version, channel)) STRICT;
  CREATE TABLE writes (
    thread_id TEXT NOT NULL, ns TEXT NOT NULL, checkpoint_id TEXT NOT NULL,
    task_id TEXT NOT NULL, position INTEGER NOT NULL, task_path TEXT NOT NULL,
    channel TEXT NOT NULL, type TEXT NOT NULL, bytes BLOB NOT NULL,
    PRIMARY KEY (thread_id, ns, checkpoint_id, task_id, position)) STRICT;`;

const TABLE_NAMES = ['threads', 'checkpoints', 'channel_values', 'writes'];
const CHECKPOINTS = `SELECT thread_id AS thread, ns, checkpoint_id AS id, parent_id AS parent,
  body, type, bytes FROM checkpoints`;
const WRITE_INTO = `INTO writes
  (thread_id, ns, checkpoint_id, task_id, position, task_path, channel, type, bytes)
  VALUES (:thread, :ns, :id, :task, :position, :path, :channel, :type, :bytes)`;
/** Long enough for a writer that is waiting for the lock to wake and take it. */
const PAUSE_BETWEEN_BATCHES_MS = 30;

function changesIn(checkpoint: Checkpoint, newVersions: ChannelVersions): Change[] {
  const values = checkpoint.channel_values;
  return Object.entries(newVersions)
    .filter(([channel]) => Object.hasOwn(values, channel))
    .map(([channel, version]) => ({ channel, version: String(version), value: values[channel] }));
}

function addWrite(db: Connection, write: WriteRow): void {
  // An error or an interrupt can be overtaken by a later one. A task's result is final.
  const onRepeat = write.position < 0 ? 'REPLACE' : 'IGNORE';
  prepared(db, `INSERT OR ${onRepeat} ${WRITE_INTO}`).run(write);
}

function latestCheckpoint(db: Connection, thread: string, ns: string): CheckpointRow | undefined {
  const sql = `${CHECKPOINTS} WHERE thread_id = ? AND ns = ? ORDER BY checkpoint_id DESC LIMIT 1`;
  return prepared(db, sql).get(thread, ns) as CheckpointRow | undefined;
}

function nextVersion(current: number | undefined): number {
  // Two branches of a thread count from the same number, and the fraction keeps them apart.
  return Math.floor(current ?? 0) + 1 + Math.random();
}

function removeThread(db: Connection, thread: string): void {
  for (const table of TABLE_NAMES)
    db.prepare(`DELETE FROM ${table} WHERE thread_id = ?`).run(thread);
}

function bytesInUse(db: Connection): number {
  const pragma = (name: string): number => db.pragma(name, { simple: true }) as number;
  return (pragma('page_count') - pragma('freelist_count')) * pragma('page_size');
}

function sweepBatch(db: Connection, { cutoff, maxBytes, batchSize }: Limits): number {
  let removed = 0;
  for (const { thread, touchedAt, isNewest } of oldestThreads(db, batchSize)) {
    const isTooOld = touchedAt < cutoff;
    const isInTheWay = !isNewest && bytesInUse(db) > maxBytes;
    if (!isTooOld && !isInTheWay) break;
    removeThread(db, thread);
    removed += 1;
  }
  return removed;
}

function shrink(db: Connection, vacuum: boolean): void {
  if (vacuum) db.exec('VACUUM');
  // This comes last, because a vacuum passes the whole file through the log.
  emptyWal(db);
}

function hasLostParent(db: Connection, { thread, ns, parent }: CheckpointRow): boolean {
  return parent !== null && checkpointAt(db, { thread, ns, id: parent }) === undefined;
}

export class Checkpointer extends BaseCheckpointSaver {
  private readonly store: Store;

  constructor(store: Store, serde?: SerializerProtocol) {
    super(serde);
    this.store = store;
    store.migrate('checkpoints', [{ from: 0, sql: TABLES }]);
  }

  async put(
    config: RunnableConfig,
    checkpoint: Checkpoint,
    metadata: CheckpointMetadata,
    newVersions: ChannelVersions,
  ): Promise<RunnableConfig> {
    const { thread, ns, id: parent } = placeIn(config, 'thread_id');
    const body = JSON.stringify({ ...checkpoint, channel_values: undefined });
    // Packing is async and a transaction can't wait, so everything is packed beforehand.
    const packChanges = (versions: ChannelVersions): Promise<(Change & Packed)[]> =>
      Promise.all(changesIn(checkpoint, versions).map((change) => this.packed(change)));
    const [values, row] = await Promise.all([
      packChanges(newVersions),
      this.packed({ thread, ns, id: checkpoint.id, parent: parent || null, body, value: metadata }),
    ]);
    const isSaved = this.store.immediate((db) => {
      if (hasLostParent(db, row)) return false;
      addCheckpoint(db, row, values);
      return true;
    });
    if (!isSaved) {
      // The thread was removed under a running graph, and its unchanged values went with it.
      const all = await packChanges(checkpoint.channel_versions);
      this.store.immediate((db) => addCheckpoint(db, row, all));
    }
    return configFor(row);
  }

  async putWrites(
    config: RunnableConfig,
    writes: PendingWrite[],
    task: string,
    path = '',
  ): Promise<void> {
    const place = placeIn(config, 'thread_id', 'checkpoint_id');
    const rows = await Promise.all(
      writes.map(([channel, value], index) => {
        const position = SPECIAL_POSITIONS.get(channel) ?? index;
        return this.packed({ ...place, task, position, path, channel, value });
      }),
    );
    this.store.immediate((db) => {
      touch(db, place.thread);
      for (const row of rows) addWrite(db, row);
    });
  }

  async getTuple(config: RunnableConfig): Promise<CheckpointTuple | undefined> {
    if (config.configurable?.thread_id === undefined) return undefined;
    const place = placeIn(config);
    const found = this.store.immediate((db) => {
      const row = place.id ? checkpointAt(db, place) : latestCheckpoint(db, place.thread, place.ns);
      return row && partsOf(db, row);
    });
    return found && this.toTuple(found);
  }

  async *list(
    config: RunnableConfig,
    { limit = Infinity, before, filter = {} }: CheckpointListOptions = {},
  ): AsyncGenerator<CheckpointTuple> {
    const wanted = Object.entries(filter).filter(([, value]) => value !== undefined);
    // Only the serializer can read metadata, so SQL may apply the limit only if there is no filter.
    const most = wanted.length > 0 || limit === Infinity ? -1 : Math.max(limit, 0);
    const rows = this.store.immediate((db) => listCheckpoints(db, config, before, most));
    let left = limit;
    for (const row of rows) {
      if (left <= 0) return;
      const metadata = wanted.length > 0 ? await this.unpacked(row) : {};
      if (!wanted.every(([key, value]) => isDeepStrictEqual(metadata?.[key], value))) continue;
      // No lock is held while the caller has control, so this one may have been removed since.
      const tuple = await this.getTuple(configFor(row));
      if (!tuple) continue;
      left -= 1;
      yield tuple;
    }
  }

  async deleteThread(threadId: string): Promise<void> {
    this.store.immediate((db) => removeThread(db, String(threadId)));
  }

  override getNextVersion(current: number | undefined): number {
    if (typeof current === 'string') throw new TypeError(`version ${current} is another saver's`);
    return nextVersion(current);
  }

  /** Beyond the contract. Walking back, the framework would take a swept parent for the thread's start. */
  override getDeltaChannelHistory(delta: {
    config: RunnableConfig;
    channels: string[];
  }): Promise<Record<string, DeltaChannelHistory>> {
    const insist = async (ancestor: RunnableConfig): Promise<CheckpointTuple | undefined> => {
      const [link, place] = [await this.getTuple(ancestor), placeIn(ancestor)];
      if (link || !place.id) return link;
      const loss = `${delta.channels.join(', ')} can't be rebuilt: thread ${place.thread} has lost its past`;
      throw Object.assign(new Error(loss), { code: 'PAST_REMOVED' });
    };
    const insisting = Object.create(this, { getTuple: { value: insist } });
    return super.getDeltaChannelHistory.call(insisting, delta);
  }

  /** Removes whole threads, oldest first. `bytes` is what the file and its log then take on disk. */
  async sweep(retention: Retention): Promise<{ threads: number; bytes: number }> {
    const { maxAgeMs = Infinity, maxBytes = Infinity, batchSize = 100, vacuum = false } = retention;
    if (!(maxAgeMs >= 0 && maxBytes >= 0 && Number.isInteger(batchSize) && batchSize > 0)) {
      throw new RangeError('a limit must be 0 or more, and batchSize a whole number from 1 up');
    }
    const limits = { cutoff: Date.now() - maxAgeMs, maxBytes, batchSize };
    let threads = 0;
    for (;;) {
      const removed = this.store.immediate((db) => sweepBatch(db, limits));
      threads += removed;
      if (removed < batchSize) break;
      await sleep(PAUSE_BETWEEN_BATCHES_MS);
    }
    // SQLite refuses to shrink a file inside a transaction, so here the connection is borrowed.
    const db = this.store.immediate((connection) => connection);
    shrink(db, vacuum);
    return { threads, bytes: bytesOnDisk(db.name) + bytesOnDisk(`${db.name}-wal`) };
  }

  private async packed<Row extends { value: unknown }>(row: Row): Promise<Row & Packed> {
    const [type, bytes] = await this.serde.dumpsTyped(row.value);
    return { ...row, type, bytes };
  }

  private unpacked({ type, bytes }: Packed): ReturnType<SerializerProtocol['loadsTyped']> {
    // The driver hands over a Buffer, and what went in was a plain Uint8Array.
    return this.serde.loadsTyped(
      type,
      new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length),
    );
  }

  private async toTuple({
    row,
    checkpoint,
    values,
    writes,
    sends,
  }: Parts): Promise<CheckpointTuple> {
    const channels: [string, unknown][] = [];
    for (const value of values) channels.push([value.channel, await this.unpacked(value)]);
    if (sends) {
      const versions = Object.values(checkpoint.channel_versions);
      channels.push([TASKS, await Promise.all(sends.map((send) => this.unpacked(send)))]);
      checkpoint.channel_versions[TASKS] = versions.length > 0 ? maxChannelVersion(...versions) : 1;
    }
    const pendingWrites: CheckpointPendingWrite[] = [];
    for (const write of writes)
      pendingWrites.push([write.task, write.channel, await this.unpacked(write)]);
    return {
      config: configFor(row),
      checkpoint: { ...checkpoint, channel_values: Object.fromEntries(channels) },
      metadata: await this.unpacked(row),
      parentConfig: row.parent === null ? undefined : configFor({ ...row, id: row.parent }),
      pendingWrites,
    };
  }
}

const SPECIAL_POSITIONS = new Map(Object.entries(WRITES_IDX_MAP));
const statements = new WeakMap<Connection, Map<string, Database.Statement>>();

/** The same as db.prepare(sql), but it compiles each statement only once. */
function prepared(db: Connection, sql: string): Database.Statement {
  const known = statements.get(db) ?? new Map<string, Database.Statement>();
  const statement = known.get(sql) ?? db.prepare(sql);
  statements.set(db, known.set(sql, statement));
  return statement;
}

function placeIn({ configurable = {} }: RunnableConfig, ...required: string[]): Place {
  const missing = required.find((name) => (configurable[name] ?? undefined) === undefined);
  if (missing) throw new Error(`config.configurable has no ${missing}`);
  const { thread_id, checkpoint_ns, checkpoint_id } = configurable;
  return { thread: String(thread_id), ns: checkpoint_ns ?? '', id: checkpoint_id ?? '' };
}

function configFor({ thread, ns, id }: Place): RunnableConfig {
  return { configurable: { thread_id: thread, checkpoint_ns: ns, checkpoint_id: id } };
}

/** To the nearest second will do, and spares most steps a write. */
function touch(db: Connection, thread: string): void {
  const sql = `INSERT INTO threads (thread_id, touched_at) VALUES (?, ?)
    ON CONFLICT (thread_id) DO UPDATE SET touched_at = excluded.touched_at
    WHERE excluded.touched_at > touched_at + 1000`;
  prepared(db, sql).run(thread, Date.now());
}

function addCheckpoint(db: Connection, row: CheckpointRow, values: (Change & Packed)[]): void {
  const addRow = `INSERT OR REPLACE INTO checkpoints
    (thread_id, ns, checkpoint_id, parent_id, body, type, bytes)
    VALUES (:thread, :ns, :id, :parent, :body, :type, :bytes)`;
  const addValue = `INSERT OR IGNORE INTO channel_values (thread_id, ns, channel, version, type, bytes)
    VALUES (?, ?, :channel, :version, :type, :bytes)`;
  touch(db, row.thread);
  prepared(db, addRow).run(row);
  for (const value of values) prepared(db, addValue).run(row.thread, row.ns, value);
}

function checkpointAt(db: Connection, { thread, ns, id }: Place): CheckpointRow | undefined {
  const sql = `${CHECKPOINTS} WHERE thread_id = ? AND ns = ? AND checkpoint_id = ?`;
  return prepared(db, sql).get(thread, ns, id) as CheckpointRow | undefined;
}

/** A `limit` of -1 is none. Only fixed text goes into the SQL: the values are parameters. */
function listCheckpoints(
  db: Connection,
  { configurable = {} }: RunnableConfig,
  before: RunnableConfig | undefined,
  limit: number,
): (Place & Packed)[] {
  const conditions = Object.entries({
    'thread_id = ?': configurable.thread_id?.toString(),
    'ns = ?': configurable.checkpoint_ns,
    'checkpoint_id = ?': configurable.checkpoint_id || undefined,
    'checkpoint_id < ?': before?.configurable?.checkpoint_id,
  }).filter(([, value]) => value !== undefined);
  const sql = `SELECT thread_id AS thread, ns, checkpoint_id AS id, type, bytes FROM checkpoints
    WHERE ${conditions.map(([test]) => test).join(' AND ') || 'true'}
    ORDER BY checkpoint_id DESC LIMIT ?`;
  return prepared(db, sql).all(...conditions.map(([, value]) => value), limit) as (Place &
    Packed)[];
}

/** In the order in which the graph applied them. */
function writesAt(db: Connection, { thread, ns, id }: Place): WriteRow[] {
  const sql = `SELECT task_id AS task, channel, type, bytes FROM writes
    WHERE thread_id = ? AND ns = ? AND checkpoint_id = ? ORDER BY task_path, task_id, position`;
  return prepared(db, sql).all(thread, ns, id) as WriteRow[];
}

interface Parts {
  row: CheckpointRow;
  checkpoint: Checkpoint;
  values: (Packed & { channel: string })[];
  writes: WriteRow[];
  sends?: WriteRow[];
}

/** All that belongs to one checkpoint, still packed. */
function partsOf(db: Connection, row: CheckpointRow): Parts {
  const checkpoint = JSON.parse(row.body) as Checkpoint;
  const findValue = prepared(
    db,
    `SELECT channel, type, bytes FROM channel_values
      WHERE thread_id = ? AND ns = ? AND channel = ? AND version = ?`,
  );
  // A channel that has been emptied has a version, and no value.
  const values = Object.entries(checkpoint.channel_versions).flatMap(
    ([channel, version]) => findValue.get(row.thread, row.ns, channel, String(version)) ?? [],
  ) as Parts['values'];
  const parts: Parts = { row, checkpoint, values, writes: writesAt(db, row) };
  // Before its format 4, the framework kept one channel among the parent's writes.
  if (checkpoint.v < 4 && row.parent !== null)
    parts.sends = writesAt(db, { ...row, id: row.parent }).filter(
      ({ channel }) => channel === TASKS,
    );
  return parts;
}

type ThreadRow = { thread: string; touchedAt: number; isNewest: 0 | 1 };

function oldestThreads(db: Connection, count: number): ThreadRow[] {
  const sql = `SELECT thread_id AS thread, touched_at AS touchedAt,
    thread_id = (SELECT thread_id FROM threads ORDER BY touched_at DESC, thread_id DESC LIMIT 1)
      AS isNewest
    FROM threads ORDER BY touched_at, thread_id LIMIT ?`;
  return db.prepare(sql).all(count) as ThreadRow[];
}

/** This holds the write lock while it waits for readers, so it soon gives up, and lets writers in. */
function emptyWal(db: Connection): void {
  const patience = db.pragma('busy_timeout', { simple: true });
  db.pragma('busy_timeout = 50');
  try {
    db.pragma('wal_checkpoint(TRUNCATE)');
  } finally {
    db.pragma(`busy_timeout = ${patience}`);
  }
}

function bytesOnDisk(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.size ?? 0;
}
