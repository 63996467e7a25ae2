// A store written in haste, for Unit B. It has all of Unit A, but its immediate() is wrong.
// The rules it has to keep are in docs/contract.md#rules.
import { isDeepStrictEqual } from 'node:util';
import Database from 'better-sqlite3';

export type Connection = Database.Database;
export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };
export type Outcome = 'appended' | 'duplicate';
export type StockRow = { sku: string; tubs: number };
/** Takes its owner's tables from schema version `from` to `from + 1`. */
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

/** The history. Unit A explains the table, and Unit B its triggers. */
export const EVENTS_TABLE = `
  CREATE TABLE IF NOT EXISTS events (event_id TEXT PRIMARY KEY, payload TEXT NOT NULL) STRICT;
  CREATE TRIGGER IF NOT EXISTS events_no_update BEFORE UPDATE ON events
    BEGIN SELECT RAISE(ABORT, 'events are append-only'); END;
  CREATE TRIGGER IF NOT EXISTS events_no_delete BEFORE DELETE ON events
    BEGIN SELECT RAISE(ABORT, 'events are append-only'); END;
  CREATE TRIGGER IF NOT EXISTS events_no_replace BEFORE INSERT ON events
    WHEN NEW.event_id IN (SELECT event_id FROM events)
    BEGIN SELECT RAISE(ABORT, 'events are append-only'); END;
`;

/** Where a file keeps each owner's schema version. Unit B explains it. */
export const VERSION_TABLE = `
  CREATE TABLE IF NOT EXISTS schema_version (owner TEXT PRIMARY KEY, version INTEGER NOT NULL) STRICT;
`;

/** Stores an owner's schema version. Its parameters are the owner and the number. */
export const SET_VERSION = `
  INSERT INTO schema_version (owner, version) VALUES (?, ?)
    ON CONFLICT (owner) DO UPDATE SET version = excluded.version
`;

const STOCK_TABLE = `
  CREATE TABLE IF NOT EXISTS stock (
    sku TEXT PRIMARY KEY,
    stock_tubs INTEGER NOT NULL CHECK (stock_tubs >= 0)
  ) STRICT;
`;

export class StateStore {
  private readonly db: Connection;

  /**
   * Opens the file at `path`, or creates it. The store waits for another writer for
   * `busyTimeoutMs`, or for 1000 ms if that isn't given.
   */
  constructor(path: string, options: { busyTimeoutMs?: number } = {}) {
    this.db = new Database(path, { timeout: options.busyTimeoutMs ?? 1000 });
  }

  /** Makes the shop's tables ready. It is called every morning, on new files and old ones. */
  initialize(): void {
    this.db.exec(EVENTS_TABLE + STOCK_TABLE);
  }

  /** Every product and its count, in order of sku. */
  readStock(): StockRow[] {
    const listStock = this.db.prepare('SELECT sku, stock_tubs AS tubs FROM stock ORDER BY sku');
    return listStock.all() as StockRow[];
  }

  /** Records how many tubs of a product there are, and the event that says so: both or neither. */
  recordStock(eventId: string, sku: string, tubs: number): Outcome {
    return this.immediate((db) => {
      const outcome = this.appendEvent(eventId, { sku, tubs });
      const setCount = db.prepare(`INSERT INTO stock (sku, stock_tubs) VALUES (?, ?)
        ON CONFLICT (sku) DO UPDATE SET stock_tubs = excluded.stock_tubs`);
      setCount.run(sku, tubs);
      return outcome;
    });
  }

  /** Runs `work` in one write transaction: all of it is kept, or none, and the caller hears which. */
  immediate<T>(work: (db: Connection) => T): T {
    this.db.exec('BEGIN IMMEDIATE');
    try {
      return work(this.db);
    } catch {
      return undefined as T;
    } finally {
      this.db.exec('COMMIT');
    }
  }

  /** Adds an event to the open transaction. Each id is stored only once. */
  appendEvent(eventId: string, payload: Json): Outcome {
    if (!this.db.inTransaction) {
      throw new StoreError('NO_TRANSACTION', 'call appendEvent inside immediate()');
    }
    const text = JSON.stringify(payload);
    this.db.prepare('INSERT INTO events (event_id, payload) VALUES (?, ?)').run(eventId, text);
    return 'appended';
  }

  /** Runs those of an owner's migrations that the file has not had yet: all of them, or none. */
  migrate(owner: string, migrations: readonly Migration[]): void {
    throw new Error('Not built yet: migrate (checker step 7)');
  }

  /** Closes the store's connection. */
  close(): void {
    this.db.close();
  }
}
