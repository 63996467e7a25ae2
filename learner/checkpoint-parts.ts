// Supplied: the tables, and the plumbing that LangGraph asks of every saver. You needn't edit this.
import { statSync } from 'node:fs';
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
  CheckpointPendingWrite,
  CheckpointTuple,
  DeltaChannelHistory,
  SerializerProtocol,
} from '@langchain/langgraph-checkpoint';
import type Database from 'better-sqlite3';

export const TABLES = `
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

export type Connection = Database.Database;

/** What a saver needs of your StateStore. */
export interface Store {
  migrate(owner: string, migrations: readonly { from: number; sql: string }[]): void;
  immediate<T>(work: (db: Connection) => T): T;
  read<T>(work: (db: Connection) => T): T;
}

/** A value as the framework's serializer writes it. */
export type Serialized = { type: string; bytes: Uint8Array };

// What `SELECT *` gives, as far as a saver looks at it.
export type ThreadRow = { thread_id: string; touched_at: number };
export type CheckpointRow = Serialized & {
  thread_id: string;
  ns: string;
  checkpoint_id: string;
  parent_id: string | null;
  body: string;
};
export type ValueRow = Serialized & { channel: string };
export type WriteRow = Serialized & { task_id: string; channel: string };

/** `ns` is '' for a graph, and names the subgraph for a part of one. `id` is a checkpoint's. */
export type Place = { thread: string; ns: string; id: string | null };

export interface Retention {
  maxAgeMs?: number;
  maxBytes?: number;
  /** The most threads that one transaction removes. */
  batchSize?: number;
  vacuum?: boolean;
}

/** Where a config points. It throws if one of the `required` fields is missing. */
export function placeIn({ configurable = {} }: RunnableConfig, ...required: string[]): Place {
  const missing = required.find((name) => (configurable[name] ?? null) === null);
  if (missing) throw new Error(`config.configurable has no ${missing}`);
  const { thread_id, checkpoint_ns, checkpoint_id } = configurable;
  return { thread: String(thread_id), ns: checkpoint_ns ?? '', id: checkpoint_id || null };
}

export function configFor({ thread, ns, id }: Place): RunnableConfig {
  return { configurable: { thread_id: thread, checkpoint_ns: ns, checkpoint_id: id } };
}

/** The text for the column `body`: the checkpoint without its values. */
export function bodyOf(checkpoint: Checkpoint): string {
  return JSON.stringify({ ...checkpoint, channel_values: undefined });
}

/** The channel versions that a stored checkpoint names, as in { menu: 1, tubs: 2 }. */
export function versionsIn(row: CheckpointRow): ChannelVersions {
  return (JSON.parse(row.body) as Checkpoint).channel_versions;
}

/** A write's `position`: its index in the task's list, or a negative number for a special channel. */
export function positionOf(channel: string, index: number): number {
  return Object.hasOwn(WRITES_IDX_MAP, channel) ? Number(WRITES_IDX_MAP[channel]) : index;
}

export function withDefaults(retention: Retention): Required<Retention> {
  const { maxAgeMs = Infinity, maxBytes = Infinity, batchSize = 100, vacuum = false } = retention;
  if (!(maxAgeMs >= 0 && maxBytes >= 0 && Number.isInteger(batchSize) && batchSize > 0)) {
    throw new RangeError('a limit must be 0 or more, and batchSize a whole number from 1 up');
  }
  return { maxAgeMs, maxBytes, batchSize, vacuum };
}

/** Moves the WAL's pages into the file, and empties it. Call it outside any transaction. */
export function emptyWal(db: Connection): void {
  // It holds the write lock while it waits for readers, so it must give up soon.
  const usualTimeout = db.pragma('busy_timeout', { simple: true });
  db.pragma('busy_timeout = 50');
  try {
    db.pragma('wal_checkpoint(TRUNCATE)');
  } finally {
    db.pragma(`busy_timeout = ${usualTimeout}`);
  }
}

const sizeOf = (path: string): number => statSync(path, { throwIfNoEntry: false })?.size ?? 0;

/** What the file and its WAL take together. */
export function bytesOnDisk(db: Connection): number {
  return sizeOf(db.name) + sizeOf(`${db.name}-wal`);
}

export abstract class SaverBase extends BaseCheckpointSaver {
  protected readonly store: Store;

  constructor(store: Store, serde?: SerializerProtocol) {
    super(serde);
    this.store = store;
  }

  protected async serialize(value: unknown): Promise<Serialized> {
    const [type, bytes] = await this.serde.dumpsTyped(value);
    return { type, bytes };
  }

  protected deserialize({ type, bytes }: Serialized): ReturnType<SerializerProtocol['loadsTyped']> {
    // The driver hands over a Buffer, and what went in was a plain Uint8Array.
    return this.serde.loadsTyped(type, new Uint8Array(bytes));
  }

  /** Deserializes a checkpoint's rows into what getTuple() returns. The writes keep their order. */
  protected async toTuple(
    row: CheckpointRow,
    values: ValueRow[],
    writes: WriteRow[],
  ): Promise<CheckpointTuple> {
    const channels: [string, unknown][] = [];
    for (const value of values) channels.push([value.channel, await this.deserialize(value)]);
    const checkpoint = { ...JSON.parse(row.body), channel_values: Object.fromEntries(channels) };
    if (checkpoint.v < 4 && row.parent_id !== null) await this.addOldSends(checkpoint, row);

    const pendingWrites: CheckpointPendingWrite[] = [];
    for (const write of writes) {
      pendingWrites.push([write.task_id, write.channel, await this.deserialize(write)]);
    }
    const place = { thread: row.thread_id, ns: row.ns, id: row.checkpoint_id };
    return {
      config: configFor(place),
      checkpoint,
      metadata: await this.deserialize(row),
      parentConfig: row.parent_id === null ? undefined : configFor({ ...place, id: row.parent_id }),
      pendingWrites,
    };
  }

  /** Before its format version 4, the framework kept one channel among the parent's writes. */
  private async addOldSends(checkpoint: Checkpoint, row: CheckpointRow): Promise<void> {
    const sql = `SELECT type, bytes FROM writes
      WHERE (thread_id, ns, checkpoint_id, channel) = (?, ?, ?, ?)
      ORDER BY task_path, task_id, position`;
    const key = [row.thread_id, row.ns, row.parent_id, TASKS];
    const sends = this.store.read((db) => db.prepare(sql).all(key) as Serialized[]);
    const versions = Object.values(checkpoint.channel_versions);
    checkpoint.channel_values[TASKS] = await Promise.all(sends.map((one) => this.deserialize(one)));
    checkpoint.channel_versions[TASKS] = versions.length > 0 ? maxChannelVersion(...versions) : 1;
  }

  /** A history, with the newest first. Each tuple comes from your getTuple(). */
  async *list(
    config: RunnableConfig,
    { limit = Infinity, before, filter = {} }: CheckpointListOptions = {},
  ): AsyncGenerator<CheckpointTuple> {
    const wanted = Object.entries(filter).filter(([, value]) => value !== undefined);
    // Only the serializer can read metadata, so SQL may apply the limit only if there is no filter.
    const most = wanted.length > 0 || limit === Infinity ? -1 : Math.max(limit, 0);
    const rows = this.store.read((db) => listCheckpoints(db, config, before, most));
    let left = limit;
    for (const row of rows) {
      if (left <= 0) return;
      const metadata = await this.deserialize(row);
      if (!wanted.every(([key, value]) => isDeepStrictEqual(metadata?.[key], value))) continue;
      // No transaction is open while the caller has control, so this one may have been removed.
      const tuple = await this.getTuple(configFor(row));
      if (!tuple) continue;
      left -= 1;
      yield tuple;
    }
  }

  /**
   * The framework rebuilds a DeltaChannel by walking back through the thread. It would take a swept
   * parent for the thread's start, and return half a value. This throws instead.
   */
  override getDeltaChannelHistory(wanted: {
    config: RunnableConfig;
    channels: string[];
  }): Promise<Record<string, DeltaChannelHistory>> {
    const getOrThrow = async (config: RunnableConfig): Promise<CheckpointTuple | undefined> => {
      const tuple = await this.getTuple(config);
      const { thread, id } = placeIn(config);
      if (tuple || id === null) return tuple;
      const message = `${wanted.channels.join(', ')} can't be rebuilt: thread ${thread} has lost its past`;
      throw Object.assign(new Error(message), { code: 'PAST_REMOVED' });
    };
    const strictSaver = Object.create(this, { getTuple: { value: getOrThrow } });
    return super.getDeltaChannelHistory.call(strictSaver, wanted);
  }
}

/** A `limit` of -1 is none. Only fixed text goes into the SQL: the values are parameters. */
function listCheckpoints(
  db: Connection,
  { configurable = {} }: RunnableConfig,
  before: RunnableConfig | undefined,
  limit: number,
): (Place & Serialized)[] {
  const conditions = Object.entries({
    'thread_id = ?': configurable.thread_id?.toString(),
    'ns = ?': configurable.checkpoint_ns,
    'checkpoint_id = ?': configurable.checkpoint_id || undefined,
    'checkpoint_id < ?': before?.configurable?.checkpoint_id,
  }).filter(([, value]) => value !== undefined);
  const sql = `SELECT thread_id AS thread, ns, checkpoint_id AS id, type, bytes FROM checkpoints
    WHERE ${conditions.map(([test]) => test).join(' AND ') || 'true'}
    ORDER BY checkpoint_id DESC LIMIT ?`;
  const values = conditions.map(([, value]) => value);
  return db.prepare(sql).all(...values, limit) as (Place & Serialized)[];
}
