// Text versions, upserts, reads without the write lock, a paged list, one thread to a transaction.
import { randomBytes } from 'node:crypto';
import { existsSync, statSync } from 'node:fs';
import {
  BaseCheckpointSaver,
  TASKS,
  WRITES_IDX_MAP,
  maxChannelVersion,
} from '@langchain/langgraph-checkpoint';
import type {
  ChannelVersions,
  Checkpoint,
  CheckpointListOptions,
  CheckpointMetadata,
  CheckpointTuple,
  PendingWrite,
} from '@langchain/langgraph-checkpoint';
import type Database from 'better-sqlite3';

type Db = Database.Database;
type Config = CheckpointTuple['config'];
type Row = Record<string, unknown>;
interface Host {
  migrate(owner: string, steps: readonly { from: number; sql: string }[]): void;
  immediate<T>(work: (db: Db) => T): T;
}
export interface Retention {
  maxAgeMs?: number;
  maxBytes?: number;
  batchSize?: number;
  vacuum?: boolean;
}

const SCHEMA = `
create table threads (thread_id text primary key, touched_at integer not null) strict;
create table checkpoints (thread_id text not null, ns text not null, checkpoint_id text not null, parent_id text,
  body text not null, type text not null, bytes blob not null, primary key (thread_id, ns, checkpoint_id)) strict;
create table channel_values (thread_id text not null, ns text not null, channel text not null, version text not null,
  type text not null, bytes blob not null, primary key (thread_id, ns, version, channel)) strict;
create table writes (thread_id text not null, ns text not null, checkpoint_id text not null, task_id text not null,
  position integer not null, task_path text not null, channel text not null, type text not null, bytes blob not null,
  primary key (thread_id, ns, checkpoint_id, task_id, position)) strict;`;
const AT = 'thread_id = @t and ns = @n and checkpoint_id = @c';
const PAGE = 40;

const address = (thread_id: string, checkpoint_ns: string, checkpoint_id: string): Config => ({
  configurable: { thread_id, checkpoint_ns, checkpoint_id },
});

function keyOf({ configurable: given }: Config) {
  if ((given?.thread_id ?? null) === null) throw new Error('A thread_id is needed.');
  return {
    t: `${given.thread_id}`,
    n: (given.checkpoint_ns ?? '') as string,
    c: (given.checkpoint_id || null) as string | null,
  };
}

export class Checkpointer extends BaseCheckpointSaver<string> {
  #host: Host;
  #db: Db;

  constructor(host: Host) {
    super();
    host.migrate('checkpoints', [{ from: 0, sql: SCHEMA }]);
    this.#host = host;
    this.#db = host.immediate((db) => db);
  }

  override getNextVersion(current: string | undefined): string {
    const count = current === undefined ? 0 : Number.parseInt(String(current), 10);
    return `${String(count + 1).padStart(16, '0')}.${randomBytes(12).toString('hex')}`;
  }

  async put(
    config: Config,
    checkpoint: Checkpoint,
    metadata: CheckpointMetadata,
    newVersions: ChannelVersions,
  ): Promise<Config> {
    const key = keyOf(config);
    const { id } = checkpoint;
    const body = JSON.stringify({ ...checkpoint, channel_values: {} }, null, 1);
    const held = { ...checkpoint.channel_values };
    const fresh = { ...newVersions };
    const every = { ...checkpoint.channel_versions, ...newVersions };
    const [meta, packed] = await Promise.all([
      this.#dump(metadata),
      Promise.all(
        Object.keys(every)
          .filter((name) => Object.hasOwn(held, name))
          .map(async (channel) => ({
            channel,
            version: String(every[channel]),
            ...(await this.#dump(held[channel])),
          })),
      ),
    ]);
    this.#change(key.t, () => {
      const orphan =
        key.c !== null && !this.#rows(`select 1 from checkpoints where ${AT}`, key).length;
      for (const value of packed) {
        if (!orphan && !Object.hasOwn(fresh, value.channel)) continue;
        this.#run(
          `insert into channel_values (thread_id, ns, channel, version, type, bytes)
          values (@t, @n, @channel, @version, @type, @bytes) on conflict do nothing`,
          { ...key, ...value },
        );
      }
      this.#run(
        `insert into checkpoints (thread_id, ns, checkpoint_id, parent_id, body, type, bytes)
        values (@t, @n, @id, @c, @body, @type, @bytes)
        on conflict do update set parent_id = @c, body = @body, type = @type, bytes = @bytes`,
        { ...key, id, body, ...meta },
      );
    });
    return address(key.t, key.n, id);
  }

  async putWrites(
    config: Config,
    writes: PendingWrite[],
    task: string,
    path?: string,
  ): Promise<void> {
    const key = keyOf(config);
    if (key.c === null) throw new Error('A checkpoint_id is needed.');
    if (writes.length === 0) return;
    const rows = await Promise.all(
      writes.map(async ([channel, value], place) => ({
        ...key,
        task,
        path: path ?? '',
        channel,
        position: Object.hasOwn(WRITES_IDX_MAP, channel) ? WRITES_IDX_MAP[channel] : place,
        ...(await this.#dump(value)),
      })),
    );
    this.#change(key.t, () =>
      rows.forEach((row) =>
        this.#run(
          `insert into writes (thread_id, ns, checkpoint_id, task_id, position, task_path, channel, type, bytes)
       values (@t, @n, @c, @task, @position, @path, @channel, @type, @bytes)
       on conflict do update set task_path = @path, channel = @channel, type = @type, bytes = @bytes where position < 0`,
          row,
        ),
      ),
    );
  }

  async getTuple(config: Config): Promise<CheckpointTuple | undefined> {
    if ((config.configurable?.thread_id ?? null) === null) return undefined;
    const key = keyOf(config);
    const raw = this.#db
      .transaction(() => {
        const [head] = this.#rows(
          key.c === null
            ? 'select * from checkpoints where thread_id = @t and ns = @n order by checkpoint_id desc limit 1'
            : `select * from checkpoints where ${AT}`,
          key,
        );
        if (!head) return undefined;
        const body = JSON.parse(head.body) as Checkpoint;
        const writesOf = (c: string) =>
          this.#rows(
            `select task_id, channel, type, bytes from writes where ${AT} order by task_path, task_id, position`,
            { ...key, c },
          );
        const values = this.#rows(
          `select v.channel, v.type, v.bytes from json_each(@pairs) p cross join channel_values v
        where v.thread_id = @t and v.ns = @n and v.channel = p.value ->> 0 and v.version = p.value ->> 1`,
          {
            ...key,
            pairs: JSON.stringify(
              Object.entries(body.channel_versions).map(([name, at]) => [name, String(at)]),
            ),
          },
        );
        const legacy =
          body.v < 4 && head.parent_id !== null
            ? writesOf(head.parent_id).filter((w) => w.channel === TASKS)
            : null;
        return { head, body, values, legacy, writes: writesOf(head.checkpoint_id) };
      })
      .deferred();
    if (!raw) return undefined;
    const { head, body, values, legacy, writes } = raw;
    body.channel_values = Object.fromEntries(
      await Promise.all(values.map(async (v) => [v.channel, await this.#load(v)])),
    );
    if (legacy) {
      const known = Object.values(body.channel_versions);
      body.channel_values[TASKS] = await Promise.all(legacy.map((w) => this.#load(w)));
      body.channel_versions[TASKS] = known.length
        ? maxChannelVersion(...known)
        : this.getNextVersion(undefined);
    }
    return {
      checkpoint: body,
      config: address(key.t, key.n, head.checkpoint_id),
      metadata: await this.#load(head),
      pendingWrites: await Promise.all(
        writes.map(async (w): Promise<[string, string, unknown]> => [
          w.task_id,
          w.channel,
          await this.#load(w),
        ]),
      ),
      ...(head.parent_id === null ? {} : { parentConfig: address(key.t, key.n, head.parent_id) }),
    };
  }

  async *list(
    config: Config,
    options: CheckpointListOptions = {},
  ): AsyncGenerator<CheckpointTuple> {
    const tests = Object.entries(options.filter ?? {}).filter(([, value]) => value !== undefined);
    const scope = {
      t: config.configurable?.thread_id?.toString() ?? null,
      n: config.configurable?.checkpoint_ns ?? null,
      before: options.before?.configurable?.checkpoint_id ?? null,
    };
    let room = options.limit ?? Infinity;
    let last: Row = { lc: null, lt: null, ln: null };
    while (room > 0) {
      const page = this.#rows(
        `select checkpoint_id lc, thread_id lt, ns ln from checkpoints
        where (@t is null or thread_id = @t) and (@n is null or ns = @n) and (@before is null or checkpoint_id < @before)
          and (@lc is null or (checkpoint_id, thread_id, ns) < (@lc, @lt, @ln))
        order by 1 desc, 2 desc, 3 desc limit ${PAGE}`,
        { ...scope, ...last },
      );
      for (last of page) {
        const tuple = await this.getTuple(address(last.lt, last.ln, last.lc));
        if (
          !tuple ||
          tests.some(
            ([name, value]) =>
              JSON.stringify((tuple.metadata as Row)?.[name]) !== JSON.stringify(value),
          )
        )
          continue;
        yield tuple;
        if (--room <= 0) return;
      }
      if (page.length < PAGE) return;
    }
  }

  async deleteThread(thread: string): Promise<void> {
    this.#host.immediate(() => this.#erase(`${thread}`));
  }

  async sweep({
    maxAgeMs,
    maxBytes,
    vacuum,
  }: Retention): Promise<{ threads: number; bytes: number }> {
    const db = this.#db;
    const number = (pragma: string) => Number(db.pragma(pragma, { simple: true }));
    const removeOne = () => {
      const [oldest, another] = this.#rows(
        'select thread_id, touched_at from threads order by touched_at limit 2',
        {},
      );
      if (!oldest) return false;
      const due =
        (maxAgeMs !== undefined && Date.now() - oldest.touched_at > maxAgeMs) ||
        (maxBytes !== undefined &&
          another !== undefined &&
          (number('page_count') - number('freelist_count')) * number('page_size') > maxBytes);
      if (due) this.#erase(oldest.thread_id);
      return due;
    };
    let threads = 0;
    // One thread is within every batchSize.
    while (this.#host.immediate(removeOne)) {
      threads++;
      await new Promise((next) => (threads % 20 ? setImmediate(next) : setTimeout(next, 25)));
    }
    if (vacuum) db.exec('vacuum');
    db.pragma('wal_checkpoint(truncate)');
    const bytes = [db.name, `${db.name}-wal`]
      .filter((path) => existsSync(path))
      .reduce((sum, path) => sum + statSync(path).size, 0);
    return { threads, bytes };
  }

  #change(t: string, work: () => void): void {
    this.#host.immediate(() => {
      this.#run(
        'insert into threads (thread_id, touched_at) values (@t, @now) on conflict do update set touched_at = @now',
        { t, now: Date.now() },
      );
      work();
    });
  }

  #erase(t: string): void {
    for (const table of ['writes', 'channel_values', 'checkpoints', 'threads'])
      this.#run(`delete from ${table} where thread_id = @t`, { t });
  }

  #run(sql: string, values: Row): void {
    this.#db.prepare(sql).run(values);
  }

  #rows(sql: string, values: Row): Row[] {
    return this.#db.prepare(sql).all(values) as Row[];
  }

  async #dump(value: unknown) {
    const [type, bytes] = await this.serde.dumpsTyped(value);
    return { type, bytes: Buffer.from(bytes) };
  }

  #load(row: Row) {
    return this.serde.loadsTyped(row.type, Uint8Array.from(row.bytes));
  }
}
