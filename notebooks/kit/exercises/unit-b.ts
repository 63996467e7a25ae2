import { codeOf, settle, describeEnding } from '../ending.js';
import { newFile, withConnection } from '../scratch.js';
import type { Connection } from '../scratch.js';
import { lucysShop, shopAtVersion, VERSION_TABLE } from '../shop.js';
import { rowsOf, readTables } from '../read-tables.js';
import { usingStore } from '../store.js';
import type { Migration, Store } from '../store.js';
import { StateStore as HastyStore } from '../supplied/hasty-store.js';
import { tryEachPath, tryNesting, tryRefusedCommit, tryUnfinishedWork } from './boundary.js';
import type { Boundary } from './boundary.js';
import { demand, tableHolds, runExercise } from './trial.js';

const E1 = ['e1', '{"sku":"vanilla","tubs":2}'];

export function catchIt(work: (db: Connection) => void): void {
  runExercise('catchIt', 'Caught: the count has changed, and no event says so.', (trial) => {
    const file = lucysShop();
    // With vanilla alone on the shelf, an UPDATE of every row would look right.
    withConnection(file, (db) => db.exec("INSERT INTO stock VALUES ('mango', 2)"));
    const store = new HastyStore(file);
    let hasEndedIt = false;
    let workEnding = settle(() => {});
    trial.watch('The hasty immediate(), given your work,', file, () =>
      store.immediate((db) => {
        workEnding = settle(() => work(db));
        hasEndedIt = !db.inTransaction;
        if ('threw' in workEnding) throw workEnding.threw;
      }),
    );
    store.close();
    const why = 'threw' in workEnding ? ` Your work ${describeEnding(workEnding)}` : '';
    const cure = /no such column: vanilla/.test(why) ? ". SQL's text goes in single quotes." : '';
    demand(
      !hasEndedIt,
      'Leave COMMIT and ROLLBACK to the store: its mistake is what we want to see.',
    );
    demand(
      rowsOf(readTables(file), 'stock').some(([sku, tubs]) => sku === 'vanilla' && tubs === 9),
      `Your work should first set vanilla to 9.${why}${cure}`,
    );
    demand(
      tableHolds(file, 'stock', ['vanilla', 9], ['mango', 2]),
      'Mango changed too. An UPDATE changes every row, unless its WHERE picks one out by its sku.',
    );
    demand(
      !String(codeOf(workEnding)).startsWith('SQLITE_'),
      `That error came from a slip in the SQL. Cause the failure on purpose, with throw new Error('…').${why}`,
    );
    demand(
      'threw' in workEnding && tableHolds(file, 'events', E1),
      'Your work should then throw, before any event is added.',
    );
    trial.keep();
  });
}

export function boundary(immediate: Boundary): void {
  runExercise('boundary', 'All or nothing, and the caller is told which.', (trial) => {
    tryEachPath(trial, immediate);
    tryRefusedCommit(trial, immediate);
    tryUnfinishedWork(trial, immediate);
    tryNesting(trial, immediate);
  });
}

const EDITS = [
  ["UPDATE events SET payload = '{}'", 'UPDATE'],
  ['DELETE FROM events', 'DELETE'],
  ["INSERT OR REPLACE INTO events VALUES ('e1', '{}')", 'INSERT'],
];

export function appendOnly(triggers: string): void {
  runExercise('appendOnly', 'History can grow, and nothing else.', (trial) => {
    const file = lucysShop();
    const run = (sql: string) => () => withConnection(file, (db) => void db.exec(sql));
    run(triggers)();
    demand(
      'returned' in settle(run(triggers)),
      'The shop opens every morning, so each trigger needs IF NOT EXISTS.',
    );
    for (const [sql = '', verb] of EDITS) {
      const ending = trial.watch(sql, file, run(sql));
      demand(
        tableHolds(file, 'events', E1),
        `That changed history. It takes a trigger BEFORE ${verb} ON events, with a name of its own.`,
      );
      demand(
        codeOf(ending) === 'SQLITE_CONSTRAINT_TRIGGER',
        'threw' in ending
          ? 'That failed only because SQLite could not run the trigger. A DELETE has no NEW row, and this trigger needs no WHEN.'
          : 'Nothing changed, but nobody was told. Fail the statement, with RAISE(ABORT, …).',
      );
      trial.keepLine(`${sql} ${describeEnding(ending)}`);
    }
    trial.watch('Adding e2', file, run("INSERT INTO events VALUES ('e2', '{}')"));
    demand(tableHolds(file, 'events', E1, ['e2', '{}']), 'A new event has to be let in.');
    const deleteE2 = "DELETE FROM events WHERE event_id = 'e2'";
    trial.watch(deleteE2, file, run(deleteE2));
    demand(
      tableHolds(file, 'events', E1, ['e2', '{}']),
      'The trigger has to guard every event, so it needs no WHEN.',
    );
  });
}

const ROTA = [
  'CREATE TABLE rota (day TEXT)',
  "INSERT INTO rota VALUES ('Monday')",
  "INSERT INTO rota VALUES ('Tuesday')",
].map((sql, from) => ({ from, sql }));

export function stepsDue(
  upgrade: (db: Connection, owner: string, migrations: readonly Migration[]) => void,
): void {
  runExercise('stepsDue', 'Each step runs once, and a newer file is turned away.', (trial) => {
    const file = newFile(VERSION_TABLE);
    const upTo = (length: number) => () =>
      withConnection(file, (db) => upgrade(db, 'rota', ROTA.slice(0, length)));
    const first = trial.watch(
      'At version 0, with two steps that make a table called rota and add Monday, it',
      file,
      upTo(2),
    );
    demand(
      codeOf(first) !== 'UNSUPPORTED_SCHEMA',
      'An old file is upgraded. Refuse only a version that is greater than migrations.length.',
    );
    demand(
      tableHolds(file, 'rota', ['Monday']),
      'At version 0 both steps are due, the one with from: 0 included. Give the sql of each to db.exec().',
    );
    demand(
      tableHolds(file, 'schema_version', ['rota', 2]),
      "The owner's version should now be the length of the list. Leave the list as it is: slice copies, and splice cuts.",
    );
    trial.watch('At version 2, with a third step that adds Tuesday, it', file, upTo(3));
    demand(
      tableHolds(file, 'rota', ['Monday'], ['Tuesday']),
      'Only the third step was due. Skip the steps that the file has had.',
    );
    trial.keep();
    const again = trial.watch('At version 3, with a list of three steps, it', file, upTo(3));
    demand(
      'returned' in again,
      'A version equal to the length of the list is up to date, and no error.',
    );
    const ending = trial.watch('At version 3, with a list of only two steps, it', file, upTo(2));
    demand(
      codeOf(ending) === 'UNSUPPORTED_SCHEMA' && tableHolds(file, 'schema_version', ['rota', 3]),
      'The file is newer than this list. Before writing anything, throw a StoreError: first the code UNSUPPORTED_SCHEMA, then a message.',
    );
    demand(
      codeOf(trial.watch('At version 3, with a list of one step, it', file, upTo(1))) ===
        'UNSUPPORTED_SCHEMA',
      'Refuse every version that is greater than migrations.length, however much greater.',
    );
    withConnection(file, (db) =>
      db.exec('DELETE FROM rota; UPDATE schema_version SET version = 1'),
    );
    trial.watch('At version 1, with a list of three steps, it', file, upTo(3));
    demand(
      tableHolds(file, 'rota', ['Monday'], ['Tuesday']),
      'Two steps were due. Run every step that the file has not had.',
    );
  });
}

const open = (file: string) => () => usingStore(file, (store) => store.initialize());

export function twoFiles(): void {
  runExercise(
    'twoFiles',
    "Last month's file is upgraded, and next year's is left alone.",
    (trial) => {
      const fresh = newFile();
      trial.expectToWork('On a new file, your initialize()', fresh, open(fresh));
      withConnection(fresh, (db) => db.prepare('INSERT INTO events VALUES (?, ?)').run(E1));
      for (const [sql = ''] of EDITS) {
        trial.watch(sql, fresh, () => withConnection(fresh, (db) => void db.exec(sql)));
        demand(
          tableHolds(fresh, 'events', E1),
          "That changed history in your store's new file. Are all three triggers in SHOP_TABLES?",
        );
      }
      const [older, newer] = [shopAtVersion(1), shopAtVersion(3)];
      const upgrade = trial.watch("On last month's file, your initialize()", older, open(older));
      demand(
        'returned' in upgrade,
        "The owner 'shop' is at version 1 in this file, so only the second step is due. Does initialize() name that owner?",
      );
      demand(
        tableHolds(older, 'stock', ['vanilla', 2, 0]) &&
          tableHolds(older, 'schema_version', ['shop', 2]),
        'Your store should add reorder_level, keep vanilla at 2, and record version 2. Does initialize() call migrate()?',
      );
      trial.keep();
      const ending = trial.watch("On next year's file, your initialize()", newer, open(newer));
      demand(
        codeOf(ending) === 'UNSUPPORTED_SCHEMA' && tableHolds(newer, 'schema_version', ['shop', 3]),
        'Your store should throw UNSUPPORTED_SCHEMA, and change nothing.',
      );
      trial.keep();
      const failing = [...ROTA, { from: ROTA.length, sql: 'DELETE FROM no_such_table' }];
      trial.watch('With a last step that fails, your migrate()', older, () =>
        usingStore(older, (store) => store.migrate('rota', failing)),
      );
      demand(
        tableHolds(older, 'rota'),
        'Half of a failed upgrade is in the file. migrate() has to call upgrade inside this.immediate().',
      );
    },
  );
}

export function threeFates(
  appendOnce: (db: Connection, eventId: string, text: string) => unknown,
): void {
  runExercise('threeFates', 'New, repeated and contradicted: each has its own answer.', (trial) => {
    const file = lucysShop();
    const send = (id: string, text: string): string => {
      const ending = trial.watch(`Sending ${id} as ${text}`, file, () =>
        withConnection(file, (db) => appendOnce(db, id, text)),
      );
      trial.keepLine(`Sending ${id} as ${text} ${describeEnding(ending)}`);
      return String('returned' in ending ? ending.returned : codeOf(ending));
    };
    const e2 = ['e2', '{"sku":"mango","tubs":5}'] as const;
    demand(
      send(...e2) === 'appended' && tableHolds(file, 'events', E1, [...e2]),
      "A new id is inserted, and the answer is 'appended'.",
    );
    demand(
      send('e1', '{"sku":"vanilla","tubs":2}') === 'duplicate',
      "A known id with the same payload gets the answer 'duplicate'. Look before you insert.",
    );
    demand(
      send('e1', '{"tubs":2,"sku":"vanilla"}') === 'duplicate',
      'That is the same value with its keys in another order. Compare with sameJson().',
    );
    demand(
      send('e1', '{"sku":"vanilla","tubs":9}') === 'EVENT_CONFLICT',
      'A known id with another payload should throw a StoreError: first the code EVENT_CONFLICT, then a message.',
    );
    demand(tableHolds(file, 'events', E1, [...e2]), 'Only the new event should have been written.');
    const otherFlavour = trial.watch('Sending e1 as 2 mango', file, () =>
      withConnection(file, (db) => appendOnce(db, 'e1', '{"sku":"mango","tubs":2}')),
    );
    demand(
      codeOf(otherFlavour) === 'EVENT_CONFLICT',
      'Any difference is a conflict. Compare the whole of each payload, with sameJson().',
    );
  });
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

      const replay = trial.watch(
        'A replay: counting 2 vanilla as e1 again',
        file,
        count('e1', 'vanilla', 2),
      );
      demand(
        describeEnding(replay) === "returned 'duplicate'",
        "A replay should return 'duplicate'.",
      );
      demand(
        shelf() === '9 vanilla, 5 mango',
        'The replay wound the shelf back. Return before setting the count.',
      );
      trial.keepLine(`A replay: e1 ${describeEnding(replay)}. The shelf has ${shelf()}.`);

      const conflict = trial.watch('Counting 7 vanilla as e1', file, count('e1', 'vanilla', 7));
      demand(
        codeOf(conflict) === 'EVENT_CONFLICT',
        'e1 says 2 tubs, so this is a conflict and no replay. Does appendEvent() call your appendOnce?',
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
