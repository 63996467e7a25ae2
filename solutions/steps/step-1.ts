// The store after checker step 1: a file and a stock table.
import Database from 'better-sqlite3';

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

  readStock(): StockRow[] {
    const listStock = this.db.prepare('SELECT sku, stock_tubs AS tubs FROM stock ORDER BY sku');
    return listStock.all() as StockRow[];
  }

  close(): void {
    this.db.close();
  }
}
