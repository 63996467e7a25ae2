// The store after checker step 3: the table guards itself with constraints.
import Database from 'better-sqlite3';

export type Outcome = 'appended' | 'duplicate';
export type StockRow = { sku: string; tubs: number };

const SHOP_TABLES = `
  CREATE TABLE IF NOT EXISTS stock (
    sku TEXT PRIMARY KEY,
    stock_tubs INTEGER NOT NULL CHECK (stock_tubs >= 0)
  ) STRICT;`;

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
