// Style: a savepoint around each unit of work inside the one real transaction, a PERSIST journal,
// and triggers that answer tampering with RAISE(ROLLBACK).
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

const REASONS = {
  EVENT_CONFLICT: 'The event id is in use with another payload.',
  UNSUPPORTED_SCHEMA: 'The file was written by a newer program.',
  NESTED_TRANSACTION: 'A transaction is already running.',
  NO_TRANSACTION: 'No transaction is running.',
  ASYNC_TRANSACTION: 'A transaction cannot wait for a promise.',
};

function refused(code: keyof typeof REASONS): Error {
  return Object.defineProperty(new Error(REASONS[code]), 'code', { value: code });
}

const SHOP_STEPS: readonly Migration[] = [
  {
    from: 0,
    sql: `
      CREATE TABLE stock (
        sku TEXT NOT NULL,
        stock_tubs INTEGER NOT NULL,
        CONSTRAINT stock_pk PRIMARY KEY (sku),
        CONSTRAINT stock_not_negative CHECK (stock_tubs >= 0)
      ) STRICT;
      CREATE TABLE events (
        event_id TEXT NOT NULL,
        payload TEXT NOT NULL,
        CONSTRAINT events_pk PRIMARY KEY (event_id)
      ) STRICT;
      CREATE TRIGGER tamper_update BEFORE UPDATE ON events FOR EACH ROW
        BEGIN SELECT RAISE(ROLLBACK, 'tampering ends the transaction'); END;
      CREATE TRIGGER tamper_delete BEFORE DELETE ON events FOR EACH ROW
        BEGIN SELECT RAISE(ROLLBACK, 'tampering ends the transaction'); END;
      CREATE TRIGGER tamper_insert BEFORE INSERT ON events FOR EACH ROW
        WHEN EXISTS (SELECT 1 FROM events AS e WHERE e.event_id = NEW.event_id)
        BEGIN SELECT RAISE(ROLLBACK, 'tampering ends the transaction'); END;`,
  },
  { from: 1, sql: 'ALTER TABLE stock ADD COLUMN reorder_level INTEGER NOT NULL DEFAULT 0;' },
];

/** Lists every node under a numbered parent, breadth first and in key order. Equal values give equal outlines. */
function outline(text: string): string {
  const queue: [label: string, value: Json][] = [['root', JSON.parse(text)]];
  const lines: string[] = [];
  for (const [label, value] of queue) {
    if (value === null || typeof value !== 'object') {
      lines.push(JSON.stringify([label, typeof value, String(value)]));
      continue;
    }
    const parent = lines.push(JSON.stringify([label, Array.isArray(value) ? 'list' : 'map']));
    const children = Object.entries(value);
    children.sort((a, b) => (a[0] < b[0] ? -1 : 1));
    for (const [key, child] of children) queue.push([`${parent}/${key}`, child]);
  }
  return lines.join('\n');
}

export class StateStore {
  private readonly db: Database.Database;
  private depth = 0;

  constructor(path: string, options?: { busyTimeoutMs?: number }) {
    const wait = Math.ceil(options?.busyTimeoutMs ?? 1000);
    this.db = new Database(path);
    try {
      this.db.pragma(`busy_timeout = ${wait > 0 ? Math.min(wait, 2_147_483_647) : 0}`);
      this.db.pragma('foreign_keys = true');
      this.db.pragma('synchronous = full');
      const inWal = this.db.pragma('journal_mode', { simple: true }) === 'wal';
      if (!inWal) this.db.pragma('journal_mode = persist');
    } catch (error) {
      this.db.close();
      throw error;
    }
  }

  /** Only called with a transaction open: outside one, SAVEPOINT would start its own. */
  private unit<T>(body: () => T): T {
    const name = `state_store_unit_${this.depth}`;
    this.db.exec(`SAVEPOINT ${name}`);
    this.depth += 1;
    try {
      const result = body();
      this.db.exec(`RELEASE ${name}`);
      return result;
    } catch (error) {
      // The outermost unit is undone by the transaction's own ROLLBACK.
      if (this.depth > 1 && this.db.inTransaction)
        this.db.exec(`ROLLBACK TO ${name}; RELEASE ${name}`);
      throw error;
    } finally {
      this.depth -= 1;
    }
  }

  immediate<T>(work: (db: Database.Database) => T): T {
    if (this.depth > 0) throw refused('NESTED_TRANSACTION');
    this.db.exec('BEGIN IMMEDIATE');
    try {
      const result = this.unit(() => {
        const value = work(this.db);
        if (!types.isPromise(value)) return value;
        value.catch(() => {});
        throw refused('ASYNC_TRANSACTION');
      });
      this.db.exec('COMMIT');
      return result;
    } catch (error) {
      if (this.db.inTransaction) this.db.exec('ROLLBACK');
      throw error;
    }
  }

  initialize(): void {
    this.migrate('shop', SHOP_STEPS);
  }

  migrate(owner: string, migrations: readonly Migration[]): void {
    this.immediate((db) => {
      db.exec(
        'CREATE TABLE IF NOT EXISTS schema_version (owner TEXT NOT NULL, version INTEGER NOT NULL, PRIMARY KEY (owner)) STRICT',
      );
      const row = db
        .prepare('SELECT version FROM schema_version WHERE owner = :owner')
        .get({ owner }) as { version: number } | undefined;
      const current = row?.version ?? 0;
      if (current > migrations.length) throw refused('UNSUPPORTED_SCHEMA');
      for (const { from, sql } of migrations) {
        if (from < current) continue;
        this.unit(() => {
          db.exec(sql);
          db.prepare(
            'INSERT INTO schema_version (owner, version) VALUES (:owner, :from + 1) ON CONFLICT (owner) DO UPDATE SET version = :from + 1',
          ).run({ owner, from });
        });
      }
    });
  }

  appendEvent(eventId: string, payload: Json): Outcome {
    if (this.depth === 0 || !this.db.inTransaction) throw refused('NO_TRANSACTION');
    const text = JSON.stringify(payload);
    return this.unit(() => {
      // Look before inserting: the insert trigger would end the caller's transaction.
      const row = this.db
        .prepare('SELECT payload FROM events WHERE event_id = :eventId')
        .get({ eventId }) as { payload: string } | undefined;
      if (!row) {
        this.db
          .prepare('INSERT INTO events (event_id, payload) VALUES (:eventId, :text)')
          .run({ eventId, text });
        return 'appended';
      }
      if (outline(row.payload) !== outline(text)) throw refused('EVENT_CONFLICT');
      return 'duplicate';
    });
  }

  recordStock(eventId: string, sku: string, tubs: number): Outcome {
    return this.immediate((db) => {
      const outcome = this.appendEvent(eventId, { sku, tubs });
      if (outcome === 'appended') {
        this.unit(() =>
          db
            .prepare(
              'INSERT INTO stock (sku, stock_tubs) VALUES (:sku, :tubs) ON CONFLICT (sku) DO UPDATE SET stock_tubs = :tubs',
            )
            .run({ sku, tubs }),
        );
      }
      return outcome;
    });
  }

  readStock(): StockRow[] {
    return [
      ...this.db
        .prepare<[], StockRow>(
          'SELECT s.sku AS sku, s.stock_tubs AS tubs FROM stock AS s ORDER BY s.sku',
        )
        .iterate(),
    ];
  }

  close(): void {
    if (this.db.open) this.db.close();
  }
}
