import { isDeepStrictEqual } from 'node:util';
import { show } from '../ending.js';
import { newFile, withConnection } from '../scratch.js';
import type { Connection } from '../scratch.js';
import { rowsOf, readTables } from '../read-tables.js';
import { usingStore } from '../store.js';
import type { Store } from '../store.js';
import { countTubs } from '../supplied/count-tubs.js';
import type { CountResult } from '../supplied/count-tubs.js';
import { demandWorkingStore } from './own-store.js';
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

export function toolCount(onCount: (store: Store, result: CountResult) => void): void {
  runExercise('toolCount', 'From the freezer, through your store, into the file.', (trial) => {
    /** Reports a count to a new shop, and gives the id of its event. */
    function report(result: CountResult): string {
      const file = newFile();
      usingStore(file, (store) => store.initialize());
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

    demandWorkingStore();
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
