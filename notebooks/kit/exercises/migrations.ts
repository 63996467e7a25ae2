// Unit B's two exercises on schema versions: migrate() itself, and then the shop's own list.
import { isDeepStrictEqual } from 'node:util';
import { codeOf, describeEnding, settle, show } from '../ending.js';
import { readTables, rowsOf } from '../read-tables.js';
import { newFile, withConnection } from '../scratch.js';
import { shopAtVersion } from '../shop.js';
import { usingStore } from '../store.js';
import { withRival } from './own-store.js';
import { demand, runExercise, tableHolds } from './trial.js';
import type { Trial } from './trial.js';

const E1 = ['e1', '{"sku":"vanilla","tubs":2}'];

const EDITS = [
  "UPDATE events SET payload = '{}'",
  'DELETE FROM events',
  "INSERT OR REPLACE INTO events VALUES ('e1', '{}')",
];

/** Each migration leaves its number in the table `ran`, every time that it is run. */
const numbered = (length: number): string[] =>
  Array.from(
    { length },
    (_, from) => `CREATE TABLE IF NOT EXISTS ran (migration); INSERT INTO ran VALUES (${from})`,
  );

function migrate(file: string, owner: string, list: string[]): void {
  const migrations = list.map((sql, from) => ({ from, sql }));
  usingStore(file, (store) => store.migrate(owner, migrations));
}

const migrationsRun = (file: string): string => show(rowsOf(readTables(file), 'ran').flat());

const versionOf = (file: string, owner: string): unknown =>
  rowsOf(readTables(file), 'schema_version').find(([name]) => name === owner)?.[1];

function tryGrowingList(trial: Trial): void {
  const file = newFile();
  for (const length of [1, 3, 3]) {
    trial.expectToWork(`migrate('rota', …) with a list of ${length}`, file, () =>
      migrate(file, 'rota', numbered(length)),
    );
    const [wanted, stored] = [show([...Array(length).keys()]), versionOf(file, 'rota')];
    demand(
      migrationsRun(file) === wanted,
      `The migrations run on this file should be ${wanted}, and they are ${migrationsRun(file)}.`,
    );
    demand(
      stored !== undefined,
      'The migration ran, but this owner has no row in schema_version. What in your code would add one? An UPDATE never does.',
    );
    demand(
      stored === length,
      `The right migrations ran, but the file says schema version ${stored}, and not ${length}.`,
    );
  }
  trial.expectToWork("migrate('van', …) with a list of 1", file, () =>
    migrate(file, 'van', ['CREATE TABLE van (stop)']),
  );
  demand(
    tableHolds(file, 'schema_version', ['rota', 3], ['van', 1]) &&
      readTables(file).some(({ name }) => name === 'van'),
    'Each owner has a schema version of its own. This one was at 0, so its migration was due.',
  );
  trial.keep();
}

function tryFailingList(trial: Trial): void {
  const file = newFile();
  const ending = trial.watch('With a last migration that fails, your migrate()', file, () =>
    migrate(file, 'rota', [...numbered(2), 'DELETE FROM no_such_table']),
  );
  demand('threw' in ending, 'A migration failed, and the caller was told that all is well.');
  demand(
    readTables(file).length === 0,
    'The upgrade failed, and left a table in a file that had none. All of it has to be kept, or none.',
  );
}

function tryListBesideRival(trial: Trial): void {
  // The second turn is for a store that reads in one transaction, and writes in another.
  for (const turn of [1, 2]) {
    const file = newFile();
    const upgrade = () => migrate(file, 'rota', numbered(2));
    trial.expectToWork('While a rival starts up too, your migrate()', file, () =>
      withRival((transaction) => transaction === turn && upgrade(), upgrade),
    );
    demand(
      migrationsRun(file) === show([0, 1]),
      'A rival upgraded the file just before your transaction began, and you ran its migrations again. The schema version that you read was out of date.',
    );
  }
}

export function anyList(): void {
  runExercise(
    'anyList',
    'Each migration runs once, whatever fails and whoever else starts.',
    (trial) => {
      tryGrowingList(trial);
      tryFailingList(trial);
      tryListBesideRival(trial);
    },
  );
}

const open = (file: string) => () => usingStore(file, (store) => store.initialize());

function tryNewFile(trial: Trial): void {
  const file = newFile();
  const ending = trial.watch('On a new file, your initialize()', file, open(file));
  demand(
    !/near "(CREATE|ALTER)"/i.test(describeEnding(ending)),
    'One statement runs into the next. Each needs its closing bracket, and a semicolon to end it.',
  );
  if ('threw' in ending) throw ending.threw;
  const [owner, version] = rowsOf(readTables(file), 'schema_version')[0] ?? [];
  demand(owner !== undefined, 'After initialize(), the file records no schema version.');
  demand(owner === 'shop', `The file records the owner ${show(owner)}, and not 'shop'.`);
  demand(version === 2, `The file is at schema version ${version}, and not 2.`);
  trial.expectToWork('Counting 2 vanilla in the new file', file, () =>
    usingStore(file, (store) => store.recordStock('e1', 'vanilla', 2)),
  );
  const history = rowsOf(readTables(file), 'events');
  for (const sql of EDITS) {
    trial.watch(sql, file, () => withConnection(file, (db) => void db.exec(sql)));
    demand(
      tableHolds(file, 'events', ...history),
      "That changed history in your store's new file. The migration that makes the tables has to make their triggers too.",
    );
  }
}

function tryOlderFile(trial: Trial): void {
  const file = shopAtVersion(1);
  trial.expectToWork("On last month's file, your initialize()", file, open(file));
  const levels = settle(() =>
    withConnection(file, (db) => db.prepare('SELECT reorder_level FROM stock').pluck().all()),
  );
  demand('returned' in levels, "Last month's file has not gained a reorder_level.");
  demand(
    tableHolds(file, 'stock', ['vanilla', 2, 0]) && tableHolds(file, 'events', E1),
    'Vanilla should keep its 2 tubs and its event, and have the number 0 as its reorder_level.',
  );
  trial.keep();
  for (const level of ['NULL', '2.5']) {
    const sql = `UPDATE stock SET reorder_level = ${level}`;
    const ending = trial.watch(sql, file, () => withConnection(file, (db) => void db.exec(sql)));
    demand('threw' in ending, `The table accepted ${level} as a reorder_level.`);
  }
}

function tryNewerFile(trial: Trial): void {
  const file = shopAtVersion(3);
  const before = readTables(file);
  const ending = trial.watch("On next year's file, your initialize()", file, open(file));
  demand(
    codeOf(ending) === 'UNSUPPORTED_SCHEMA' && isDeepStrictEqual(readTables(file), before),
    'Your store should throw UNSUPPORTED_SCHEMA, and change nothing.',
  );
  trial.keep();
}

export function anyAge(): void {
  runExercise(
    'anyAge',
    "Last month's file is upgraded, and next year's is left alone.",
    (trial) => {
      tryNewFile(trial);
      tryOlderFile(trial);
      tryNewerFile(trial);
    },
  );
}
