// The store after checker step 5: one boundary around both writes.
import Database from 'better-sqlite3';

export type Outcome = 'appended' | 'duplicate';
export type StockRow = { sku: string; tubs: number };

/** A refusal by the store. Callers tell one from another by its `code`. */
export class StoreError extends Error {
  readonly code: string;
  constructor(code: string, message: string) {
    super(message);
    this.code = code;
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

  constructor(path: string, options: { busyTimeoutMs?: number } = {}) {
    this.db = new Database(path, { timeout: options.busyTimeoutMs ?? 1000 });
    // WAL lets others read while we write. FULL makes each commit wait for the disk.
    this.db.pragma('journal_mode = WAL');
    this.db.pragma('synchronous = FULL');
    this.db.pragma('fullfsync = ON'); // Without this, macOS doesn't wait for the drive itself.
    this.db.pragma('foreign_keys = ON');
  }

  initialize(): void {
    this.db.exec(SHOP_TABLES);
  }

  immediate<T>(work: (db: Database.Database) => T): T {
    if (this.db.inTransaction) {
      throw new StoreError('NESTED_TRANSACTION', 'a transaction is already open');
    }
    this.db.exec('BEGIN IMMEDIATE');
    try {
      const result = work(this.db);
      if (result instanceof Promise) {
        throw new StoreError('ASYNC_TRANSACTION', 'work must finish before it returns');
      }
      this.db.exec('COMMIT');
      return result;
    } catch (error) {
      // SQLite may have rolled back already. A second ROLLBACK would fail, and hide this error.
      if (this.db.inTransaction) this.db.exec('ROLLBACK');
      throw error;
    }
  }

  recordStock(eventId: string, sku: string, tubs: number): Outcome {
    return this.immediate((db) => {
      const setCount = db.prepare(`INSERT INTO stock (sku, stock_tubs) VALUES (?, ?)
        ON CONFLICT (sku) DO UPDATE SET stock_tubs = excluded.stock_tubs`);
      setCount.run(sku, tubs);
      const addEvent = db.prepare('INSERT INTO events (event_id, payload) VALUES (?, ?)');
      addEvent.run(eventId, JSON.stringify({ sku, tubs }));
      return 'appended';
    });
  }

  readStock(): StockRow[] {
    const listStock = this.db.prepare('SELECT sku, stock_tubs AS tubs FROM stock ORDER BY sku');
    return listStock.all() as StockRow[];
  }

  close(): void {
    this.db.close();
  }
}
