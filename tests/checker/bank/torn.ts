import Database from 'better-sqlite3';

export class Bank {
  constructor(path) {
    this.db = new Database(path);
    this.db.exec('CREATE TABLE IF NOT EXISTS accounts (name PRIMARY KEY, pence)');
  }

  transfer(from, to, pence) {
    const add = this.db.prepare('UPDATE accounts SET pence = pence + ? WHERE name = ?');
    add.run(-pence, from);
    add.run(pence, to);
  }
}
