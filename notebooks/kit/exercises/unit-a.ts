import { isDeepStrictEqual } from 'node:util';
import { codeOf, settle, show, describeEnding } from '../ending.js';
import { newFile, withConnection } from '../scratch.js';
import type { Connection } from '../scratch.js';
import { rowsOf, readTables } from '../read-tables.js';
import { usingStore } from '../store.js';
import type { Store } from '../store.js';
import { countTubs } from '../supplied/count-tubs.js';
import type { CountResult } from '../supplied/count-tubs.js';
import { tryEachPath } from './boundary.js';
import type { Boundary } from './boundary.js';
import { logStatements } from './statement-log.js';
import { demand, tableHolds, runExercise } from './trial.js';

type Write = (db: Connection, sku: string, tubs: number) => void;

const LOOSE_TABLE = 'CREATE TABLE stock (sku TEXT, stock_tubs INTEGER);';

export function firstRow(addProduct: Write): void {
  runExercise('firstRow', 'Both rows are in the file, apostrophe and all.', (trial) => {
    const file = newFile(LOOSE_TABLE);
    const statements: Set<string>[] = [];
    const add = (sku: string, tubs: number) => () =>
      withConnection(file, (db) => {
        statements.push(logStatements(db).statements);
        return addProduct(db, sku, tubs);
      });
    trial.expectToWork("addProduct(db, 'vanilla', 2)", file, add('vanilla', 2));
    demand(
      !tableHolds(file, 'stock'),
      'The table is still empty. Prepare an INSERT, and then call run() on it.',
    );
    demand(
      tableHolds(file, 'stock', ['vanilla', 2]),
      'The row should say vanilla and 2. Values fill the question marks from left to right.',
    );
    trial.watch(`addProduct(db, "Lucy's special", 1)`, file, add("Lucy's special", 1));
    demand(
      !tableHolds(file, 'stock', ["Lucy's special", 1]),
      'The second product wiped out the first. It takes only an INSERT, and no DELETE.',
    );
    demand(
      tableHolds(file, 'stock', ['vanilla', 2], ["Lucy's special", 1]),
      'That worked for vanilla only. Put a ? in the SQL for each value, and hand sku and tubs to run().',
    );
    demand(
      isDeepStrictEqual(statements[0], statements[1]),
      'The rows are right, but a value is still pasted into the SQL. With a ? for each, the statement is the same for every product.',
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
    const fine = offer("'vanilla', 2), ('pistachio', 0");
    demand(
      codeOf(trial.watch('Offering 2 vanilla and 0 pistachio', file, fine)) !==
        'SQLITE_CONSTRAINT_CHECK',
      'Your CHECK refuses a good count. Any whole number from 0 up is fine, and so is 0 itself.',
    );
    demand(
      tableHolds(file, 'stock', ['vanilla', 2], ['pistachio', 0]),
      'Keep the names: the table is stock, and its columns are sku and stock_tubs.',
    );
    for (const [what, values = '', cure] of BAD_ROWS) {
      const ending = trial.watch(`Offering ${what}`, file, offer(values));
      demand(
        tableHolds(file, 'stock', ['vanilla', 2], ['pistachio', 0]),
        `The table accepted ${what}. ${cure}`,
      );
      demand(
        'threw' in ending,
        `The table dropped ${what}, and nobody was told. Leave out ON CONFLICT.`,
      );
      trial.keepLine(`Offering ${what} ${describeEnding(ending)}`);
    }
    demand(
      'threw' in trial.watch('Offering −40 tubs', file, offer("'mango', -40")),
      'The table accepted −40 tubs. The CHECK has to refuse every count below 0.',
    );
    demand(
      'returned' in trial.watch('Offering 2 mango', file, offer("'mango', 2")),
      'Two flavours may have the same count. Only sku has to be different in every row.',
    );
    demand(
      'returned' in trial.watch('Offering a million figs', file, offer("'fig', 1000000")),
      'Your CHECK refuses a good count. There is no upper limit.',
    );
  });
}

export function firstTransaction(atomically: Boundary): void {
  runExercise('firstTransaction', 'The same throw now leaves no trace.', (trial) =>
    tryEachPath(trial, atomically),
  );
}

export function toolCount(onCount: (store: Store, result: CountResult) => void): void {
  runExercise('toolCount', 'From the freezer, through your store, into the file.', (trial) => {
    /** Reports a count to a new shop, and gives the id of its event. */
    function report(result: CountResult): string {
      const file = newFile();
      const opening = settle(() => usingStore(file, (store) => store.initialize()));
      demand('returned' in opening, `This one needs your store, which ${describeEnding(opening)}`);
      trial.expectToWork(`onCount(store, ${show(result)})`, file, () =>
        usingStore(file, (store) => onCount(store, result)),
      );
      const tables = readTables(file);
      const [sku, tubs] = rowsOf(tables, 'stock')[0] ?? [];
      demand(
        sku === result.sku && tubs === result.tubs,
        `The file should hold ${result.tubs} ${result.sku}. Give recordStock() an event id, and then the sku and the tubs of every result.`,
      );
      return String(rowsOf(tables, 'events')[0]?.[0]);
    }

    const id = report(countTubs('call-41', 'mango'));
    trial.keep();
    demand(
      id === report(countTubs('call-41', 'mango')),
      "The same count, reported again, got another event id. Use the tool call's own id.",
    );
    demand(
      id !== report(countTubs('call-42', 'mango')),
      "A later count of mango got the same event id as the first. Use the tool call's own id.",
    );
    report(countTubs('call-43', 'pistachio'));
  });
}
