// Style: plain long-hand. Every step is spelled out, and the journal mode is left as the file has it.
import Database from 'better-sqlite3';
import util from 'node:util';

type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

class StoreError extends Error {
  code: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

function isSame(a: Json, b: Json): boolean {
  if (a === null || b === null) {
    return a === b;
  }
  if (typeof a !== 'object' || typeof b !== 'object') {
    return a === b;
  }
  if (Array.isArray(a) && Array.isArray(b)) {
    if (a.length !== b.length) {
      return false;
    }
    for (let i = 0; i < a.length; i++) {
      if (!isSame(a[i] as Json, b[i] as Json)) {
        return false;
      }
    }
    return true;
  }
  if (Array.isArray(a) || Array.isArray(b)) {
    return false;
  }
  const keysOfA = Object.keys(a);
  const keysOfB = Object.keys(b);
  if (keysOfA.length !== keysOfB.length) {
    return false;
  }
  for (const key of keysOfA) {
    if (!Object.hasOwn(b, key)) {
      return false;
    }
    if (!isSame(a[key] as Json, b[key] as Json)) {
      return false;
    }
  }
  return true;
}

export class StateStore {
  db: Database.Database;
  working = false;

  constructor(path: string, options?: { busyTimeoutMs?: number }) {
    let timeout = 1000;
    if (options !== undefined && options.busyTimeoutMs !== undefined) {
      timeout = Math.ceil(options.busyTimeoutMs);
    }
    // The driver only accepts a whole number from 0 to 2147483647.
    if (Number.isNaN(timeout) || timeout <= 0) {
      timeout = 0;
    }
    if (timeout > 2147483647) {
      timeout = 2147483647;
    }
    this.db = new Database(path, { timeout: timeout });
    try {
      this.db.exec('PRAGMA synchronous = FULL');
      this.db.exec('PRAGMA foreign_keys = ON');
    } catch (error) {
      this.db.close();
      throw error;
    }
  }

  initialize(): void {
    let first = '';
    first += 'CREATE TABLE stock (sku TEXT NOT NULL PRIMARY KEY, ';
    first += 'stock_tubs INTEGER NOT NULL CHECK (stock_tubs > -1)) STRICT;';
    first +=
      'CREATE TABLE events (event_id TEXT NOT NULL PRIMARY KEY, payload TEXT NOT NULL) STRICT;';
    first += 'CREATE TRIGGER trigger1 BEFORE UPDATE ON events ';
    first += "BEGIN SELECT RAISE(ABORT, 'You cannot update an event'); END;";
    first += 'CREATE TRIGGER trigger2 BEFORE DELETE ON events ';
    first += "BEGIN SELECT RAISE(ABORT, 'You cannot delete an event'); END;";
    first += 'CREATE TRIGGER trigger3 BEFORE INSERT ON events ';
    first += 'WHEN (SELECT COUNT(*) FROM events WHERE event_id = NEW.event_id) > 0 ';
    first += "BEGIN SELECT RAISE(ABORT, 'You cannot replace an event'); END;";
    const second = 'ALTER TABLE stock ADD COLUMN reorder_level INTEGER NOT NULL DEFAULT 0;';
    this.migrate('shop', [
      { from: 0, sql: first },
      { from: 1, sql: second },
    ]);
  }

  migrate(owner: string, migrations: readonly { from: number; sql: string }[]): void {
    this.immediate((db) => {
      db.exec(
        'CREATE TABLE IF NOT EXISTS schema_version (owner TEXT PRIMARY KEY, version INTEGER NOT NULL) STRICT',
      );
      const rows = db.prepare('SELECT * FROM schema_version').all() as {
        owner: string;
        version: number;
      }[];
      let version = 0;
      for (const row of rows) {
        if (row.owner === owner) {
          version = row.version;
        }
      }
      if (version > migrations.length) {
        throw new StoreError('UNSUPPORTED_SCHEMA', 'The file is too new for this program');
      }
      for (const migration of migrations) {
        if (migration.from >= version) {
          db.exec(migration.sql);
          const result = db
            .prepare('UPDATE schema_version SET version = ? WHERE owner = ?')
            .run(migration.from + 1, owner);
          if (result.changes === 0) {
            db.prepare('INSERT INTO schema_version (owner, version) VALUES (?, ?)').run(
              owner,
              migration.from + 1,
            );
          }
        }
      }
    });
  }

  immediate<T>(work: (db: Database.Database) => T): T {
    if (this.working) {
      throw new StoreError('NESTED_TRANSACTION', 'There is already a transaction');
    }
    this.db.exec('BEGIN IMMEDIATE TRANSACTION;');
    this.working = true;

    let result: T;
    try {
      result = work(this.db);
    } catch (error) {
      this.working = false;
      if (this.db.inTransaction) {
        this.db.exec('ROLLBACK TRANSACTION;');
      }
      throw error;
    }
    this.working = false;

    if (util.types.isPromise(result)) {
      // Nobody gets this promise, so a rejection would otherwise crash the program.
      result.catch(function () {});
      if (this.db.inTransaction) {
        this.db.exec('ROLLBACK TRANSACTION;');
      }
      throw new StoreError('ASYNC_TRANSACTION', 'The work must not be async');
    }

    try {
      this.db.exec('COMMIT TRANSACTION;');
    } catch (error) {
      if (this.db.inTransaction) {
        this.db.exec('ROLLBACK TRANSACTION;');
      }
      throw error;
    }
    return result;
  }

  appendEvent(eventId: string, payload: Json): 'appended' | 'duplicate' {
    if (!this.working) {
      throw new StoreError('NO_TRANSACTION', 'Call this inside immediate()');
    }
    if (!this.db.inTransaction) {
      throw new StoreError('NO_TRANSACTION', 'The transaction was rolled back');
    }
    const text = JSON.stringify(payload);
    const row = this.db.prepare('SELECT * FROM events WHERE event_id = ?').get(eventId) as
      { payload: string } | undefined;
    if (row === undefined) {
      this.db.prepare('INSERT INTO events (event_id, payload) VALUES (?, ?)').run(eventId, text);
      return 'appended';
    }
    if (isSame(JSON.parse(row.payload), JSON.parse(text))) {
      return 'duplicate';
    }
    throw new StoreError('EVENT_CONFLICT', 'This id was used for something else');
  }

  recordStock(eventId: string, sku: string, tubs: number): 'appended' | 'duplicate' {
    return this.immediate((db) => {
      const outcome = this.appendEvent(eventId, { sku: sku, tubs: tubs });
      if (outcome === 'appended') {
        const row = db.prepare('SELECT sku FROM stock WHERE sku = ?').get(sku);
        if (row === undefined) {
          db.prepare('INSERT INTO stock (sku, stock_tubs) VALUES (?, ?)').run(sku, tubs);
        } else {
          db.prepare('UPDATE stock SET stock_tubs = ? WHERE sku = ?').run(tubs, sku);
        }
      }
      return outcome;
    });
  }

  readStock(): { sku: string; tubs: number }[] {
    const rows = this.db.prepare('SELECT * FROM stock ORDER BY sku ASC').all() as {
      sku: string;
      stock_tubs: number;
    }[];
    const answer = [];
    for (const row of rows) {
      answer.push({ sku: row.sku, tubs: row.stock_tubs });
    }
    return answer;
  }

  close(): void {
    if (this.db.open) {
      this.db.close();
    }
  }
}
