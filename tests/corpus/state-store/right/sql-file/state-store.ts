// Style: no SQL in the TypeScript; it all comes from queries.sql, found through import.meta.url.
// Connections sit in a WeakMap, and failures travel as result values until the transaction has ended.
import { types } from 'node:util';
import Database from 'better-sqlite3';
import { sameJson, type Json } from './json.js';
import { query } from './queries.js';

type Outcome = 'appended' | 'duplicate';
interface StockRow {
  sku: string;
  tubs: number;
}
interface Migration {
  from: number;
  sql: string;
}
type Result<T> = { ok: true; value: T } | { ok: false; thrown: unknown };

const connections = new WeakMap<StateStore, Database.Database>();
const working = new WeakSet<StateStore>();

function declined(code: string): Error {
  return Object.assign(new Error(`StateStore declined the call: ${code}`), {
    name: 'StateStoreError',
    code,
  });
}

function connectionOf(store: StateStore): Database.Database {
  const db = connections.get(store);
  if (!db) throw declined('STORE_CLOSED');
  return db;
}

function attempt<T>(action: () => T): Result<T> {
  try {
    return { ok: true, value: action() };
  } catch (thrown) {
    return { ok: false, thrown };
  }
}

function finish<T>(db: Database.Database, value: T): T {
  if (types.isPromise(value)) {
    value.catch(() => {});
    throw declined('ASYNC_TRANSACTION');
  }
  db.exec(query('commit'));
  return value;
}

export class StateStore {
  constructor(path: string, { busyTimeoutMs = 1000 }: { busyTimeoutMs?: number } = {}) {
    const timeout = busyTimeoutMs > 0 ? Math.min(Math.ceil(busyTimeoutMs), 2 ** 31 - 1) : 0;
    const db = new Database(path, { timeout });
    const configured = attempt(() => db.exec(query('configure')));
    if (!configured.ok) {
      db.close();
      throw configured.thrown;
    }
    connections.set(this, db);
  }

  initialize(): void {
    this.migrate(
      'shop',
      [0, 1].map((from) => ({ from, sql: query(`shop-from-${from}`) })),
    );
  }

  migrate(owner: string, migrations: readonly Migration[]): void {
    this.immediate((db) => {
      db.exec(query('create-versions'));
      const stored = Number(db.prepare(query('get-version')).pluck().get({ owner }) ?? 0);
      if (stored > migrations.length) throw declined('UNSUPPORTED_SCHEMA');
      for (const { from, sql } of migrations.slice(stored)) {
        db.exec(sql);
        db.prepare(query('set-version')).run({ owner, version: from + 1 });
      }
    });
  }

  immediate<T>(work: (db: Database.Database) => T): T {
    const db = connectionOf(this);
    if (working.has(this)) throw declined('NESTED_TRANSACTION');
    db.exec(query('begin'));
    working.add(this);
    const result = attempt(() => finish(db, work(db)));
    working.delete(this);
    if (result.ok) return result.value;
    if (db.inTransaction) db.exec(query('rollback'));
    throw result.thrown;
  }

  appendEvent(eventId: string, payload: Json): Outcome {
    const db = connectionOf(this);
    if (!working.has(this) || !db.inTransaction) throw declined('NO_TRANSACTION');
    const text = JSON.stringify(payload);
    const stored = db.prepare(query('get-event')).pluck().get({ eventId }) as string | undefined;
    if (stored === undefined) {
      db.prepare(query('add-event')).run({ eventId, payload: text });
      return 'appended';
    }
    if (!sameJson(stored, text)) throw declined('EVENT_CONFLICT');
    return 'duplicate';
  }

  recordStock(eventId: string, sku: string, tubs: number): Outcome {
    return this.immediate((db) => {
      const outcome = this.appendEvent(eventId, { sku, tubs });
      if (outcome === 'appended') db.prepare(query('set-count')).run({ sku, tubs });
      return outcome;
    });
  }

  readStock(): StockRow[] {
    return connectionOf(this).prepare(query('list-stock')).all() as StockRow[];
  }

  close(): void {
    connections.get(this)?.close();
    connections.delete(this);
  }
}
