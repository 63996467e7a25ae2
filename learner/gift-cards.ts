// A right GiftCards, for `npm run test:mine` to run your tests on. Its rules are in docs/faults.md.
// There is nothing to write here. `npm run faults` puts other stores in this file's place.
import Database from 'better-sqlite3';

export type Card = { name: string; pence: number };
export type Outcome = 'spent' | 'duplicate';

export class CardError extends Error {
  readonly code: string;
  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

const TABLES = `
  CREATE TABLE IF NOT EXISTS cards (name TEXT PRIMARY KEY, pence INTEGER NOT NULL) STRICT;
  CREATE TABLE IF NOT EXISTS spends (id TEXT PRIMARY KEY, name TEXT, pence INTEGER) STRICT;`;
const ADD_CARD = 'INSERT INTO cards (name, pence) VALUES (?, ?) ON CONFLICT (name) DO NOTHING';
const ADD_SPEND = 'INSERT INTO spends (id, name, pence) VALUES (?, ?, ?)';
const CHARGE = 'UPDATE cards SET pence = pence - ? WHERE name = ?';

export class GiftCards {
  private readonly db: Database.Database;

  constructor(path: string) {
    this.db = new Database(path, { timeout: 100 });
    this.db.pragma('journal_mode = WAL');
    this.db.exec(TABLES);
  }

  issue(name: string, pence: number): void {
    const { changes } = this.db.prepare(ADD_CARD).run(name, pence);
    if (changes === 0) throw new CardError('CARD_EXISTS', 'That name has a card.');
  }

  spend(id: string, name: string, pence: number): Outcome {
    const work = (): Outcome => {
      if (this.db.prepare('SELECT id FROM spends WHERE id = ?').get(id)) return 'duplicate';
      if (pence > this.balance(name)) throw new CardError('NOT_ENOUGH', 'Too little is left.');
      this.db.prepare(ADD_SPEND).run(id, name, pence);
      this.db.prepare(CHARGE).run(pence, name);
      return 'spent';
    };
    // The driver's own way to run work in a transaction.
    return this.db.transaction(work).immediate();
  }

  balance(name: string): number {
    const find = this.db.prepare('SELECT pence FROM cards WHERE name = ?');
    return (find.pluck().get(name) as number | undefined) ?? 0;
  }

  list(): Card[] {
    return this.db.prepare('SELECT name, pence FROM cards ORDER BY name').all() as Card[];
  }

  close(): void {
    this.db.close();
  }
}
