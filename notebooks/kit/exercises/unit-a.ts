import { isDeepStrictEqual } from 'node:util';
import { settle, show, tell } from '../ending.js';
import { newFile, withConnection } from '../scratch.js';
import type { Connection } from '../scratch.js';
import { rowsOf, snapshot } from '../snapshot.js';
import { usingStore } from '../store.js';
import type { Store } from '../store.js';
import { countTubs } from '../supplied/count-tubs.js';
import type { CountResult } from '../supplied/count-tubs.js';
import { tryEachPath } from './boundary.js';
import type { Boundary } from './boundary.js';
import { demand, holds, runExercise } from './trial.js';

type Write = (db: Connection, sku: string, tubs: number) => void;

const LOOSE_TABLE = 'CREATE TABLE stock (sku TEXT, stock_tubs INTEGER);';

export function firstRow(addProduct: Write): void {
  runExercise('firstRow', 'Both rows are in the file, apostrophe and all.', (trial) => {
    const file = newFile(LOOSE_TABLE);
    const add = (sku: string, tubs: number) => () =>
      withConnection(file, (db) => addProduct(db, sku, tubs));
    trial.expectToWork("addProduct(db, 'vanilla', 2)", file, add('vanilla', 2));
    demand(
      !holds(file, 'stock'),
      'The table is still empty. Prepare an INSERT, and then call run() on it.',
    );
    demand(
      holds(file, 'stock', ['vanilla', 2]),
      'The row should say vanilla and 2. Values fill the question marks from left to right.',
    );
    trial.watch(`addProduct(db, "Lucy's special", 1)`, file, add("Lucy's special", 1));
    demand(
      holds(file, 'stock', ['vanilla', 2], ["Lucy's special", 1]),
      'That worked for vanilla only. Put a ? in the SQL for each value, and hand sku and tubs to run().',
    );
    trial.keep();
  });
}

export function readBack(readShelf: (db: Connection) => unknown): void {
  runExercise('readBack', 'A connection that wrote nothing has read it all back.', (trial) => {
    const file = newFile(
      `${LOOSE_TABLE} INSERT INTO stock VALUES ('vanilla', 2), ('mango', 5), ('pistachio', 0)`,
    );
    const rows = withConnection(file, readShelf);
    const got = `It returned ${show(rows)}.`;
    const expected = [
      { sku: 'mango', tubs: 5 },
      { sku: 'pistachio', tubs: 0 },
      { sku: 'vanilla', tubs: 2 },
    ];
    demand(
      Array.isArray(rows) && rows.length === 3,
      `The file holds three products. Return all() of a SELECT. ${got}`,
    );
    demand(
      rows.every(
        (row) =>
          Object.keys(row ?? {})
            .sort()
            .join() === 'sku,tubs',
      ),
      `Each row should have just sku and tubs. AS renames a column. ${got}`,
    );
    demand(isDeepStrictEqual(rows, expected), `The rows should be in order of sku. ${got}`);
    trial.keepLine(`readShelf(db) returned ${show(rows)}`);
  });
}

const BAD_ROWS = [
  ['a second vanilla', "'vanilla', 7", 'Make sku the PRIMARY KEY.'],
  ['−1 tubs', "'mango', -1", 'Give stock_tubs a CHECK.'],
  ['no count', "'mango', NULL", 'A CHECK lets NULL through. Add NOT NULL.'],
  ['2.5 tubs', "'mango', 2.5", 'INTEGER is only a suggestion until the table is STRICT.'],
  ['no sku', 'NULL, 3', 'Make the table STRICT.'],
];

export function constraints(createTable: string): void {
  runExercise('constraints', 'The table now guards itself.', (trial) => {
    const file = newFile(createTable);
    const offer = (values: string) => () =>
      withConnection(
        file,
        (db) => void db.exec(`INSERT INTO stock (sku, stock_tubs) VALUES (${values})`),
      );
    trial.expectToWork(
      'Offering 2 vanilla and 0 pistachio',
      file,
      offer("'vanilla', 2), ('pistachio', 0"),
    );
    for (const [what, values = '', cure] of BAD_ROWS) {
      const ending = trial.watch(`Offering ${what}`, file, offer(values));
      demand(
        holds(file, 'stock', ['vanilla', 2], ['pistachio', 0]),
        `The table accepted ${what}. ${cure}`,
      );
      trial.keepLine(`Offering ${what} ${tell(ending)}`);
    }
  });
}

export function firstTransaction(atomically: Boundary): void {
  runExercise('firstTransaction', 'The same throw now leaves no trace.', (trial) =>
    tryEachPath(trial, atomically),
  );
}

export function toolCount(onCount: (store: Store, result: CountResult) => void): void {
  runExercise('toolCount', 'From the freezer, through your store, into the file.', (trial) => {
    const file = newFile();
    const result = countTubs('call-41', 'mango');
    const opening = settle(() => usingStore(file, (store) => store.initialize()));
    demand('returned' in opening, `This one needs your store, which ${tell(opening)}`);
    trial.expectToWork(`onCount(store, ${show(result)})`, file, () =>
      usingStore(file, (store) => onCount(store, result)),
    );
    const tables = snapshot(file);
    const [sku, tubs] = rowsOf(tables, 'stock')[0] ?? [];
    demand(
      sku === 'mango' && tubs === 5,
      'The file should hold 5 mango. Which method of the store records a count?',
    );
    demand(
      rowsOf(tables, 'events')[0]?.[0] === 'call-41',
      "The event should be stored under the tool call's own id.",
    );
    trial.keep();
  });
}
