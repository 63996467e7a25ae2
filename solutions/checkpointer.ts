import { setTimeout as sleep } from 'node:timers/promises';
import type { RunnableConfig } from '@langchain/core/runnables';
import type * as graph from '@langchain/langgraph-checkpoint';
import * as parts from './checkpoint-parts.ts';
import type { Connection, Place, Serialized } from './checkpoint-parts.ts';

/** Lets this program's graphs run, and gives another program's waiting writer a chance at the lock. */
const PAUSE_BETWEEN_BATCHES_MS = 30;

export class Checkpointer extends parts.SaverBase {
  constructor(store: parts.Store, serde?: graph.SerializerProtocol) {
    super(store, serde);
    store.migrate('checkpoints', [{ from: 0, sql: parts.TABLES }]);
  }

  async put(
    config: RunnableConfig,
    checkpoint: graph.Checkpoint,
    metadata: graph.CheckpointMetadata,
    newVersions: graph.ChannelVersions,
  ): Promise<RunnableConfig> {
    const { thread, ns, id: parent } = parts.placeIn(config, 'thread_id');
    const saved = parts.configFor({ thread, ns, id: checkpoint.id });
    // A transaction can't await, and only inside it do we learn which values are needed.
    // So all of them are serialized first.
    const { type, bytes } = await this.serialize(metadata);
    const values = new Map<string, Serialized>();
    for (const [channel, value] of Object.entries(checkpoint.channel_values)) {
      values.set(channel, await this.serialize(value));
    }

    this.store.immediate((db) => {
      // If a sweep has removed the parent, the unchanged values went with it.
      const hasLostParent = parent !== null && !findCheckpoint(db, { thread, ns, id: parent });
      const versions = hasLostParent ? checkpoint.channel_versions : newVersions;

      const addCheckpoint = db.prepare(`INSERT OR REPLACE INTO checkpoints
        (thread_id, ns, checkpoint_id, parent_id, body, type, bytes) VALUES (?, ?, ?, ?, ?, ?, ?)`);
      addCheckpoint.run(thread, ns, checkpoint.id, parent, parts.bodyOf(checkpoint), type, bytes);

      const addValue = db.prepare(`INSERT OR IGNORE INTO channel_values
        (thread_id, ns, channel, version, type, bytes) VALUES (?, ?, ?, ?, ?, ?)`);
      for (const [channel, version] of Object.entries(versions)) {
        const value = values.get(channel); // An emptied channel has a version, and no value.
        if (value) addValue.run(thread, ns, channel, String(version), value.type, value.bytes);
      }
      touch(db, thread);
    });
    return saved;
  }

  async putWrites(
    config: RunnableConfig,
    writes: graph.PendingWrite[],
    task: string,
    path = '',
  ): Promise<void> {
    const { thread, ns, id } = parts.placeIn(config, 'thread_id', 'checkpoint_id');
    const rows: (Serialized & { channel: string; position: number })[] = [];
    for (const [index, [channel, value]] of writes.entries()) {
      const position = parts.positionOf(channel, index);
      rows.push({ channel, position, ...(await this.serialize(value)) });
    }

    this.store.immediate((db) => {
      for (const { channel, position, type, bytes } of rows) {
        // A later error or interrupt replaces an earlier one. A task's result is final.
        const onDuplicate = position < 0 ? 'REPLACE' : 'IGNORE';
        const addWrite = db.prepare(`INSERT OR ${onDuplicate} INTO writes
          (thread_id, ns, checkpoint_id, task_id, position, task_path, channel, type, bytes)
          VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`);
        addWrite.run(thread, ns, id, task, position, path, channel, type, bytes);
      }
      touch(db, thread);
    });
  }

  async getTuple(config: RunnableConfig): Promise<graph.CheckpointTuple | undefined> {
    if (config.configurable?.thread_id === undefined) return undefined;
    const { thread, ns, id } = parts.placeIn(config);
    // One transaction, so that a thread that is deleted meanwhile is seen whole or not at all.
    const found = this.store.read((db) => {
      const row = id === null ? findLatest(db, thread, ns) : findCheckpoint(db, { thread, ns, id });
      return row && { row, values: valuesOf(db, row), writes: writesOf(db, row) };
    });
    return found && this.toTuple(found.row, found.values, found.writes);
  }

  async deleteThread(thread: string): Promise<void> {
    this.store.immediate((db) => removeThread(db, String(thread)));
  }

  override getNextVersion(current: number | undefined): number {
    // Another saver may have used text. Counting on from that would make every version NaN.
    if (typeof current === 'string') throw new TypeError(`version ${current} is another saver's`);
    // Two branches of a thread count up from the same number. The fraction keeps them apart.
    return Math.floor(current ?? 0) + 1 + Math.random();
  }

  async sweep(retention: parts.Retention): Promise<{ threads: number; bytes: number }> {
    const { maxAgeMs, maxBytes, batchSize, vacuum } = parts.withDefaults(retention);
    const cutoff = Date.now() - maxAgeMs;
    let threads = 0;
    for (;;) {
      // A thread is judged under the lock that removes it, so no writer can touch it in between.
      const removed = this.store.immediate((db) => removeBatch(db, cutoff, maxBytes, batchSize));
      threads += removed;
      if (removed < batchSize) break;
      await sleep(PAUSE_BETWEEN_BATCHES_MS);
    }

    // SQLite refuses VACUUM inside a transaction, and the store hands out its connection only
    // inside one. So we keep the connection from an empty read.
    const db = this.store.read((connection) => connection);
    if (vacuum) db.exec('VACUUM');
    parts.emptyWal(db); // Last, because a vacuum writes the whole file to the WAL.
    return { threads, bytes: parts.bytesOnDisk(db) };
  }
}

function touch(db: Connection, thread: string): void {
  const setTime = db.prepare(`INSERT INTO threads (thread_id, touched_at) VALUES (?, ?)
    ON CONFLICT (thread_id) DO UPDATE SET touched_at = excluded.touched_at`);
  setTime.run(thread, Date.now());
}

function findCheckpoint(db: Connection, place: Place): parts.CheckpointRow | undefined {
  const sql = 'SELECT * FROM checkpoints WHERE thread_id = ? AND ns = ? AND checkpoint_id = ?';
  return db.prepare(sql).get(place.thread, place.ns, place.id) as parts.CheckpointRow | undefined;
}

/** The framework makes ids so that a later one sorts higher. */
function findLatest(db: Connection, thread: string, ns: string): parts.CheckpointRow | undefined {
  const sql = `SELECT * FROM checkpoints WHERE thread_id = ? AND ns = ?
    ORDER BY checkpoint_id DESC LIMIT 1`;
  return db.prepare(sql).get(thread, ns) as parts.CheckpointRow | undefined;
}

function valuesOf(db: Connection, row: parts.CheckpointRow): parts.ValueRow[] {
  const findValue = db.prepare(`SELECT * FROM channel_values
    WHERE thread_id = ? AND ns = ? AND channel = ? AND version = ?`);
  const values: parts.ValueRow[] = [];
  for (const [channel, version] of Object.entries(parts.versionsIn(row))) {
    const value = findValue.get(row.thread_id, row.ns, channel, String(version));
    if (value) values.push(value as parts.ValueRow);
  }
  return values;
}

/** In the order in which the graph applies them. */
function writesOf(db: Connection, row: parts.CheckpointRow): parts.WriteRow[] {
  const sql = `SELECT * FROM writes WHERE thread_id = ? AND ns = ? AND checkpoint_id = ?
    ORDER BY task_path, task_id, position`;
  return db.prepare(sql).all(row.thread_id, row.ns, row.checkpoint_id) as parts.WriteRow[];
}

function removeThread(db: Connection, thread: string): void {
  // A table's name can't be a parameter. Pasting it in is safe, because the list is our own.
  for (const table of ['threads', 'checkpoints', 'channel_values', 'writes']) {
    db.prepare(`DELETE FROM ${table} WHERE thread_id = ?`).run(thread);
  }
}

/** Removes threads that are due, oldest first, and returns how many. */
function removeBatch(db: Connection, cutoff: number, maxBytes: number, batchSize: number): number {
  const findOldest = db.prepare('SELECT * FROM threads ORDER BY touched_at LIMIT 2');
  let removed = 0;
  while (removed < batchSize) {
    const [oldest, newer] = findOldest.all() as parts.ThreadRow[];
    if (!oldest) break;
    const isTooOld = oldest.touched_at < cutoff;
    // The newest thread is never removed to make room: it may be the one that is running.
    const isInTheWay = newer !== undefined && bytesInUse(db) > maxBytes;
    if (!isTooOld && !isInTheWay) break;
    removeThread(db, oldest.thread_id);
    removed += 1;
  }
  return removed;
}

/** This falls as soon as rows are deleted. The size of the file doesn't. */
function bytesInUse(db: Connection): number {
  const pragma = (name: string): number => db.pragma(name, { simple: true }) as number;
  return (pragma('page_count') - pragma('freelist_count')) * pragma('page_size');
}
