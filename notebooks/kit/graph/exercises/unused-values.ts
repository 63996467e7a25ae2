import { isDeepStrictEqual } from 'node:util';
import type { Store } from '../../../../chapters/starters/checkpoint-parts.js';
import { withCleanup } from '../../cleanup.js';
import { describeEnding, settle } from '../../ending.js';
import { demand, runExercise } from '../../exercises/trial.js';
import type { Trial } from '../../exercises/trial.js';
import { readTables, rowsOf } from '../../read-tables.js';
import { withConnection } from '../../scratch.js';
import { plainStore } from '../plain-store.js';
import { fileWith } from '../samples.js';

type Drop = (store: Store, thread: string) => void;

const [THREAD, OTHER] = ["Lucy's order-1", "Lucy's order-10"];
const DELETED = [1, 2.5, 7].map((tubs) => ({ menu: 1, tubs }));
/** The last is a replay: it goes back to a lower channel version, and has a new channel. */
const KEPT: Record<string, number>[] = [
  { menu: 1, tubs: 3 },
  { menu: 1, tubs: 1.5, price: 1.5 },
];
const NEEDED = KEPT.flatMap((versions) => Object.entries(versions).map((pair) => pair.join(' ')));

function trimmedFile(): string {
  const checkpoints = [...DELETED, ...KEPT];
  const file = fileWith(
    [THREAD, OTHER].map((thread) => ({ thread, checkpoints, writes: [['c5', 0, 'tubs']] })),
  );
  const sql = "DELETE FROM checkpoints WHERE thread_id = ? AND checkpoint_id <= 'c3'";
  withConnection(file, (db) => db.prepare(sql).run(THREAD));
  return file;
}

const valuesIn = (file: string): string[] =>
  rowsOf(readTables(file), 'channel_values')
    .filter(([thread]) => thread === THREAD)
    .map(([, , channel, version]) => `${channel} ${version}`)
    .sort();

const allElseIn = (file: string): unknown[][] =>
  readTables(file).flatMap(({ name, rows }) =>
    rows.filter(([thread]) => name !== 'channel_values' || thread !== THREAD),
  );

function withStore<T>(file: string, use: (store: Store) => T): T {
  const store = plainStore(file);
  return withCleanup(() => use(store), store.close);
}

function expectDropped(trial: Trial, drop: Drop): void {
  const file = trimmedFile();
  const before = allElseIn(file);
  withStore(file, (store) => trial.expectReturn('The call', () => drop(store, THREAD)));
  const left = valuesIn(file);
  trial.showLine(
    `The checkpoints name ${KEPT.map((versions) => JSON.stringify(versions)).join(' and ')}. The values left are: ${left.join(', ') || 'none'}.`,
  );
  demand(left.length > 0, 'Every value has gone: not one was matched with a checkpoint.');
  for (const value of NEEDED)
    demand(left.includes(value), `A checkpoint points at ${value}, which has gone.`);
  for (const value of left)
    demand(NEEDED.includes(value), `No checkpoint points at ${value}, and it is still there.`);
  demand(isDeepStrictEqual(allElseIn(file), before), 'Another thread or table has changed.');
  trial.keep();
}

function expectAllOrNothing(trial: Trial, drop: Drop, { tubs }: { tubs: number }): void {
  const file = trimmedFile();
  const before = valuesIn(file);
  const sql = `CREATE TRIGGER broken BEFORE DELETE ON channel_values WHEN OLD.version = '${tubs}'
    BEGIN SELECT RAISE(ABORT, 'disk error'); END`;
  withConnection(file, (db) => db.exec(sql));
  const ending = withStore(file, (store) => settle(() => drop(store, THREAD)));
  trial.showLine(`When deleting tubs ${tubs} fails, it ${describeEnding(ending)}`);
  demand(isDeepStrictEqual(valuesIn(file), before), 'A failure left the work half done.');
  demand('threw' in ending, 'The call failed, and the caller was not told.');
}

function expectSafeBesideAGraph(trial: Trial, drop: Drop): void {
  const file = trimmedFile();
  const replay = `INSERT OR IGNORE INTO checkpoints
    VALUES (?, '', 'c6', 'c5', '{"channel_versions":{"menu":1,"tubs":7}}', 'json', x'7b7d')`;
  let hasAskedForLock = false;
  withStore(file, (store) => {
    const immediate: Store['immediate'] = (work) => {
      hasAskedForLock = true;
      withConnection(file, (db) => db.prepare(replay).run(THREAD));
      return store.immediate(work);
    };
    trial.expectReturn('The call', () => drop({ ...store, immediate }, THREAD));
  });
  demand(
    hasAskedForLock,
    'It deletes inside read(), which begins without the write lock, so a graph can save in the middle. A change belongs in immediate().',
  );
  trial.showLine('Just before you take the write lock, a graph saves a checkpoint with tubs 7.');
  demand(valuesIn(file).includes('tubs 7'), 'The new checkpoint has lost its value.');
}

export function unusedValues(drop: Drop): void {
  runExercise('unusedValues', 'What nothing needs is gone, and the rest is whole.', (trial) => {
    expectDropped(trial, drop);
    for (const versions of DELETED) expectAllOrNothing(trial, drop, versions);
    expectSafeBesideAGraph(trial, drop);
  });
}
