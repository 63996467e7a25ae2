// Style: versions are strings, and a tuple is read by one statement on the kept connection, with no
// transaction. SQLite decides which values a put stores, and a sweep goes by age first, then size.
import { randomInt } from 'node:crypto';
import { stat } from 'node:fs/promises';
import {
  BaseCheckpointSaver,
  TASKS,
  WRITES_IDX_MAP,
  getCheckpointId,
  maxChannelVersion,
} from '@langchain/langgraph-checkpoint';

const PAYLOAD = 'type TEXT NOT NULL, bytes BLOB NOT NULL';
const SCOPE = 'thread_id TEXT NOT NULL, ns TEXT NOT NULL';
const SCHEMA = `
  CREATE TABLE threads (thread_id TEXT PRIMARY KEY, touched_at INTEGER NOT NULL) STRICT;
  CREATE INDEX threads_by_age ON threads (touched_at);
  CREATE TABLE checkpoints (${SCOPE}, checkpoint_id TEXT NOT NULL, parent_id TEXT,
    body TEXT NOT NULL, ${PAYLOAD}, PRIMARY KEY (thread_id, ns, checkpoint_id)) STRICT;
  CREATE TABLE channel_values (${SCOPE}, channel TEXT NOT NULL, version TEXT NOT NULL,
    ${PAYLOAD}, PRIMARY KEY (thread_id, ns, version, channel)) STRICT;
  CREATE TABLE writes (${SCOPE}, checkpoint_id TEXT NOT NULL, task_id TEXT NOT NULL,
    position INTEGER NOT NULL, task_path TEXT NOT NULL, channel TEXT NOT NULL, ${PAYLOAD},
    PRIMARY KEY (thread_id, ns, checkpoint_id, task_id, position)) STRICT;`;

// A numeric version is matched by its JSON text, since SQLite would round it in a cast.
const READ = `
  WITH head AS MATERIALIZED (
    SELECT * FROM checkpoints
    WHERE thread_id = :thread AND ns = :ns AND checkpoint_id = coalesce(:id,
      (SELECT max(checkpoint_id) FROM checkpoints WHERE thread_id = :thread AND ns = :ns)))
  SELECT 'head' AS part, checkpoint_id AS name, parent_id AS owner, body, type, bytes,
    '' AS path, 0 AS position FROM head
  UNION ALL
  SELECT 'value', v.channel, NULL, NULL, v.type, v.bytes, '', 0
  FROM head CROSS JOIN json_each(head.body, '$.channel_versions') AS j CROSS JOIN channel_values v
  WHERE v.thread_id = :thread AND v.ns = :ns AND v.channel = j.key
    AND v.version = iif(j.type = 'text', j.atom, head.body -> j.fullkey)
  UNION ALL
  SELECT 'write', w.channel, w.task_id, NULL, w.type, w.bytes, w.task_path, w.position
  FROM head JOIN writes w USING (thread_id, ns, checkpoint_id)
  UNION ALL
  SELECT 'send', w.channel, w.task_id, NULL, w.type, w.bytes, w.task_path, w.position
  FROM head JOIN writes w
    ON w.thread_id = :thread AND w.ns = :ns AND w.checkpoint_id = head.parent_id
  WHERE head.body ->> 'v' < 4 AND w.channel = '${TASKS}'
  ORDER BY path, owner, position`;

const INDEX = `
  SELECT thread_id AS thread, ns, checkpoint_id AS id, type, bytes FROM checkpoints
  WHERE (:thread IS NULL OR thread_id = :thread) AND (:ns IS NULL OR ns = :ns)
    AND (:id IS NULL OR checkpoint_id = :id) AND (:before IS NULL OR checkpoint_id < :before)
  ORDER BY checkpoint_id DESC`;

const TOUCH = 'REPLACE INTO threads (thread_id, touched_at) VALUES (:thread, :now)';

const ADD_VALUE = `
  INSERT OR IGNORE INTO channel_values (thread_id, ns, channel, version, type, bytes)
  SELECT :thread, :ns, :channel, :version, :type, :bytes
  WHERE :changed OR (:parent IS NOT NULL AND NOT EXISTS (
    SELECT 1 FROM checkpoints WHERE thread_id = :thread AND ns = :ns AND checkpoint_id = :parent))`;

const ADD_CHECKPOINT = `
  REPLACE INTO checkpoints (thread_id, ns, checkpoint_id, parent_id, body, type, bytes)
  VALUES (:thread, :ns, :id, :parent, :body, :type, :bytes)`;

const ADD_WRITE = `
  INSERT INTO writes
    (thread_id, ns, checkpoint_id, task_id, position, task_path, channel, type, bytes)
  VALUES (:thread, :ns, :id, :task, :position, :path, :channel, :type, :bytes)
  ON CONFLICT DO UPDATE SET task_path = :path, channel = :channel, type = :type, bytes = :bytes
  WHERE position < 0`;

const TAKE_EXPIRED = `
  DELETE FROM threads WHERE thread_id IN (
    SELECT thread_id FROM threads WHERE touched_at < ? ORDER BY touched_at LIMIT ?)
  RETURNING thread_id`;

const FIND_SURPLUS = `
  SELECT thread_id FROM threads
  WHERE (SELECT count(*) FROM threads) > 1
    AND (SELECT (page_count - freelist_count) * page_size
         FROM pragma_page_count, pragma_freelist_count, pragma_page_size) > ?
  ORDER BY touched_at LIMIT 1`;

const SPECIAL = new Map(Object.entries(WRITES_IDX_MAP));
const digits = (number, width) => String(number).padStart(width, '0');

const keyOf = (config) => ({
  thread: config.configurable?.thread_id ?? null,
  ns: config.configurable?.checkpoint_ns ?? '',
  id: getCheckpointId(config) || null,
});

const configOf = ({ thread, ns }, id) => ({
  configurable: { thread_id: thread, checkpoint_ns: ns, checkpoint_id: id },
});

function erase(db, threads) {
  for (const table of ['threads', 'checkpoints', 'channel_values', 'writes']) {
    const sql = `DELETE FROM ${table} WHERE thread_id IN (SELECT value FROM json_each(?))`;
    db.prepare(sql).run(JSON.stringify(threads));
  }
  return threads.length;
}

async function sizeOf(path) {
  try {
    return (await stat(path)).size;
  } catch (error) {
    if (error.code === 'ENOENT') return 0;
    throw error;
  }
}

export class Checkpointer extends BaseCheckpointSaver<string | number> {
  #store;
  #db;

  constructor(store) {
    super();
    store.migrate('checkpoints', [{ from: 0, sql: SCHEMA }]);
    this.#store = store;
    this.#db = store.immediate((db) => db);
  }

  getNextVersion(current) {
    const step = Math.floor(Number.parseFloat(current ?? 0)) + 1;
    const salt = digits(randomInt(1e14), 14) + digits(randomInt(1e14), 14);
    // A thread that another saver began with numbers goes on with them, so that they compare.
    return typeof current === 'number' ? Number(`${step}.${salt}`) : `${digits(step, 32)}.${salt}`;
  }

  async #dump(value) {
    const [type, bytes] = await this.serde.dumpsTyped(value);
    return { type, bytes };
  }

  #load = ({ type, bytes }) => this.serde.loadsTyped(type, Uint8Array.from(bytes));

  async put(config, checkpoint, metadata, newVersions) {
    const { thread, ns, id: parent } = keyOf(config);
    if (thread === null) throw new TypeError('thread_id is required');
    const { channel_values: values, ...rest } = checkpoint;
    const body = JSON.stringify(rest);
    const [head, ...candidates] = await Promise.all([
      this.#dump(metadata),
      ...Object.entries({ ...checkpoint.channel_versions, ...newVersions })
        .filter(([channel]) => Object.hasOwn(values, channel))
        .map(async ([channel, version]) => ({
          channel,
          version: String(version),
          changed: Number(Object.hasOwn(newVersions, channel)),
          ...(await this.#dump(values[channel])),
        })),
    ]);
    this.#store.immediate((db) => {
      const addValue = db.prepare(ADD_VALUE);
      for (const value of candidates) addValue.run({ thread, ns, parent, ...value });
      db.prepare(ADD_CHECKPOINT).run({ thread, ns, id: checkpoint.id, parent, body, ...head });
      db.prepare(TOUCH).run({ thread, now: Date.now() });
    });
    return configOf({ thread, ns }, checkpoint.id);
  }

  async putWrites(config, writes, task, path = '') {
    const key = keyOf(config);
    if (key.thread === null || key.id === null) {
      throw new TypeError('thread_id and checkpoint_id are required');
    }
    if (writes.length === 0) return;
    const rows = await Promise.all(
      writes.map(async ([channel, value], place) => ({
        channel,
        position: SPECIAL.get(channel) ?? place,
        ...(await this.#dump(value)),
      })),
    );
    this.#store.immediate((db) => {
      const addWrite = db.prepare(ADD_WRITE);
      for (const row of rows) addWrite.run({ ...key, task, path, ...row });
      db.prepare(TOUCH).run({ thread: key.thread, now: Date.now() });
    });
  }

  async getTuple(config) {
    const key = keyOf(config);
    const parts = { head: [], value: [], write: [], send: [] };
    for (const row of this.#db.prepare(READ).all(key)) {
      parts[row.part].push({ ...row, value: await this.#load(row) });
    }
    const [head] = parts.head;
    if (!head) return undefined;
    const checkpoint = {
      ...JSON.parse(head.body),
      channel_values: Object.fromEntries(parts.value.map(({ name, value }) => [name, value])),
    };
    if (checkpoint.v < 4 && head.owner !== null) {
      const versions = Object.values(checkpoint.channel_versions);
      checkpoint.channel_values[TASKS] = parts.send.map(({ value }) => value);
      checkpoint.channel_versions[TASKS] = versions.length
        ? maxChannelVersion(...versions)
        : this.getNextVersion(undefined);
    }
    return {
      config: configOf(key, head.name),
      checkpoint,
      metadata: head.value,
      pendingWrites: parts.write.map(({ owner, name, value }) => [owner, name, value]),
      ...(head.owner !== null && { parentConfig: configOf(key, head.owner) }),
    };
  }

  async *list(config, { before, filter = {}, limit = Infinity } = {}) {
    const entries = this.#db.prepare(INDEX).all({
      ...keyOf(config),
      ns: config.configurable?.checkpoint_ns ?? null,
      before: before?.configurable?.checkpoint_id ?? null,
    });
    let left = limit;
    for (const entry of entries) {
      if (left <= 0) return;
      const metadata = await this.#load(entry);
      if (Object.entries(filter).some(([name, value]) => metadata[name] !== value)) continue;
      const tuple = await this.getTuple(configOf(entry, entry.id));
      if (!tuple) continue;
      left -= 1;
      yield tuple;
    }
  }

  async deleteThread(thread) {
    this.#store.immediate((db) => erase(db, [thread]));
  }

  async #drain(batch) {
    let total = 0;
    for (let count; (count = this.#store.immediate(batch)) > 0; total += count) {
      await new Promise((resolve) => setImmediate(resolve));
    }
    return total;
  }

  async sweep({ maxAgeMs, maxBytes, batchSize = 500, vacuum = false }) {
    const most = Math.max(1, Math.floor(batchSize));
    let threads = 0;
    if (maxAgeMs !== undefined) {
      threads += await this.#drain((db) =>
        erase(
          db,
          db
            .prepare(TAKE_EXPIRED)
            .pluck()
            .all(Date.now() - maxAgeMs, most),
        ),
      );
    }
    if (maxBytes !== undefined) {
      threads += await this.#drain((db) => {
        let count = 0;
        while (count < most) {
          const surplus = db.prepare(FIND_SURPLUS).pluck().all(maxBytes);
          if (surplus.length === 0) break;
          count += erase(db, surplus);
        }
        return count;
      });
    }
    if (vacuum) this.#db.prepare('VACUUM').run();
    this.#db.prepare('PRAGMA wal_checkpoint(TRUNCATE)').get();
    const { name } = this.#db;
    return { threads, bytes: (await sizeOf(name)) + (await sizeOf(`${name}-wal`)) };
  }
}
