// Style: the driver's db.transaction().immediate(), WAL, WITHOUT ROWID tables, RAISE(FAIL) and isDeepStrictEqual.
import { isDeepStrictEqual, types } from 'node:util';
import Database from 'better-sqlite3';

type Json = null | boolean | number | string | Json[] | { [key: string]: Json };
type Outcome = 'appended' | 'duplicate';
type StockRow = { sku: string; tubs: number };
type Migration = { from: number; sql: string };

const refusal = (code: string) => Object.assign(new Error(code), { code });

const guard = (name: string, when: string) =>
  `CREATE TRIGGER ${name} BEFORE ${when} BEGIN SELECT RAISE(FAIL, 'history is fixed'); END;`;

const SHOP = [
  `CREATE TABLE stock (sku TEXT, stock_tubs INT NOT NULL, PRIMARY KEY (sku DESC), CHECK (0 <= stock_tubs)) STRICT, WITHOUT ROWID;
   CREATE TABLE events (event_id TEXT, payload TEXT NOT NULL, PRIMARY KEY (event_id DESC)) STRICT, WITHOUT ROWID;
   ${guard('history_u', 'UPDATE ON events')}
   ${guard('history_d', 'DELETE ON events')}
   ${guard('history_i', 'INSERT ON events WHEN EXISTS (SELECT 1 FROM events WHERE event_id = NEW.event_id)')}`,
  'ALTER TABLE stock ADD reorder_level INT NOT NULL DEFAULT 0',
].map((sql, from) => ({ from, sql }));

export class StateStore {
  private readonly db: Database.Database;
  private inside = false;

  constructor(path: string, { busyTimeoutMs = 1000 }: { busyTimeoutMs?: number } = {}) {
    this.db = new Database(path, {
      timeout: Math.min(Math.max(Math.ceil(busyTimeoutMs) || 0, 0), 0x7fffffff),
    });
    try {
      // Foreign keys are on by default in this driver.
      this.db.pragma('journal_mode = WAL');
      this.db.pragma('synchronous = FULL');
    } catch (error) {
      this.db.close();
      throw error;
    }
  }

  initialize(): void {
    this.migrate('shop', SHOP);
  }

  migrate(owner: string, migrations: readonly Migration[]): void {
    this.immediate((db) => {
      db.exec(
        'CREATE TABLE IF NOT EXISTS schema_version (owner TEXT PRIMARY KEY, version INT NOT NULL) STRICT, WITHOUT ROWID',
      );
      const version =
        db
          .prepare<[string], number>('SELECT version FROM schema_version WHERE owner = ?')
          .pluck()
          .get(owner) ?? 0;
      if (version > migrations.length) throw refusal('UNSUPPORTED_SCHEMA');
      if (version === migrations.length) return;
      for (const { sql } of migrations.slice(version)) db.exec(sql);
      db.prepare(
        'INSERT INTO schema_version (owner, version) VALUES (?, ?) ON CONFLICT DO UPDATE SET version = excluded.version',
      ).run(owner, migrations.length);
    });
  }

  immediate<T>(work: (db: Database.Database) => T): T {
    // Left to itself, the driver would turn a nested call into a savepoint.
    if (this.inside || this.db.inTransaction) throw refusal('NESTED_TRANSACTION');
    this.inside = true;
    try {
      return this.db
        .transaction(() => {
          const value = work(this.db);
          // Boxed, because the driver rejects any result that has a `then` method.
          if (!types.isPromise(value)) return { value };
          value.catch(() => {});
          throw refusal('ASYNC_TRANSACTION');
        })
        .immediate().value;
    } finally {
      this.inside = false;
    }
  }

  appendEvent(eventId: string, payload: Json): Outcome {
    if (!this.inside || !this.db.inTransaction) throw refusal('NO_TRANSACTION');
    const text = JSON.stringify(payload);
    const known = this.db
      .prepare<[string], string>('SELECT payload FROM events WHERE event_id = ?')
      .pluck()
      .get(eventId);
    if (known === undefined) {
      this.db.prepare('INSERT INTO events (event_id, payload) VALUES (?, ?)').run(eventId, text);
      return 'appended';
    }
    if (known === text || isDeepStrictEqual(JSON.parse(known), JSON.parse(text)))
      return 'duplicate';
    throw refusal('EVENT_CONFLICT');
  }

  recordStock(eventId: string, sku: string, tubs: number): Outcome {
    return this.immediate((db) => {
      if (this.appendEvent(eventId, { sku, tubs }) === 'duplicate') return 'duplicate';
      db.prepare(
        'INSERT INTO stock (sku, stock_tubs) VALUES (@sku, @tubs) ON CONFLICT (sku) DO UPDATE SET stock_tubs = @tubs',
      ).run({ sku, tubs });
      return 'appended';
    });
  }

  readStock(): StockRow[] {
    return this.db.prepare<[], StockRow>('SELECT sku, stock_tubs tubs FROM stock ORDER BY 1').all();
  }

  close(): void {
    this.db.close();
  }
}
