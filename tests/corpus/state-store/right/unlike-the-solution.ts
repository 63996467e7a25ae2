// Leaves the journal mode alone; no STRICT, no rowids; silent triggers; one version write per step.
import Database from 'better-sqlite3';

type Json = null | boolean | number | string | Json[] | { [key: string]: Json };
type Outcome = 'appended' | 'duplicate';
interface Migration {
  from: number;
  sql: string;
}

const refusal = (code: string) =>
  Object.assign(new Error(code.toLowerCase().replace('_', ' ')), { code });

function equal(first: unknown, second: unknown): boolean {
  const todo: [unknown, unknown][] = [[first, second]];
  for (let pair = todo.pop(); pair; pair = todo.pop()) {
    const [a, b] = pair;
    if (a === b) continue;
    if (!a || !b || typeof a !== 'object' || typeof b !== 'object') return false;
    if (Array.isArray(a) !== Array.isArray(b)) return false;
    const left = Object.entries(a);
    const right = new Map(Object.entries(b));
    if (left.length !== right.size) return false;
    for (const [key, value] of left) {
      if (!right.has(key)) return false;
      todo.push([value, right.get(key)]);
    }
  }
  return true;
}

const ignoring = (name: string, verb: string, when = '') =>
  `create trigger history_${name} before ${verb} on events ${when} begin select raise(ignore); end`;

const SHOP: Migration[] = [
  [
    `create table events (payload text not null, event_id text not null primary key) without rowid`,
    ignoring('stays', 'delete'),
    ignoring('stands', 'update'),
    ignoring(
      'is_first',
      'insert',
      'when exists (select 1 from events e where e.event_id = new.event_id)',
    ),
    `create table stock (
       stock_tubs int not null check (typeof(stock_tubs) = 'integer' and stock_tubs > -1),
       sku text not null primary key) without rowid`,
  ].join(';\n'),
  'alter table stock add reorder_level integer not null default 0',
].map((sql, from) => ({ from, sql }));

export class StateStore {
  #db: Database.Database;
  #working = false;

  constructor(path: string, options?: { busyTimeoutMs?: number }) {
    const db = new Database(path, { timeout: options?.busyTimeoutMs ?? 1000 });
    try {
      db.exec('pragma synchronous = extra; pragma foreign_keys = true');
    } catch (error) {
      db.close();
      throw error;
    }
    this.#db = db;
  }

  close(): void {
    if (this.#db.open) this.#db.close();
  }

  immediate<T>(work: (db: Database.Database) => T): T {
    this.#refuseNesting();
    this.#db.prepare('begin immediate transaction').run();
    this.#working = true;
    try {
      const value = work(this.#db);
      if (value instanceof Promise) {
        value.catch(() => {});
        throw refusal('ASYNC_TRANSACTION');
      }
      this.#db.prepare('end transaction').run();
      return value;
    } finally {
      this.#working = false;
      if (this.#db.inTransaction) this.#db.prepare('rollback transaction').run();
    }
  }

  initialize(): void {
    this.migrate('shop', SHOP);
  }

  migrate(owner: string, migrations: readonly Migration[]): void {
    this.#refuseNesting();
    // Versions only rise, so an up-to-date file needs no lock.
    if (this.#version(owner) === migrations.length) return;
    this.immediate((db) => {
      const found = this.#version(owner);
      if (found > migrations.length) throw refusal('UNSUPPORTED_SCHEMA');
      for (const { from, sql } of migrations) {
        if (from < found) continue;
        db.exec(
          'create table if not exists schema_version (version integer not null, owner text not null primary key)',
        );
        db.exec(sql);
        const row = { owner, version: from + 1 };
        if (
          db.prepare('update schema_version set version = @version where owner = @owner').run(row)
            .changes === 0
        ) {
          db.prepare('insert into schema_version (owner, version) values (@owner, @version)').run(
            row,
          );
        }
      }
    });
  }

  appendEvent(eventId: string, payload: Json): Outcome {
    if (!this.#working || !this.#db.inTransaction) throw refusal('NO_TRANSACTION');
    const row = { eventId, text: JSON.stringify(payload, null, 1) };
    const { changes } = this.#db
      .prepare(
        `insert into events (event_id, payload)
      select @eventId, @text where not exists (select 1 from events where event_id = @eventId)`,
      )
      .run(row);
    if (changes === 1) return 'appended';
    const [stored] = this.#db
      .prepare('select payload from events where event_id = ?')
      .raw()
      .get(eventId) as [string];
    if (!equal(JSON.parse(stored), JSON.parse(row.text))) throw refusal('EVENT_CONFLICT');
    return 'duplicate';
  }

  recordStock(eventId: string, sku: string, tubs: number): Outcome {
    return this.immediate((db) => {
      if (this.appendEvent(eventId, { tubs, sku }) === 'duplicate') return 'duplicate';
      if (!Number.isSafeInteger(tubs) || tubs < 0) throw new RangeError(`not a count: ${tubs}`);
      // The contract lets a count replace the row of the product that it counts.
      db.prepare(
        `replace into stock (sku, stock_tubs, reorder_level)
        values (@sku, @tubs, ifnull((select reorder_level from stock where sku = @sku), 0))`,
      ).run({ sku, tubs: BigInt(tubs) });
      return 'appended';
    });
  }

  readStock(): { sku: string; tubs: number }[] {
    const rows = this.#db.prepare('select sku, stock_tubs from stock order by 1').raw().iterate();
    return Array.from(rows as Iterable<[string, number]>, ([sku, tubs]) => ({ sku, tubs }));
  }

  #refuseNesting(): void {
    if (this.#working) throw refusal('NESTED_TRANSACTION');
  }

  #version(owner: string): number {
    if (
      !this.#db
        .prepare("select 1 from sqlite_schema where type = 'table' and name = 'schema_version'")
        .get()
    )
      return 0;
    return this.#db
      .prepare('select ifnull(max(version), 0) from schema_version where owner = ?')
      .pluck()
      .get(owner) as number;
  }
}
