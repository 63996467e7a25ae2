// Every way out of immediate(). Checker step 5 can't judge this alone: it also needs the pragmas.
import { isDeepStrictEqual } from 'node:util';
import { codeOf, describeEnding, settle } from '../ending.js';
import type { Ending } from '../ending.js';
import { readTables } from '../read-tables.js';
import type { Connection } from '../scratch.js';
import { lucysShop } from '../shop.js';
import { usingStore } from '../store.js';
import { demandWorkingStore, tubsOf } from './own-store.js';
import { demand, runExercise } from './trial.js';
import type { Trial } from './trial.js';

const SET_NINE = 'UPDATE stock SET stock_tubs = 9';
const REFUSED_AT_COMMIT = `
  CREATE TABLE orders (sku TEXT REFERENCES stock DEFERRABLE INITIALLY DEFERRED);
  INSERT INTO orders VALUES ('unheard of')`;

/** Runs work that sets vanilla to 9 and then does `rest`, after which nothing may be kept. */
function tryFailure(trial: Trial, story: string, rest: (db: Connection) => unknown): Ending {
  const file = lucysShop();
  const before = readTables(file);
  return usingStore(file, (store) => {
    let used: Connection | undefined;
    const ending = trial.watch(`${story}, your immediate()`, file, () =>
      store.immediate((db) => rest((used = db).exec(SET_NINE))),
    );
    demand(isDeepStrictEqual(readTables(file), before), 'What that work wrote was committed.');
    demand(!used?.inTransaction, 'The call is over, and its transaction is still open.');
    demand('threw' in ending, 'Nothing was kept, and the caller was told that all is well.');
    trial.keepLine(`${story}, nothing is kept, and the caller gets an error.`);
    return ending;
  });
}

function tryFailures(trial: Trial): void {
  const accident = new Error('the freezer door fell off');
  const thrown = tryFailure(trial, 'When work throws', () => {
    throw accident;
  });
  demand('threw' in thrown && thrown.threw === accident, 'That is not the error that work threw.');

  const early = tryFailure(trial, 'When SQLite has rolled back already', (db) =>
    db.exec('UPDATE OR ROLLBACK stock SET stock_tubs = -1'),
  );
  demand(
    codeOf(early) === 'SQLITE_CONSTRAINT_CHECK',
    'Work threw SQLITE_CONSTRAINT_CHECK, and another error took its place.',
  );

  const refused = tryFailure(trial, 'When COMMIT fails', (db) => db.exec(REFUSED_AT_COMMIT));
  demand(
    codeOf(refused) === 'SQLITE_CONSTRAINT_FOREIGNKEY',
    'COMMIT was made to throw, and another error took its place.',
  );

  const promised = tryFailure(trial, 'When work returns a promise', () => Promise.resolve());
  demand(codeOf(promised) === 'ASYNC_TRANSACTION', 'The code should be ASYNC_TRANSACTION.');
}

function tryNesting(trial: Trial): void {
  const file = lucysShop();
  let inner: Ending = { returned: undefined };
  let isOuterOpen = false;
  trial.watch('With a nested call in its work, the outer immediate()', file, () =>
    usingStore(file, (store) =>
      store.immediate((db) => {
        db.exec(SET_NINE);
        inner = settle(() => store.immediate(() => {}));
        isOuterOpen = db.inTransaction;
      }),
    ),
  );
  demand(
    codeOf(inner) === 'NESTED_TRANSACTION',
    `The inner call should be refused with NESTED_TRANSACTION, and it ${describeEnding(inner)}`,
  );
  demand(
    isOuterOpen,
    'The inner call was refused, and on its way out it ended the outer transaction, which was not its own.',
  );
  demand(tubsOf(file, 'vanilla') === 9, 'The outer work returned, and its write was not kept.');
  trial.keepLine(`A nested call ${describeEnding(inner)}`);
}

export function waysOut(): void {
  runExercise('waysOut', 'However work ends, the file is whole and the caller knows.', (trial) => {
    demandWorkingStore();
    tryFailures(trial);
    tryNesting(trial);
  });
}
