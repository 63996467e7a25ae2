// The negative control: a bank with no transaction. Students can read it, so it does as little as it can.
import Database from 'better-sqlite3';

export class Bank {
  private readonly db: Database.Database;

  constructor(path: string) {
    this.db = new Database(path).exec('CREATE TABLE IF NOT EXISTS accounts (name, pence)');
  }

  transfer(from: string, to: string, pence: number): unknown {
    const add = this.db.prepare(
      'UPDATE accounts SET pence = pence + ? WHERE name = ? RETURNING pence',
    );
    add.get(pence, to);
    return add.pluck().get(-pence, from);
  }
}
