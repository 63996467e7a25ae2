// Your Till. The rules, such as M1, are in docs/contract-5.md, and the tables are yours to design.
// Add any functions that you like. `npm run check -- --chapter 5` shows how far you have got.
import type Database from 'better-sqlite3';

export type Connection = Database.Database;

/** What this chapter needs of a StateStore. */
export interface Store {
  migrate(owner: string, migrations: readonly { from: number; sql: string }[]): void;
  immediate<T>(work: (db: Connection) => T): T;
}

export type Outcome = 'done' | 'duplicate';
/** `pence` is the price of one tub. */
export type Line = { sku: string; tubs: number; pence: number };
/** `refunded` counts tubs. */
export type Sale = { place: string; lines: (Line & { refunded: number })[] };
/** `pence` is for all of those tubs. */
export type Takings = { sku: string; tubs: number; pence: number };

/** A refusal. docs/contract-5.md lists the codes. */
export class TillError extends Error {
  readonly code: string;
  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

/** Last year's program ran this migration, so it stays first in your list, as it is. */
export const LAST_YEAR = {
  from: 0,
  sql: `CREATE TABLE daybook (
    ticket INTEGER, place TEXT, flavour TEXT NOT NULL, tubs INTEGER NOT NULL, pounds REAL) STRICT`,
};

export class Till {
  constructor(store: Store) {
    throw new Error('Not built yet: the constructor');
  }

  receive(id: string, place: string, sku: string, tubs: number): Outcome {
    throw new Error('Not built yet: receive()');
  }

  move(id: string, from: string, to: string, sku: string, tubs: number): Outcome {
    throw new Error('Not built yet: move()');
  }

  sell(id: string, place: string, lines: readonly Line[]): Outcome {
    throw new Error('Not built yet: sell()');
  }

  refund(id: string, saleId: string, sku: string, tubs: number): Outcome {
    throw new Error('Not built yet: refund()');
  }

  takings(): Takings[] {
    throw new Error('Not built yet: takings()');
  }

  sale(id: string): Sale | undefined {
    throw new Error('Not built yet: sale()');
  }
}
