// The store after checker step 2: a count, passed as parameters.
import Database from 'better-sqlite3';

export type Outcome = 'appended' | 'duplicate';
export type StockRow = { sku: string; tubs: number };

const SHOP_TABLES = 'CREATE TABLE IF NOT EXISTS stock (sku TEXT, stock_tubs INTEGER)';

export class StateStore {
  private readonly db: Database.Database;

  constructor(path: string) {
    this.db = new Database(path);
  }

  initialize(): void {
    this.db.exec(SHOP_TABLES);
  }

  recordStock(eventId: string, sku: string, tubs: number): Outcome {
    const updateCount = this.db.prepare('UPDATE stock SET stock_tubs = ? WHERE sku = ?');
    if (updateCount.run(tubs, sku).changes === 0) {
      this.db.prepare('INSERT INTO stock (sku, stock_tubs) VALUES (?, ?)').run(sku, tubs);
    }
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
