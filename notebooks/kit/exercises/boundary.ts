// Tests that Units A and B share, for a function that runs work in a transaction.
import { codeOf, settle } from '../ending.js';
import type { Ending } from '../ending.js';
import { withConnection } from '../scratch.js';
import type { Connection } from '../scratch.js';
import { lucysShop } from '../shop.js';
import { demand, tableHolds } from './trial.js';
import type { Trial } from './trial.js';

export type Boundary = (db: Connection, work: (db: Connection) => unknown) => unknown;

const SET_NINE = "UPDATE stock SET stock_tubs = 9 WHERE sku = 'vanilla'";
const ACCIDENT = new Error('the freezer door fell off');

const threw = (ending: Ending, error: unknown): boolean =>
  'threw' in ending && ending.threw === error;

function canWrite(file: string): boolean {
  return withConnection(
    file,
    (rival) => 'returned' in settle(() => rival.exec('PRAGMA busy_timeout = 0; BEGIN IMMEDIATE')),
  );
}

function tryWorkThatThrows(trial: Trial, boundary: Boundary): void {
  const file = lucysShop();
  withConnection(file, (db) => {
    const ending = trial.watch('With work that sets vanilla to 9 and then throws, it', file, () =>
      boundary(db, () => {
        db.exec(SET_NINE);
        throw ACCIDENT;
      }),
    );
    demand(
      tableHolds(file, 'stock', ['vanilla', 2]),
      'Work threw, yet its write is in the file. On that path the transaction has to end in ROLLBACK, and never in COMMIT.',
    );
    demand(
      !db.inTransaction,
      'Work threw, and the transaction is still open. Nothing ran ROLLBACK.',
    );
    demand(
      codeOf(ending) !== 'SQLITE_ERROR',
      "A later statement failed, and its error replaced work's. Does a finally still run COMMIT?",
    );
    demand(
      threw(ending, ACCIDENT),
      'The caller never got the error that work threw. After ROLLBACK, throw it again.',
    );
    trial.keep();
  });
}

function tryWorkThatReturns(trial: Trial, boundary: Boundary): void {
  const file = lucysShop();
  withConnection(file, (db) => {
    const locks: boolean[] = [];
    const result = trial.expectToWork(
      "With work that sets vanilla to 9 and returns 'done', it",
      file,
      () =>
        boundary(db, (given) => {
          locks.push(!canWrite(file));
          given.exec(SET_NINE);
          return 'done';
        }),
    );
    demand(
      tableHolds(file, 'stock', ['vanilla', 9]),
      "Work returned, yet the observer can't see its write. COMMIT goes after work(db), and above the return.",
    );
    demand(locks.length === 1, 'Work has to run once. Keep what it returns, and return that.');
    demand(
      locks[0] === true,
      'Other writers could get in while work ran. Open with BEGIN IMMEDIATE.',
    );
    demand(result === 'done', 'Keep what work returned in a variable, and return it after COMMIT.');
  });
}

function trySqlitesOwnRollback(trial: Trial, boundary: Boundary): void {
  const file = lucysShop();
  withConnection(file, (db) => {
    const ending = trial.watch('With work that makes SQLite roll back by itself, it', file, () =>
      boundary(db, () => {
        settle(() => db.exec('UPDATE OR ROLLBACK stock SET stock_tubs = -1'));
        throw ACCIDENT;
      }),
    );
    demand('threw' in ending, 'Throw the error again whether or not you had to roll back.');
    demand(
      threw(ending, ACCIDENT),
      "The transaction was already over, so your ROLLBACK failed and hid work's error. Roll back only if db.inTransaction.",
    );
  });
}

export function tryEachPath(trial: Trial, boundary: Boundary): void {
  tryWorkThatThrows(trial, boundary);
  tryWorkThatReturns(trial, boundary);
  trySqlitesOwnRollback(trial, boundary);
}

export function tryRefusedCommit(trial: Trial, boundary: Boundary): void {
  const file = lucysShop();
  withConnection(file, (db) => {
    // A deferred foreign key is not looked at until COMMIT, which then fails.
    db.exec('CREATE TABLE orders (sku TEXT REFERENCES stock DEFERRABLE INITIALLY DEFERRED)');
    const commit = trial.watch('With work whose COMMIT is refused, it', file, () =>
      boundary(db, () => void db.exec("INSERT INTO orders VALUES ('no such flavour')")),
    );
    demand(
      'threw' in commit && !db.inTransaction,
      'COMMIT can fail too. Put it inside the try, so that your catch rolls back and throws.',
    );
  });
}

export function tryUnfinishedWork(trial: Trial, boundary: Boundary): void {
  const file = lucysShop();
  withConnection(file, (db) => {
    const ending = trial.watch('With async work that sets vanilla to 9, it', file, () =>
      boundary(db, async () => void db.exec(SET_NINE)),
    );
    demand(
      codeOf(ending) === 'ASYNC_TRANSACTION' && tableHolds(file, 'stock', ['vanilla', 2]),
      'Unfinished work has to be refused and rolled back. COMMIT goes below the promise guard.',
    );
  });
}

export function tryNesting(trial: Trial, boundary: Boundary): void {
  const file = lucysShop();
  withConnection(file, (db) => {
    const inner = (): unknown => codeOf(settle(() => boundary(db, () => {})));
    const ending = trial.watch('With work that catches a nested call, and goes on, it', file, () =>
      boundary(db, () => [inner(), void db.exec(SET_NINE)][0]),
    );
    demand(
      'returned' in ending && ending.returned === 'NESTED_TRANSACTION',
      'A nested call has to be refused, and leave the outer one alone. That guard goes above BEGIN.',
    );
  });
}
