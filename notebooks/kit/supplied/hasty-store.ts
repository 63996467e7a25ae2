// A store written in haste, for Unit B. It has all of Unit A, but its atomically() is wrong.
// The rules it has to keep are in docs/contract.md.
import { isDeepStrictEqual } from 'node:util';
import Database from 'better-sqlite3';

export type Connection = Database.Database;
export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };
export type Outcome = 'appended' | 'duplicate';
export type StockRow = { sku: string; tubs: number };
/** Takes its owner's tables from version `from` to version `from + 1`. */
export type Migration = { from: number; sql: string };

/**
 * A refusal by the store. Its `code` is one of EVENT_CONFLICT, UNSUPPORTED_SCHEMA,
 * NESTED_TRANSACTION, NO_TRANSACTION and ASYNC_TRANSACTION.
 */
export class StoreError extends Error {
  readonly code: string;
  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

/** Compares values, not spellings: key order and spacing make no difference. */
export function sameJson(left: string, right: string): boolean {
  return isDeepStrictEqual(JSON.parse(left), JSON.parse(right));
}

function readShelf(db: Connection): unknown {
  return db.prepare('SELECT sku, stock_tubs AS tubs FROM stock ORDER BY sku').all();
}

function setCount(db: Connection, sku: string, tubs: number): void {
  const upsert = db.prepare(`INSERT INTO stock (sku, stock_tubs) VALUES (?, ?)
    ON CONFLICT (sku) DO UPDATE SET stock_tubs = excluded.stock_tubs`);
  upsert.run(sku, tubs);
}

function atomically<T>(db: Connection, work: (db: Connection) => T): T {
  db.exec('BEGIN IMMEDIATE');
  try {
    return work(db);
  } catch {
    return undefined as T;
  } finally {
    db.exec('COMMIT');
  }
}

const SHOP_TABLES = `
  CREATE TABLE IF NOT EXISTS stock (
    sku TEXT PRIMARY KEY,
    stock_tubs INTEGER NOT NULL CHECK (stock_tubs >= 0)
  ) STRICT;
  CREATE TABLE IF NOT EXISTS events (event_id TEXT PRIMARY KEY, payload TEXT NOT NULL) STRICT;`;

export class StateStore {
  private readonly db: Database.Database;

  /** Opens the file at `path`, or creates it. */
  constructor(path: string, options: { busyTimeoutMs?: number } = {}) {
    this.db = new Database(path, { timeout: options.busyTimeoutMs ?? 1000 });
  }

  /** Makes the shop's tables ready. It is called every morning, on new files and old ones. */
  initialize(): void {
    this.db.exec(SHOP_TABLES);
  }

  /** Runs those of an owner's steps that the file has not had yet. */
  migrate(owner: string, migrations: readonly Migration[]): void {
    throw new Error('Not built yet: migrate (step 7)');
  }

  /** Runs `work` in one write transaction: all of it is kept, or none. */
  immediate<T>(work: (db: Database.Database) => T): T {
    return atomically(this.db, work);
  }

  /** Adds an event to the open transaction, unless that id has been seen before. */
  appendEvent(eventId: string, payload: Json): Outcome {
    if (!this.db.inTransaction) {
      throw new StoreError('NO_TRANSACTION', 'call appendEvent inside immediate()');
    }
    const text = JSON.stringify(payload);
    this.db.prepare('INSERT INTO events (event_id, payload) VALUES (?, ?)').run(eventId, text);
    return 'appended';
  }

  /** Records how many tubs of a product there are, and the event that says so. */
  recordStock(eventId: string, sku: string, tubs: number): Outcome {
    return this.immediate((db) => {
      const outcome = this.appendEvent(eventId, { sku, tubs });
      setCount(db, sku, tubs);
      return outcome;
    });
  }

  /** Every product and its count, in order of sku. */
  readStock(): StockRow[] {
    return readShelf(this.db) as StockRow[];
  }

  close(): void {
    this.db.close();
  }
}
