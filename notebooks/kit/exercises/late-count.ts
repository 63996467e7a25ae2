// Unit B's last problem.
import { isDeepStrictEqual } from 'node:util';
import { codeOf } from '../ending.js';
import { readTables } from '../read-tables.js';
import { newFile } from '../scratch.js';
import { usingStore } from '../store.js';
import type { Migration, Store } from '../store.js';
import {
  demandWorkingStore,
  expectToRecord,
  hasEvent,
  tryFailingWrites,
  tubsOf,
  withRival,
} from './own-store.js';
import { demand, runExercise } from './trial.js';
import type { Trial } from './trial.js';

type TimedCount = { sku: string; tubs: number; countedAt: number };
type RecordCount = (store: Store, eventId: string, count: TimedCount) => unknown;

/** Makes files for the learner's function, and sends it counts, each through a new store. */
interface Shops {
  open: () => string;
  send: (file: string, eventId: string, count: TimedCount) => unknown;
}

const vanilla = (tubs: number, countedAt: number): TimedCount => ({
  sku: 'vanilla',
  tubs,
  countedAt,
});

/** Each count in order of arrival, what the shelf should then say, and why. */
const ARRIVALS: [TimedCount, number, string][] = [
  [
    vanilla(5, 900),
    5,
    'This is the first count of vanilla in this file, so the shelf should say 5.',
  ],
  [vanilla(3, 1100), 3, 'This count is the latest, so the shelf should say 3.'],
  [vanilla(4, 1000), 3, 'A late count wound the shelf back. The one made at 1100 still stands.'],
  [
    vanilla(6, 1050),
    3,
    'A second late count wound the shelf back. Did the first one make you forget 1100?',
  ],
  [
    { sku: "Lucy's special", tubs: 1, countedAt: 800 },
    1,
    'This flavour has no later count. Each flavour has a time of its own.',
  ],
  [vanilla(8, 1200), 8, 'This count is the latest, so the shelf should say 8.'],
];

function tryArrivals(trial: Trial, { open, send }: Shops): void {
  const file = open();
  for (const [place, [count, expected, why]] of ARRIVALS.entries()) {
    const id = `e${place + 1}`;
    const story = `${id}: ${count.tubs} ${count.sku}, counted at ${count.countedAt},`;
    expectToRecord(trial, story, file, () => send(file, id, count));
    demand(tubsOf(file, count.sku) === expected, why);
    demand(
      hasEvent(file, id, count),
      'Every count belongs in the history, late or not, with the whole count as its payload.',
    );
    trial.keepLine(`${story} leaves ${expected} on the shelf.`);
  }
  const before = readTables(file);
  trial.expectToWork('A retry of e2', file, () => send(file, 'e2', vanilla(3, 1100)));
  const conflict = trial.watch('Another e2', file, () => send(file, 'e2', vanilla(1, 1300)));
  demand(
    codeOf(conflict) === 'EVENT_CONFLICT' && isDeepStrictEqual(readTables(file), before),
    'A retry should change nothing, and another count under a known id should be refused with EVENT_CONFLICT.',
  );
}

function tryAnotherFile(trial: Trial, { open, send }: Shops): void {
  const file = open();
  trial.expectToWork('In a new file, 5 vanilla at 900', file, () =>
    send(file, 'e1', vanilla(5, 900)),
  );
  demand(
    tubsOf(file, 'vanilla') === 5,
    'This file has no later count. Is a time kept in a variable? That would not last the night.',
  );
}

function tryCountBesideRival(trial: Trial, { open, send }: Shops): void {
  const file = open();
  let latest = vanilla(5, 900);
  function sendLaterCount(transaction: number): void {
    if (transaction === 2) send(file, 'e2', (latest = vanilla(3, 1100)));
  }
  trial.expectToWork('5 vanilla at 900, with a rival about,', file, () =>
    withRival(sendLaterCount, () => send(file, 'e1', vanilla(5, 900))),
  );
  demand(
    tubsOf(file, 'vanilla') === latest.tubs,
    'A later count got in between your reading and your writing, and you wrote over it.',
  );
}

export function lateCount(migrations: readonly Migration[], recordCount: RecordCount): void {
  runExercise('lateCount', 'The latest count stands, in whatever order they arrive.', (trial) => {
    const shops: Shops = {
      open() {
        const file = newFile();
        trial.expectToWork("migrate('clock', …) with your list", file, () =>
          usingStore(file, (store) => {
            store.initialize();
            store.migrate('clock', migrations);
          }),
        );
        return file;
      },
      send: (file, ...what) => usingStore(file, (store) => recordCount(store, ...what)),
    };
    demandWorkingStore();
    tryArrivals(trial, shops);
    tryAnotherFile(trial, shops);
    tryFailingWrites(trial, shops.open, (file) => shops.send(file, 'e1', vanilla(5, 900)));
    tryCountBesideRival(trial, shops);
  });
}
