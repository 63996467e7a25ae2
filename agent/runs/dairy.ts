// The outside world. It has a file of its own, which no transaction of ours can roll back.
import Database from 'better-sqlite3';

export type Order = { id: string; sku: string; tubs: number };

/** Each run is a day of its own, and starts with this in the freezer. */
export const OPENING_STOCK: Record<string, number> = { fig: 2, mint: 0 };
/** The van has room for only so many tubs of a flavour, whatever was ordered. */
const VAN_HOLDS = 4;

export class Dairy {
  private readonly db: Database.Database;

  constructor(path: string) {
    this.db = new Database(path);
    this.db.exec(`CREATE TABLE IF NOT EXISTS orders (
      order_id TEXT PRIMARY KEY, day TEXT NOT NULL, sku TEXT NOT NULL, tubs INTEGER NOT NULL) STRICT`);
  }

  /** Returns the tubs delivered. A repeated id gets the same answer, and no second delivery. */
  order(day: string, { id, sku, tubs }: Order): number {
    const insert = this.db.prepare('INSERT INTO orders VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING');
    insert.run(id, day, sku, Math.min(tubs, VAN_HOLDS));
    return this.db.prepare('SELECT tubs FROM orders WHERE order_id = ?').pluck().get(id) as number;
  }

  deliveries(day: string): Order[] {
    const sql = 'SELECT order_id AS id, sku, tubs FROM orders WHERE day = ? ORDER BY rowid';
    return this.db.prepare(sql).all(day) as Order[];
  }

  /** What somebody who opens the freezer would count. */
  count(day: string, sku: string): number {
    const delivered = this.deliveries(day).filter((order) => order.sku === sku);
    return delivered.reduce((sum, { tubs }) => sum + tubs, OPENING_STOCK[sku] ?? 0);
  }

  close(): void {
    this.db.close();
  }
}
