import Database from 'better-sqlite3';

export class Bank {
  private readonly db: Database.Database;

  constructor(path: string) {
    this.db = new Database(path);
    this.db.exec(
      'CREATE TABLE IF NOT EXISTS accounts (name TEXT PRIMARY KEY, pence INTEGER NOT NULL) STRICT',
    );
  }

  transfer(from: string, to: string, pence: number): number {
    const find = this.db.prepare('SELECT pence FROM accounts WHERE name = ?').pluck();
    const add = this.db.prepare('UPDATE accounts SET pence = pence + ? WHERE name = ?');
    const work = this.db.transaction(() => {
      if ((find.get(from) as number) < pence)
        throw Object.assign(new Error(`${from} has too little`), { code: 'NO_FUNDS' });
      add.run(-pence, from);
      add.run(pence, to);
      return find.get(from) as number;
    });
    return work.immediate();
  }
}
