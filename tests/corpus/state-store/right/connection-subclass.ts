// Style: the store is its own connection (it extends Database). An up-to-date migrate takes no lock,
// and a new file gets version 2 in a single step.
import { isDeepStrictEqual, types } from 'node:util';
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

const SHOP_VERSION = 2;
const REORDER_LEVEL = 'reorder_level INTEGER NOT NULL DEFAULT 0';
const NEW_SHOP = `
  CREATE TABLE stock (${REORDER_LEVEL}, sku TEXT PRIMARY KEY, stock_tubs INTEGER NOT NULL CHECK (stock_tubs >= 0)) STRICT;
  CREATE INDEX stock_running_low ON stock (sku) WHERE stock_tubs < reorder_level;
  CREATE TABLE events (payload TEXT NOT NULL, event_id TEXT PRIMARY KEY) WITHOUT ROWID, STRICT;
  CREATE TRIGGER keep_payloads UPDATE ON events BEGIN SELECT RAISE(ABORT, 'kept'); END;
  CREATE TRIGGER keep_rows DELETE ON events BEGIN SELECT RAISE(ABORT, 'kept'); END;
  CREATE TRIGGER keep_ids INSERT ON events BEGIN SELECT RAISE(ABORT, 'kept') FROM events WHERE event_id = NEW.event_id; END;`;

function problem(code: string, message: string): Error {
  return Object.assign(new TypeError(message), { code });
}

function wholeMilliseconds(ms = 1000): number {
  return ms > 0 ? Math.min(Math.ceil(ms), 0x7fffffff) : 0;
}

export class StateStore extends Database {
  #inWork = false;

  constructor(path: string, options?: { busyTimeoutMs?: number }) {
    super(path, { timeout: wholeMilliseconds(options?.busyTimeoutMs) });
    try {
      this.pragma('synchronous = FULL');
    } catch (error) {
      this.close();
      throw error;
    }
  }

  initialize(): void {
    this.#upgrade('shop', SHOP_VERSION, (version) =>
      version === 0 ? [NEW_SHOP] : [`ALTER TABLE stock ADD COLUMN ${REORDER_LEVEL}`],
    );
  }

  migrate(owner: string, migrations: readonly Migration[]): void {
    this.#upgrade(owner, migrations.length, (version) =>
      migrations.slice(version).map((step) => step.sql),
    );
  }

  immediate<T>(work: (db: Database.Database) => T): T {
    this.#refuseNesting();
    this.exec('BEGIN IMMEDIATE');
    this.#inWork = true;
    try {
      const result = work(this);
      if (types.isPromise(result)) {
        result.catch(() => {});
        throw problem('ASYNC_TRANSACTION', 'work returned a promise');
      }
      this.exec('COMMIT');
      return result;
    } finally {
      this.#inWork = false;
      if (this.inTransaction) this.exec('ROLLBACK');
    }
  }

  appendEvent(eventId: string, payload: Json): Outcome {
    if (!this.#inWork || !this.inTransaction)
      throw problem('NO_TRANSACTION', 'appendEvent needs immediate');
    const text = JSON.stringify(payload);
    const known = this.#value('SELECT payload FROM events WHERE event_id = ?', eventId);
    if (typeof known === 'string') {
      if (isDeepStrictEqual(JSON.parse(known), JSON.parse(text))) return 'duplicate';
      throw problem('EVENT_CONFLICT', `${eventId} was recorded differently`);
    }
    // all(), not get(): the statement must run to its end for a late error to surface.
    this.prepare('INSERT INTO events (event_id, payload) VALUES (?, ?) RETURNING event_id').all(
      eventId,
      text,
    );
    return 'appended';
  }

  recordStock(eventId: string, sku: string, tubs: number): Outcome {
    return this.immediate(() => {
      const outcome = this.appendEvent(eventId, { sku, tubs });
      if (outcome === 'duplicate') return outcome;
      const updated = this.prepare(
        'UPDATE stock SET stock_tubs = ? WHERE sku = ? RETURNING sku',
      ).all(tubs, sku);
      if (updated.length === 0)
        this.prepare('INSERT INTO stock (sku, stock_tubs) VALUES (?, ?)').run(sku, tubs);
      return outcome;
    });
  }

  readStock(): StockRow[] {
    return this.prepare(
      'SELECT sku, stock_tubs AS tubs FROM stock ORDER BY sku COLLATE BINARY',
    ).all() as StockRow[];
  }

  #refuseNesting(): void {
    if (this.#inWork) throw problem('NESTED_TRANSACTION', 'the store is already in a transaction');
  }

  #value(sql: string, parameter: string): unknown {
    return this.prepare(sql).pluck().get(parameter);
  }

  #versionOf(owner: string): number {
    if (
      !this.#value(
        "SELECT 1 FROM sqlite_schema WHERE type = 'table' AND lower(name) = ?",
        'schema_version',
      )
    )
      return 0;
    return Number(this.#value('SELECT version FROM schema_version WHERE owner = ?', owner) ?? 0);
  }

  #upgrade(owner: string, target: number, scriptsFrom: (version: number) => string[]): void {
    this.#refuseNesting();
    if (this.#versionOf(owner) === target) return;
    this.immediate(() => {
      // Read again under the lock: another writer may have got in since the first look.
      const version = this.#versionOf(owner);
      if (version === target) return;
      if (version > target)
        throw problem('UNSUPPORTED_SCHEMA', `${owner} is at version ${version}`);
      this.exec(
        'CREATE TABLE IF NOT EXISTS schema_version (owner TEXT PRIMARY KEY, version INTEGER NOT NULL) STRICT',
      );
      for (const script of scriptsFrom(version)) this.exec(script);
      this.prepare('REPLACE INTO schema_version (owner, version) VALUES (?, ?)').run(owner, target);
    });
  }
}
