// Style: insert first and catch the constraint, arrow-function methods, and non-STRICT tables
// with other type spellings and typeof checks.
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

const VERSION_TABLE = `CREATE TABLE IF NOT EXISTS schema_version (
  owner VARCHAR(64) NOT NULL PRIMARY KEY,
  version SMALLINT NOT NULL CHECK (typeof(version) = 'integer')
)`;

const SHOP: Migration[] = [
  {
    from: 0,
    sql: `
      CREATE TABLE stock (
        sku VARCHAR(32) NOT NULL PRIMARY KEY CHECK (typeof(sku) = 'text'),
        stock_tubs BIGINT NOT NULL CHECK (typeof(stock_tubs) = 'integer' AND stock_tubs >= 0)
      );
      CREATE TABLE events (
        event_id CHARACTER(36) NOT NULL PRIMARY KEY CHECK (typeof(event_id) = 'text'),
        payload CLOB NOT NULL CHECK (typeof(payload) = 'text')
      );
      CREATE TRIGGER trg_events_bi BEFORE INSERT ON events
        WHEN EXISTS (SELECT NULL FROM events WHERE event_id = NEW.event_id)
        BEGIN SELECT RAISE(FAIL, 'id exists'); END;
      CREATE TRIGGER trg_events_bu BEFORE UPDATE ON events BEGIN SELECT RAISE(FAIL, 'read only'); END;
      CREATE TRIGGER trg_events_bd BEFORE DELETE ON events BEGIN SELECT RAISE(FAIL, 'read only'); END;`,
  },
  // INT, not BIGINT: this step may meet a STRICT table made by another program.
  {
    from: 1,
    sql: "ALTER TABLE stock ADD reorder_level INT NOT NULL DEFAULT 0 CHECK (typeof(reorder_level) = 'integer')",
  },
];

const coded = (code: string, message: string, cause?: unknown) =>
  Object.assign(new Error(message, { cause }), { code });

const codeOf = (error: unknown) => String((error as { code?: unknown } | null)?.code);

const equal = (a: unknown, b: unknown): boolean => {
  if (typeof a !== 'object' || typeof b !== 'object' || !a || !b) return a === b;
  const keys = Object.keys(a);
  if (Array.isArray(a) !== Array.isArray(b) || keys.length !== Object.keys(b).length) return false;
  for (const key of keys) {
    if (!Object.hasOwn(b, key) || !equal(Reflect.get(a, key), Reflect.get(b, key))) return false;
  }
  return true;
};

export class StateStore {
  private readonly db: Database.Database;
  private active = false;

  constructor(path: string, options?: { busyTimeoutMs?: number }) {
    const ms = options?.busyTimeoutMs ?? 1000;
    this.db = new Database(path, { timeout: ms >= 1 ? Math.floor(Math.min(ms, 0x7fff_ffff)) : 0 });
    try {
      for (const setting of [
        'synchronous=FULL',
        'foreign_keys=ON',
        'recursive_triggers=ON',
        'journal_mode=WAL',
      ]) {
        this.db.pragma(setting);
      }
    } catch (error) {
      this.db.close();
      throw error;
    }
  }

  initialize = (): void => this.migrate('shop', SHOP);

  migrate = (owner: string, migrations: readonly Migration[]): void =>
    this.immediate((db) => {
      db.exec(VERSION_TABLE);
      const version = (db
        .prepare('SELECT version FROM schema_version WHERE owner = ?')
        .pluck()
        .get(owner) ?? 0) as number;
      if (version > migrations.length)
        throw coded('UNSUPPORTED_SCHEMA', `${owner}: ${version} > ${migrations.length}`);
      if (version < migrations.length) {
        migrations.slice(version).forEach((step) => db.exec(step.sql));
        db.prepare('INSERT OR REPLACE INTO schema_version (owner, version) VALUES (?, ?)').run(
          owner,
          migrations.length,
        );
      }
    });

  immediate = <T>(work: (db: Database.Database) => T): T => {
    if (this.active) throw coded('NESTED_TRANSACTION', 'already in a transaction');
    this.db.exec('BEGIN IMMEDIATE');
    try {
      this.active = true;
      const result = work(this.db);
      if (types.isPromise(result)) {
        result.catch(() => {});
        throw coded('ASYNC_TRANSACTION', 'async work');
      }
      this.db.exec('COMMIT');
      return result;
    } catch (error) {
      try {
        this.db.exec('ROLLBACK');
      } catch {
        // SQLite has already rolled back.
      }
      throw error;
    } finally {
      this.active = false;
    }
  };

  appendEvent = (eventId: string, payload: Json): Outcome => {
    if (!this.active || !this.db.inTransaction)
      throw coded('NO_TRANSACTION', 'not in a transaction');
    const text = JSON.stringify(payload);
    try {
      this.db.prepare('INSERT INTO events (event_id, payload) VALUES (?, ?)').run(eventId, text);
      return 'appended';
    } catch (error) {
      if (!codeOf(error).startsWith('SQLITE_CONSTRAINT') || !this.db.inTransaction) throw error;
      const known = this.db
        .prepare('SELECT payload FROM events WHERE event_id = ?')
        .pluck()
        .get(eventId);
      // With no such row, some other constraint refused the insert.
      if (typeof known !== 'string') throw error;
      if (equal(JSON.parse(known), JSON.parse(text))) return 'duplicate';
      throw coded('EVENT_CONFLICT', `${eventId} says something else`, error);
    }
  };

  recordStock = (eventId: string, sku: string, tubs: number): Outcome =>
    this.immediate((db) => {
      if (this.appendEvent(eventId, { sku, tubs }) === 'duplicate') return 'duplicate';
      try {
        db.prepare('INSERT INTO stock (sku, stock_tubs) VALUES (?, ?)').run(sku, tubs);
      } catch (error) {
        const taken = /^SQLITE_CONSTRAINT_(PRIMARYKEY|UNIQUE)$/.test(codeOf(error));
        if (!taken || !db.inTransaction) throw error;
        if (
          db.prepare('UPDATE stock SET stock_tubs = ? WHERE sku = ?').run(tubs, sku).changes === 0
        )
          throw error;
      }
      return 'appended';
    });

  readStock = (): StockRow[] =>
    this.db.prepare('SELECT stock_tubs AS tubs, sku FROM stock ORDER BY sku').all() as StockRow[];

  close = (): void => {
    this.db.close();
  };
}
