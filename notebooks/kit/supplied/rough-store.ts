// Just enough of a store for chapter 1's text to cut the power under. It is no model: it has no
// constraints, never rolls back, and its REPLACE would lose a column that it doesn't know.
import Database from 'better-sqlite3';

export class StateStore {
  private readonly db: Database.Database;

  constructor(path: string) {
    this.db = new Database(path);
  }

  initialize(): void {
    this.db.exec(`CREATE TABLE stock (sku TEXT PRIMARY KEY, stock_tubs INTEGER);
      CREATE TABLE events (event_id TEXT PRIMARY KEY, payload TEXT)`);
  }

  recordStock(eventId: string, sku: string, tubs: number): void {
    const payload = JSON.stringify({ sku, tubs });
    this.db.exec('BEGIN');
    this.db.prepare('INSERT OR REPLACE INTO stock VALUES (?, ?)').run(sku, tubs);
    this.db.prepare('INSERT INTO events VALUES (?, ?)').run(eventId, payload);
    this.db.exec('COMMIT');
  }

  close(): void {
    this.db.close();
  }
}
