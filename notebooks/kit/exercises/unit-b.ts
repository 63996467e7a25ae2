import { codeOf, describeEnding } from '../ending.js';
import { newFile, withConnection } from '../scratch.js';
import { shopAtVersion } from '../shop.js';
import { rowsOf, readTables } from '../read-tables.js';
import { usingStore } from '../store.js';
import type { Store } from '../store.js';
import { demand, tableHolds, runExercise } from './trial.js';

const E1 = ['e1', '{"sku":"vanilla","tubs":2}'];

const EDITS = [
  "UPDATE events SET payload = '{}'",
  'DELETE FROM events',
  "INSERT OR REPLACE INTO events VALUES ('e1', '{}')",
];

const FAILING_UPGRADE = [
  'CREATE TABLE rota (day TEXT)',
  "INSERT INTO rota VALUES ('Monday')",
  'DELETE FROM no_such_table',
].map((sql, from) => ({ from, sql }));

const open = (file: string) => () => usingStore(file, (store) => store.initialize());

export function twoFiles(): void {
  runExercise(
    'twoFiles',
    "Last month's file is upgraded, and next year's is left alone.",
    (trial) => {
      const fresh = newFile();
      trial.expectToWork('On a new file, your initialize()', fresh, open(fresh));
      withConnection(fresh, (db) => db.prepare('INSERT INTO events VALUES (?, ?)').run(E1));
      for (const sql of EDITS) {
        trial.watch(sql, fresh, () => withConnection(fresh, (db) => void db.exec(sql)));
        demand(
          tableHolds(fresh, 'events', E1),
          "That changed history in your store's new file. The migration that makes the tables has to make their triggers too.",
        );
      }
      const [older, newer] = [shopAtVersion(1), shopAtVersion(3)];
      const upgrade = trial.watch("On last month's file, your initialize()", older, open(older));
      demand(
        'returned' in upgrade,
        "The owner 'shop' is at schema version 1 in this file, so only the second migration is due. Does initialize() name that owner?",
      );
      demand(
        tableHolds(older, 'stock', ['vanilla', 2, 0]) &&
          tableHolds(older, 'schema_version', ['shop', 2]),
        'Your store should add reorder_level as 0, keep vanilla at 2, and record schema version 2. Does initialize() call migrate()?',
      );
      trial.keep();
      const ending = trial.watch("On next year's file, your initialize()", newer, open(newer));
      demand(
        codeOf(ending) === 'UNSUPPORTED_SCHEMA' && tableHolds(newer, 'schema_version', ['shop', 3]),
        'Your store should throw UNSUPPORTED_SCHEMA, and change nothing.',
      );
      trial.keep();
      trial.watch('With a last migration that fails, your migrate()', older, () =>
        usingStore(older, (store) => store.migrate('rota', FAILING_UPGRADE)),
      );
      demand(
        tableHolds(older, 'rota'),
        'Half of a failed upgrade is in the file. All of an upgrade has to be kept, or none.',
      );
    },
  );
}

export function newGround(): void {
  runExercise(
    'newGround',
    'Three calls, three endings, and the file agrees with each.',
    (trial) => {
      const file = shopAtVersion(2);
      const count =
        (...args: Parameters<Store['recordStock']>) =>
        () =>
          usingStore(file, (store) => store.recordStock(...args), { busyTimeoutMs: 50 });
      const shelf = (): string =>
        rowsOf(readTables(file), 'stock')
          .map(([sku, tubs]) => `${tubs} ${sku}`)
          .join(', ');

      trial.expectToWork('Counting 9 vanilla as e2', file, count('e2', 'vanilla', 9));
      const flavour = trial.watch(
        'Another flavour: counting 5 mango as e3',
        file,
        count('e3', 'mango', 5),
      );
      demand(
        describeEnding(flavour) === "returned 'appended'" && shelf() === '9 vanilla, 5 mango',
        "A new count should be stored, and return 'appended'.",
      );
      trial.keepLine(`Another flavour: e3 ${describeEnding(flavour)}. The shelf has ${shelf()}.`);

      const retry = trial.watch(
        'A retry: counting 2 vanilla as e1 again',
        file,
        count('e1', 'vanilla', 2),
      );
      demand(
        describeEnding(retry) === "returned 'duplicate'",
        "A retry should return 'duplicate'.",
      );
      demand(
        shelf() === '9 vanilla, 5 mango',
        'The retry wound the shelf back. Only a count that is news may change the stock.',
      );
      trial.keepLine(`A retry: e1 ${describeEnding(retry)}. The shelf has ${shelf()}.`);

      const conflict = trial.watch('Counting 7 vanilla as e1', file, count('e1', 'vanilla', 7));
      demand(
        codeOf(conflict) === 'EVENT_CONFLICT',
        'e1 says 2 tubs, so this is a conflict and no retry. It should be refused with EVENT_CONFLICT.',
      );

      const reordered = trial.watch('Sending e1 with its keys in another order', file, () =>
        usingStore(file, (store) =>
          store.immediate(() => store.appendEvent('e1', { tubs: 2, sku: 'vanilla' })),
        ),
      );
      demand(
        describeEnding(reordered) === "returned 'duplicate'",
        'That is the same value as the stored one, in another spelling. It is a duplicate.',
      );

      const rival = withConnection(file, (db) => {
        db.exec('BEGIN IMMEDIATE');
        return trial.watch(
          'While a rival holds the lock, counting 4 mango as e4',
          file,
          count('e4', 'mango', 4),
        );
      });
      demand(
        codeOf(rival) === 'SQLITE_BUSY',
        'A store that cannot get the lock should let SQLITE_BUSY out.',
      );
      trial.keepLine(
        `A rival holds the lock: e4 ${describeEnding(rival)}. The shelf has ${shelf()}.`,
      );
    },
  );
}
