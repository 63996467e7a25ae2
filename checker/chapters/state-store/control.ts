// The negative control: it hides what work throws, and claims success. Learners are given this
// file, so it has only what its two checks call.
import Database from 'better-sqlite3';

export class StateStore {
  private readonly db: Database.Database;

  constructor(path: string) {
    this.db = new Database(path);
  }

  initialize(): void {
    this.db.exec('CREATE TABLE stock (sku, stock_tubs); CREATE TABLE events (event_id, payload)');
  }

  immediate(work: (db: Database.Database) => unknown): unknown {
    try {
      return this.db.transaction(work)(this.db);
    } catch {
      return undefined;
    }
  }
}
