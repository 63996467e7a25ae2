import { codeOf, describeEnding } from '../ending.js';
import { withConnection } from '../scratch.js';
import { shopAtVersion } from '../shop.js';
import { rowsOf, readTables } from '../read-tables.js';
import { usingStore } from '../store.js';
import type { Store } from '../store.js';
import { demand, runExercise } from './trial.js';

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
