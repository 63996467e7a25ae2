// The store after checker step 4: an event beside each count.
import Database from 'better-sqlite3';

export type Outcome = 'appended' | 'duplicate';
export type StockRow = { sku: string; tubs: number };

const SHOP_TABLES = `
  CREATE TABLE IF NOT EXISTS stock (
    sku TEXT PRIMARY KEY,
    stock_tubs INTEGER NOT NULL CHECK (stock_tubs >= 0)
  ) STRICT;
  CREATE TABLE IF NOT EXISTS events (event_id TEXT PRIMARY KEY, payload TEXT NOT NULL) STRICT;`;

export class StateStore {
  private readonly db: Database.Database;

  constructor(path: string) {
    this.db = new Database(path);
  }

  initialize(): void {
    this.db.exec(SHOP_TABLES);
  }

  recordStock(eventId: string, sku: string, tubs: number): Outcome {
    const setCount = this.db.prepare(`INSERT INTO stock (sku, stock_tubs) VALUES (?, ?)
      ON CONFLICT (sku) DO UPDATE SET stock_tubs = excluded.stock_tubs`);
    setCount.run(sku, tubs);
    // If anything goes wrong here, the two tables disagree for good.
    const addEvent = this.db.prepare('INSERT INTO events (event_id, payload) VALUES (?, ?)');
    addEvent.run(eventId, JSON.stringify({ sku, tubs }));
    return 'appended';
  }

  readStock(): StockRow[] {
    const listStock = this.db.prepare('SELECT sku, stock_tubs AS tubs FROM stock ORDER BY sku');
    return listStock.all() as StockRow[];
  }

  close(): void {
    this.db.close();
  }
}
