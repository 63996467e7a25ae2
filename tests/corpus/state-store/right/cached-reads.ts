// Style: private # fields, every statement prepared once (BEGIN and COMMIT too), a TRUNCATE journal,
// and a stock cache that is checked against the file's change counters on every read.
import { isPromise } from 'node:util/types';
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

class Refusal extends Error {
  readonly #code: string;

  constructor(code: string, message: string) {
    super(message);
    this.#code = code;
  }

  get code(): string {
    return this.#code;
  }
}

function sameDocument(left: string, right: string): boolean {
  const pending: [unknown, unknown][] = [[JSON.parse(left), JSON.parse(right)]];
  for (let pair = pending.pop(); pair; pair = pending.pop()) {
    const [a, b] = pair;
    if (a === b) continue;
    if (!a || !b || typeof a !== 'object' || typeof b !== 'object') return false;
    if (Array.isArray(a) !== Array.isArray(b)) return false;
    const unmatched = new Map(Object.entries(b));
    for (const [key, value] of Object.entries(a)) {
      pending.push([value, unmatched.get(key)]);
      if (!unmatched.delete(key)) return false;
    }
    if (unmatched.size > 0) return false;
  }
  return true;
}

export class StateStore {
  static readonly #shop: readonly Migration[] = [
    {
      from: 0,
      sql: `
        CREATE TABLE events (payload TEXT NOT NULL, event_id TEXT NOT NULL PRIMARY KEY) STRICT;
        CREATE TABLE stock (stock_tubs INTEGER NOT NULL CHECK (stock_tubs >= 0), sku TEXT NOT NULL PRIMARY KEY) STRICT;
        CREATE INDEX stock_fullest_first ON stock (stock_tubs DESC, sku);
        CREATE TRIGGER undo_event_update AFTER UPDATE ON events BEGIN SELECT RAISE(ABORT, 'immutable'); END;
        CREATE TRIGGER undo_event_delete AFTER DELETE ON events BEGIN SELECT RAISE(ABORT, 'immutable'); END;
        CREATE TRIGGER stop_event_reuse BEFORE INSERT ON events
          BEGIN SELECT RAISE(ABORT, 'immutable') FROM events WHERE event_id = NEW.event_id; END;`,
    },
    { from: 1, sql: 'ALTER TABLE stock ADD COLUMN reorder_level INTEGER DEFAULT 0 NOT NULL' },
  ];

  readonly #db: Database.Database;
  readonly #begin: Database.Statement;
  readonly #commit: Database.Statement;
  readonly #rollback: Database.Statement;
  readonly #statements = new Map<string, Database.Statement>();
  #shelf: { stamp: string; rows: StockRow[] } | undefined;
  #writing = false;

  constructor(path: string, options?: { busyTimeoutMs?: number }) {
    const wait = options?.busyTimeoutMs ?? 1000;
    const db = new Database(path, {
      timeout: wait > 0 ? Math.min(Math.ceil(wait), 2 ** 31 - 1) : 0,
    });
    try {
      // Leaving WAL needs the file to ourselves, so a WAL file stays as it is.
      if (db.pragma('journal_mode', { simple: true }) !== 'wal')
        db.pragma('journal_mode = TRUNCATE');
      db.pragma('synchronous = 2');
      db.pragma('foreign_keys = 1');
      this.#begin = db.prepare('BEGIN IMMEDIATE');
      this.#commit = db.prepare('COMMIT');
      this.#rollback = db.prepare('ROLLBACK');
    } catch (error) {
      db.close();
      throw error;
    }
    this.#db = db;
  }

  initialize(): void {
    this.migrate('shop', StateStore.#shop);
  }

  migrate(owner: string, migrations: readonly Migration[]): void {
    this.immediate((db) => {
      db.exec(
        'CREATE TABLE IF NOT EXISTS schema_version (version INTEGER NOT NULL, owner TEXT NOT NULL PRIMARY KEY) STRICT',
      );
      const { version } = this.#sql(
        'SELECT coalesce(max(version), 0) AS version FROM schema_version WHERE owner = ?',
      ).get(owner) as { version: number };
      if (version > migrations.length)
        throw new Refusal('UNSUPPORTED_SCHEMA', `${owner} is at version ${version}`);
      const due = migrations.filter((step) => step.from >= version);
      for (const step of due) db.exec(step.sql);
      if (due.length > 0) {
        this.#sql(
          'INSERT INTO schema_version (version, owner) VALUES (?, ?) ON CONFLICT (owner) DO UPDATE SET version = excluded.version',
        ).run(migrations.length, owner);
      }
    });
  }

  immediate<T>(work: (db: Database.Database) => T): T {
    if (this.#writing) throw new Refusal('NESTED_TRANSACTION', 'a transaction is already open');
    this.#begin.run();
    this.#writing = true;
    try {
      const result = work(this.#db);
      if (isPromise(result)) {
        result.catch(() => undefined);
        throw new Refusal('ASYNC_TRANSACTION', 'work returned a promise');
      }
      this.#commit.run();
      return result;
    } finally {
      this.#writing = false;
      this.#shelf = undefined;
      if (this.#db.inTransaction) this.#rollback.run();
    }
  }

  appendEvent(eventId: string, payload: Json): Outcome {
    if (!(this.#writing && this.#db.inTransaction))
      throw new Refusal('NO_TRANSACTION', 'no transaction is open');
    const text = JSON.stringify(payload);
    const known = this.#sql('SELECT payload FROM events WHERE event_id = ?').get(eventId) as
      { payload: string } | undefined;
    if (known) {
      if (sameDocument(known.payload, text)) return 'duplicate';
      throw new Refusal('EVENT_CONFLICT', `${eventId} has another payload`);
    }
    this.#sql('INSERT INTO events (payload, event_id) VALUES (?, ?)').run(text, eventId);
    return 'appended';
  }

  recordStock(eventId: string, sku: string, tubs: number): Outcome {
    return this.immediate(() => {
      const outcome = this.appendEvent(eventId, { tubs, sku });
      if (outcome === 'appended') {
        this.#sql(
          'INSERT INTO stock (stock_tubs, sku) VALUES (?, ?) ON CONFLICT (sku) DO UPDATE SET stock_tubs = excluded.stock_tubs',
        ).run(tubs, sku);
      }
      return outcome;
    });
  }

  readStock(): StockRow[] {
    if (this.#db.inTransaction) return this.#loadStock();
    // Stamp first: a commit that lands between the two reads then costs a reload, never a stale answer.
    const stamp = this.#stamp();
    if (this.#shelf?.stamp !== stamp) this.#shelf = { stamp, rows: this.#loadStock() };
    return this.#shelf.rows.map((row) => ({ ...row }));
  }

  close(): void {
    this.#db.close();
    this.#statements.clear();
    this.#shelf = undefined;
  }

  /** Moves when another connection commits, and when this one changes a row or the schema. */
  #stamp(): string {
    return JSON.stringify([
      this.#db.pragma('data_version'),
      this.#db.pragma('schema_version'),
      this.#sql('SELECT total_changes()').get(),
    ]);
  }

  #loadStock(): StockRow[] {
    return this.#sql('SELECT sku, stock_tubs AS tubs FROM stock ORDER BY sku').all() as StockRow[];
  }

  #sql(source: string): Database.Statement {
    const statement = this.#statements.get(source) ?? this.#db.prepare(source);
    this.#statements.set(source, statement);
    return statement;
  }
}
