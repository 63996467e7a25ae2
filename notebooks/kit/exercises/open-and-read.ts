// The first four methods of the learner's store. Checker step 1 reads only an empty table.
import { isDeepStrictEqual } from 'node:util';
import { withCleanup } from '../cleanup.js';
import { readTables } from '../read-tables.js';
import { newFile, statementListener, withConnection } from '../scratch.js';
import type { Connection } from '../scratch.js';
import { usingStore } from '../store.js';
import type { Store } from '../store.js';
import { demand, runExercise } from './trial.js';
import type { Trial } from './trial.js';

const ROWS = [
  { sku: 'fig', tubs: 7 },
  { sku: 'mango', tubs: 0 },
  { sku: 'vanilla', tubs: 2 },
];

/** Initializes the store, and gives the connection on which it did so. */
function connectionOf(store: Store): Connection | undefined {
  let used: Connection | undefined;
  statementListener.onStatement = (_sql, db) => (used = db);
  withCleanup(
    () => store.initialize(),
    () => (statementListener.onStatement = undefined),
  );
  return used;
}

function tryReading(trial: Trial): void {
  const file = newFile();
  const initialize = () => usingStore(file, (store) => store.initialize());
  trial.expectToWork('On a new file, your initialize()', file, initialize);
  for (const table of ['stock', 'events']) {
    demand(
      readTables(file).some(({ name }) => name === table),
      `After initialize(), the file has no table called ${table}.`,
    );
  }
  trial.expectToWork("Another program's INSERT into stock", file, () =>
    withConnection(file, (db) => {
      db.exec(
        "INSERT INTO stock (sku, stock_tubs) VALUES ('mango', 0), ('vanilla', 2), ('fig', 7)",
      );
    }),
  );
  trial.expectToWork('The next morning, your initialize()', file, initialize);
  const rows = trial.expectToWork('Your readStock()', file, () =>
    usingStore(file, (store) => store.readStock()),
  );
  demand(
    Array.isArray(rows) && rows.length === ROWS.length,
    'Three products were put in the file, so readStock() should return a list of three.',
  );
  demand(
    ROWS.every((row) => rows.some((each) => isDeepStrictEqual(each, row))),
    'Each row should have two fields, called sku and tubs. A field gets its name from the SELECT.',
  );
  demand(isDeepStrictEqual(rows, ROWS), 'The rows are right, but they are not in order of sku.');
  trial.keep();
}

function tryConnection(trial: Trial, busyTimeoutMs: number | undefined): void {
  const wanted = busyTimeoutMs ?? 1000;
  function look(store: Store): void {
    const db = connectionOf(store);
    const wait = db?.pragma('busy_timeout', { simple: true });
    trial.showLine(`With busyTimeoutMs ${busyTimeoutMs}, your connection waits for ${wait} ms.`);
    demand(wait === wanted, `This store should wait for ${wanted} ms.`);
    trial.expectReturn('Your close()', () => store.close());
    demand(!db?.open, 'After close(), the connection is still open.');
  }
  usingStore(newFile(), look, busyTimeoutMs === undefined ? undefined : { busyTimeoutMs });
}

export function openAndRead(): void {
  runExercise('openAndRead', 'Your store opens a file, reads it, and closes it.', (trial) => {
    tryReading(trial);
    for (const busyTimeoutMs of [undefined, 250, 0]) tryConnection(trial, busyTimeoutMs);
  });
}
