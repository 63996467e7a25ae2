// Style: its own tables hang from `threads` by ON DELETE CASCADE, and it asks the file which of
// them do. Statements are kept, reads use the driver's deferred transaction, a thread's time is
// rewritten only twice a minute, and unchanged values are serialized only once they prove needed.
import { randomBytes } from 'node:crypto';
import { statSync } from 'node:fs';
import { setTimeout as pause } from 'node:timers/promises';
import { BaseCheckpointSaver } from '@langchain/langgraph';
import {
  TASKS,
  WRITES_IDX_MAP,
  compareWritesSortKeys,
  maxChannelVersion,
} from '@langchain/langgraph-checkpoint';

const OWNED = 'thread_id TEXT NOT NULL REFERENCES threads (thread_id) ON DELETE CASCADE';
const SCHEMA = `
  CREATE TABLE threads (
    thread_id TEXT PRIMARY KEY, touched_at INTEGER NOT NULL
  ) STRICT, WITHOUT ROWID;
  CREATE TABLE checkpoints (
    ${OWNED}, ns TEXT NOT NULL, checkpoint_id TEXT NOT NULL, parent_id TEXT,
    body TEXT NOT NULL CHECK (json_valid(body)), type TEXT NOT NULL, bytes BLOB NOT NULL,
    PRIMARY KEY (thread_id, ns, checkpoint_id)
  ) STRICT;
  CREATE TABLE channel_values (
    ${OWNED}, ns TEXT NOT NULL, channel TEXT NOT NULL, version TEXT NOT NULL,
    type TEXT NOT NULL, bytes BLOB NOT NULL,
    PRIMARY KEY (thread_id, ns, version, channel)
  ) STRICT;
  CREATE TABLE writes (
    ${OWNED}, ns TEXT NOT NULL, checkpoint_id TEXT NOT NULL,
    task_id TEXT NOT NULL, position INTEGER NOT NULL, task_path TEXT NOT NULL,
    channel TEXT NOT NULL, type TEXT NOT NULL, bytes BLOB NOT NULL,
    PRIMARY KEY (thread_id, ns, checkpoint_id, task_id, position)
  ) STRICT;`;

const TOUCH_EVERY_MS = 30_000;
const PAGE_ROWS = 16;

const sortKey = (write) => [write.task_path, write.task_id, write.position];
const equalities = (columns) => Object.keys(columns).map((name) => `${name} = @${name}`);

/** The four tables. Rows and keys are objects whose fields are named after the columns. */
class Tables {
  #db;
  #statements = new Map();
  #loose;

  constructor(db) {
    this.#db = db;
    // A file that another saver made may have no foreign keys.
    this.#loose = ['checkpoints', 'channel_values', 'writes'].filter(
      (table) =>
        !db.pragma(`foreign_key_list(${table})`).some((key) => key.on_delete === 'CASCADE'),
    );
  }

  sql(text) {
    if (!this.#statements.has(text)) this.#statements.set(text, this.#db.prepare(text));
    return this.#statements.get(text);
  }

  select(table, key, tail = '') {
    return this.sql(`SELECT * FROM ${table} WHERE ${equalities(key).join(' AND ')} ${tail}`).all(
      key,
    );
  }

  insert(table, row, overwrite) {
    const names = Object.keys(row);
    const action = overwrite ? `UPDATE SET ${equalities(row).join(', ')}` : 'NOTHING';
    const values = names.map((name) => `@${name}`);
    this.sql(`INSERT INTO ${table} (${names}) VALUES (${values}) ON CONFLICT DO ${action}`).run(
      row,
    );
  }

  /** An upsert, since REPLACE would cascade. It goes first: the other rows refer to this one. */
  touch(threadId) {
    this.sql(
      `INSERT INTO threads (thread_id, touched_at) VALUES (?, ?)
       ON CONFLICT DO UPDATE SET touched_at = excluded.touched_at
       WHERE abs(excluded.touched_at - touched_at) > ${TOUCH_EVERY_MS}`,
    ).run(threadId, Date.now());
  }

  drop(threadId) {
    for (const table of [...this.#loose, 'threads']) {
      this.sql(`DELETE FROM ${table} WHERE thread_id = ?`).run(threadId);
    }
  }

  writesOf(key) {
    return this.select('writes', key).toSorted((a, b) =>
      compareWritesSortKeys(sortKey(a), sortKey(b)),
    );
  }

  /** One checkpoint's rows, all from the same moment. */
  snapshot({ checkpoint_id, ...scope }) {
    const read = this.#db.transaction(() => {
      const key = checkpoint_id ? { ...scope, checkpoint_id } : scope;
      const [head] = this.select('checkpoints', key, 'ORDER BY checkpoint_id DESC LIMIT 1');
      if (!head) return undefined;
      const body = JSON.parse(head.body);
      const legacy = body.v < 4 && head.parent_id !== null;
      return {
        head,
        body,
        values: Object.entries(body.channel_versions).flatMap(([channel, version]) =>
          this.select('channel_values', { ...scope, channel, version: String(version) }),
        ),
        writes: this.writesOf({ ...scope, checkpoint_id: head.checkpoint_id }),
        sends: legacy && this.writesOf({ ...scope, checkpoint_id: head.parent_id, channel: TASKS }),
      };
    });
    return read.deferred();
  }

  bytesInUse() {
    const ask = (name) => this.#db.pragma(name, { simple: true });
    return (ask('page_count') - ask('freelist_count')) * ask('page_size');
  }

  /** Returns the size on disk afterwards. */
  compact(vacuum) {
    if (vacuum) this.#db.exec('VACUUM');
    this.#db.pragma('wal_checkpoint(TRUNCATE)');
    const [file, wal] = ['', '-wal'].map(
      (suffix) => statSync(this.#db.name + suffix, { throwIfNoEntry: false })?.size ?? 0,
    );
    return file + wal;
  }
}

function keyOf({ configurable = {} }, ...required) {
  for (const name of required) {
    if (configurable[name] === undefined) throw new Error(`The config has no ${name}`);
  }
  const { thread_id, checkpoint_ns, checkpoint_id } = configurable;
  return { thread_id, ns: checkpoint_ns ?? '', checkpoint_id };
}

const configOf = ({ thread_id, ns }, checkpoint_id) => ({
  configurable: { thread_id, checkpoint_ns: ns, checkpoint_id },
});

export class Checkpointer extends BaseCheckpointSaver {
  private readonly tables: Tables;
  private readonly locked;

  constructor(store) {
    super();
    store.migrate('checkpoints', [{ from: 0, sql: SCHEMA }]);
    this.tables = store.immediate((db) => new Tables(db));
    this.locked = (work) => store.immediate(() => work(this.tables));
  }

  getNextVersion(current = 0) {
    return Math.trunc(current) + 1 + randomBytes(6).readUIntBE(0, 6) / 2 ** 48;
  }

  private async encode(value) {
    const [type, bytes] = await this.serde.dumpsTyped(value);
    return { type, bytes: Buffer.from(bytes) };
  }

  private decode(row) {
    return this.serde.loadsTyped(row.type, new Uint8Array(row.bytes));
  }

  private decodeAll(rows, shape = (_row, value) => value) {
    return Promise.all(rows.map(async (row) => shape(row, await this.decode(row))));
  }

  async put(config, checkpoint, metadata, newVersions) {
    const { checkpoint_id: parentId, ...scope } = keyOf(config, 'thread_id');
    const head = {
      ...scope,
      checkpoint_id: checkpoint.id,
      parent_id: parentId ?? null,
      body: JSON.stringify({ ...checkpoint, channel_values: undefined }),
      ...(await this.encode(metadata)),
    };
    const attempt = async (versions, needsParent) => {
      const rows = [];
      for (const [channel, value] of Object.entries(checkpoint.channel_values)) {
        if (!Object.hasOwn(versions, channel)) continue;
        const version = String(versions[channel]);
        rows.push({ ...scope, channel, version, ...(await this.encode(value)) });
      }
      return this.locked((tables) => {
        const parentKey = { ...scope, checkpoint_id: parentId };
        if (needsParent && tables.select('checkpoints', parentKey).length === 0) return false;
        tables.touch(scope.thread_id);
        tables.insert('checkpoints', head, true);
        for (const row of rows) tables.insert('channel_values', row, false);
        return true;
      });
    };
    if (!(await attempt(newVersions, Boolean(parentId)))) {
      await attempt({ ...checkpoint.channel_versions, ...newVersions }, false);
    }
    return configOf(scope, checkpoint.id);
  }

  async putWrites(config, writes, taskId, taskPath) {
    const key = keyOf(config, 'thread_id', 'checkpoint_id');
    const task = { ...key, task_id: taskId, task_path: taskPath ?? '' };
    const rows = [];
    for (const [place, [channel, value]] of writes.entries()) {
      const position = Object.hasOwn(WRITES_IDX_MAP, channel) ? WRITES_IDX_MAP[channel] : place;
      rows.push({ ...task, position, channel, ...(await this.encode(value)) });
    }
    this.locked((tables) => {
      tables.touch(key.thread_id);
      for (const row of rows) tables.insert('writes', row, row.position < 0);
    });
  }

  async getTuple(config) {
    const key = keyOf(config);
    const found = key.thread_id === undefined ? undefined : this.tables.snapshot(key);
    if (!found) return undefined;
    const { head, body } = found;
    const values = await this.decodeAll(found.values, (row, value) => [row.channel, value]);
    const checkpoint = { ...body, channel_values: Object.fromEntries(values) };
    if (found.sends) {
      const versions = Object.values(body.channel_versions);
      checkpoint.channel_values[TASKS] = await this.decodeAll(found.sends);
      checkpoint.channel_versions[TASKS] = versions.length > 0 ? maxChannelVersion(...versions) : 1;
    }
    return {
      config: configOf(head, head.checkpoint_id),
      parentConfig: head.parent_id === null ? undefined : configOf(head, head.parent_id),
      checkpoint,
      metadata: await this.decode(head),
      pendingWrites: await this.decodeAll(found.writes, (row, value) => [
        row.task_id,
        row.channel,
        value,
      ]),
    };
  }

  /** The matching keys, a page at a time, with no statement left open between pages. */
  private *keys(config, before) {
    const { thread_id, checkpoint_ns: ns, checkpoint_id } = config.configurable ?? {};
    const wanted = Object.fromEntries(
      Object.entries({ thread_id, ns, checkpoint_id }).filter(([, value]) => value !== undefined),
    );
    const below = '(checkpoint_id, thread_id, ns) < (@lastId, @lastThread, @lastNs)';
    let cursor = before && { lastId: before, lastThread: '', lastNs: '' };
    for (;;) {
      const where = [...equalities(wanted), cursor ? below : 'TRUE'].join(' AND ');
      const page = this.tables
        .sql(
          `SELECT thread_id, ns, checkpoint_id FROM checkpoints WHERE ${where}
           ORDER BY checkpoint_id DESC, thread_id DESC, ns DESC LIMIT ${PAGE_ROWS}`,
        )
        .all({ ...wanted, ...cursor });
      yield* page;
      if (page.length < PAGE_ROWS) return;
      const last = page.at(-1);
      cursor = { lastId: last.checkpoint_id, lastThread: last.thread_id, lastNs: last.ns };
    }
  }

  async *list(config, options) {
    const filter = Object.entries(options?.filter ?? {});
    let room = options?.limit ?? Infinity;
    for (const key of this.keys(config, options?.before?.configurable?.checkpoint_id)) {
      if (room <= 0) return;
      const tuple = await this.getTuple(configOf(key, key.checkpoint_id));
      if (tuple && filter.every(([name, value]) => tuple.metadata[name] === value)) {
        room -= 1;
        yield tuple;
      }
    }
  }

  async deleteThread(threadId) {
    this.locked((tables) => tables.drop(threadId));
  }

  async sweep({ maxAgeMs = Infinity, maxBytes = Infinity, batchSize = 3, vacuum }) {
    const size = Math.max(1, Math.floor(batchSize));
    const cutoff = Date.now() - maxAgeMs;
    let threads = 0;
    for (;;) {
      const removed = this.locked((tables) => {
        // The extra row shows whether the last of the batch is the newest thread.
        const queue = tables.sql('SELECT * FROM threads ORDER BY touched_at LIMIT ?').all(size + 1);
        let count = 0;
        for (const thread of queue.slice(0, size)) {
          const expired = thread.touched_at < cutoff;
          if (!expired && (thread === queue.at(-1) || tables.bytesInUse() <= maxBytes)) break;
          tables.drop(thread.thread_id);
          count += 1;
        }
        return count;
      });
      threads += removed;
      if (removed < size) return { threads, bytes: this.tables.compact(vacuum) };
      await pause(1);
    }
  }
}
