// Style: lower-case SQL with comments. The stock's checks are triggers, tampering with an event is silently
// skipped with raise(ignore), and the journal mode is left alone.
import { types } from 'node:util';
import Database from 'better-sqlite3';

type Json = null | boolean | number | string | Json[] | { [key: string]: Json };
type Outcome = 'appended' | 'duplicate';
interface StockRow {
  sku: string;
  tubs: number;
}
interface Migration {
  from: number;
  sql: string;
}

const stockChecks = (action: 'insert' | 'update') => `
  create trigger shelf_checks_${action} after ${action} on stock begin
    select raise(abort, 'a product needs a sku') where typeof(new.sku) <> 'text';
    select raise(abort, 'tubs are counted whole') where typeof(new.stock_tubs) <> 'integer'; -- null as well
    select raise(abort, 'a shelf cannot owe tubs') where new.stock_tubs < 0;
  end;`;

const shop: readonly Migration[] = [
  {
    from: 0,
    sql: `
      -- what is on the shelf now
      create table stock (stock_tubs integer, sku text unique);
      ${stockChecks('insert')}
      ${stockChecks('update')}

      -- how it got there; nothing below can update, delete or replace a row
      create table events (payload text not null, event_id text not null unique);
      create trigger diary_skips_update before update on events begin select raise(ignore); end;
      create trigger diary_skips_delete before delete on events begin select raise(ignore); end;
      create trigger diary_skips_repeat before insert on events begin
        select raise(ignore) from events where event_id = new.event_id;
      end;`,
  },
  {
    from: 1,
    sql: '/* when to order more */ alter table stock add reorder_level integer not null default 0',
  },
];

class StoreRefusal extends Error {
  readonly code: string;

  constructor(code: string) {
    super();
    this.code = code;
  }
}

/** Tags numbers and strings apart, and rebuilds each object with its keys in one fixed order. */
function normalise(_key: string, value: unknown): unknown {
  if (typeof value === 'number' || typeof value === 'string') return `${typeof value}:${value}`;
  if (value === null || typeof value !== 'object' || Array.isArray(value)) return value;
  const entries = Object.entries(value);
  entries.sort(([a], [b]) => (a > b ? 1 : -1));
  return Object.fromEntries(entries);
}

const comparable = (text: string) => JSON.stringify(JSON.parse(text), normalise);

class Shelf {
  private readonly db: Database.Database;
  private lent: Database.Database | null = null;

  constructor(path: string, options?: { busyTimeoutMs?: number }) {
    const ms = Math.ceil(options?.busyTimeoutMs ?? 1000) || 0;
    this.db = new Database(path, { timeout: Math.max(0, Math.min(ms, 2147483647)) });
    try {
      this.db.exec(`
        pragma main.synchronous = extra; -- the driver's default is weaker on a wal file
        pragma foreign_keys = yes;
      `);
    } catch (error) {
      this.db.close();
      throw error;
    }
  }

  initialize(): void {
    this.migrate('shop', shop);
  }

  migrate(owner: string, migrations: readonly Migration[]): void {
    this.immediate((db) => {
      db.exec(
        'create table if not exists schema_version (version integer not null, owner text not null unique)',
      );
      const at = db
        .prepare(
          '/* no row is version 0 */ select ifnull((select version from schema_version where owner = $owner), 0)',
        )
        .pluck()
        .get({ owner }) as number;
      if (at > migrations.length) throw new StoreRefusal('UNSUPPORTED_SCHEMA');
      if (at === migrations.length) return;
      for (const step of migrations) if (step.from >= at) db.exec(step.sql);
      db.prepare(
        `-- the steps and their version commit together
        insert into schema_version (owner, version) values ($owner, $to)
        on conflict (owner) do update set version = $to`,
      ).run({ owner, to: migrations.length });
    });
  }

  immediate<T>(work: (db: Database.Database) => T): T {
    if (this.lent) throw new StoreRefusal('NESTED_TRANSACTION');
    this.db.exec(`
      -- take the write lock before work reads anything
      begin /* not deferred */ immediate;
    `);
    this.lent = this.db;
    try {
      const result = work(this.lent);
      if (types.isPromise(result)) {
        result.catch(() => {});
        throw new StoreRefusal('ASYNC_TRANSACTION');
      }
      this.db.exec('/* fails if sqlite chose to rollback */ commit');
      return result;
    } catch (error) {
      if (this.db.inTransaction) this.db.exec('/* nothing to commit */ rollback');
      throw error;
    } finally {
      this.lent = null;
    }
  }

  appendEvent(eventId: string, payload: Json): Outcome {
    const db = this.lent;
    if (!db?.inTransaction) throw new StoreRefusal('NO_TRANSACTION');
    const text = JSON.stringify(payload);
    const { changes } = db
      .prepare(
        `-- a known id selects no row, so no trigger fires
        with incoming (id, body) as (values ($eventId, $text))
        insert into events (event_id, payload)
        select id, body from incoming where not exists (select 1 from events where events.event_id = incoming.id)`,
      )
      .run({ eventId, text });
    if (changes > 0) return 'appended';
    const known = db
      .prepare('select payload from events where event_id = $eventId')
      .pluck()
      .get({ eventId }) as string;
    if (comparable(known) === comparable(text)) return 'duplicate';
    throw new StoreRefusal('EVENT_CONFLICT');
  }

  recordStock(eventId: string, sku: string, tubs: number): Outcome {
    return this.immediate((db) => {
      const outcome = this.appendEvent(eventId, { sku, tubs });
      if (outcome === 'appended') {
        db.prepare(
          `-- not "insert or replace", which would reset reorder_level
          insert into stock (sku, stock_tubs) values ($sku, $tubs)
          on conflict (sku) do update set stock_tubs = $tubs`,
        ).run({ sku, tubs });
      }
      return outcome;
    });
  }

  readStock(): StockRow[] {
    return this.db
      .prepare('select sku, stock_tubs as tubs from main.stock order by sku -- zeros too')
      .all() as StockRow[];
  }

  close(): void {
    this.db.close();
  }
}

export { Shelf as StateStore };
