// Unit B's last problem.
import { isDeepStrictEqual } from 'node:util';
import { codeOf } from '../ending.js';
import { readTables } from '../read-tables.js';
import { newFile, withConnection } from '../scratch.js';
import { usingStore } from '../store.js';
import type { Store } from '../store.js';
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

/** Sends a count to the learner's function, through a new store each time. */
type Send = (file: string, eventId: string, count: TimedCount) => unknown;

const SPECIAL = "Lucy's special";

function open(): string {
  const file = newFile();
  usingStore(file, (store) => store.initialize());
  withConnection(file, (db) => {
    db.exec('ALTER TABLE stock ADD COLUMN counted_at INTEGER NOT NULL DEFAULT 0');
    for (const sku of ['vanilla', SPECIAL])
      db.prepare('INSERT INTO stock (sku, stock_tubs) VALUES (?, 9)').run(sku);
  });
  return file;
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
  [
    vanilla(4, 1000),
    3,
    'A late count wound the shelf back. The one made at 1100 should still stand.',
  ],
  [
    vanilla(6, 1050),
    3,
    'A second late count wound the shelf back. Did the first one make you forget 1100?',
  ],
  [
    { sku: SPECIAL, tubs: 2, countedAt: 800 },
    2,
    'This flavour has no later count. Each flavour has a time of its own.',
  ],
  [vanilla(8, 1200), 8, 'This count is the latest, so the shelf should say 8.'],
];

function tryArrivals(trial: Trial, send: Send): void {
  const file = open();
  for (const [place, [count, expected, why]] of ARRIVALS.entries()) {
    const id = `e${place + 1}`;
    const story = `${id}: ${count.tubs} ${count.sku}, counted at ${count.countedAt},`;
    const other = count.sku === SPECIAL ? 'vanilla' : SPECIAL;
    const otherTubs = tubsOf(file, other);
    expectToRecord(trial, story, file, () => send(file, id, count));
    const tubs = tubsOf(file, count.sku);
    demand(
      tubs !== 0 && tubs !== 1,
      `The shelf says ${tubs}, which nobody counted. That is how SQL writes false or true. Is there an AND between the columns of a SET, where a comma belongs?`,
    );
    demand(tubs === expected, why);
    demand(tubsOf(file, other) === otherTubs, 'This count changed another flavour too.');
    demand(
      hasEvent(file, id, count),
      'Every count belongs in the history, late or not, with the whole count as its payload.',
    );
    trial.keepLine(`${story} leaves ${expected} on the shelf.`);
  }
}

function tryKnownId(trial: Trial, send: Send): void {
  const file = open();
  send(file, 'e1', vanilla(5, 900));
  withConnection(file, (db) => db.exec('UPDATE stock SET stock_tubs = stock_tubs - 2'));
  const before = readTables(file);
  trial.expectToWork('After a sale of 2, a retry of e1', file, () =>
    send(file, 'e1', vanilla(5, 900)),
  );
  demand(
    isDeepStrictEqual(readTables(file), before),
    'Two tubs were sold after this count, and its retry changed the file. A retry should change nothing.',
  );
  const conflict = trial.watch('Another e1', file, () => send(file, 'e1', vanilla(1, 1300)));
  demand(
    codeOf(conflict) === 'EVENT_CONFLICT' && isDeepStrictEqual(readTables(file), before),
    'Your store refuses another count under a known id with EVENT_CONFLICT. The caller should hear that, and nothing should change.',
  );
}

function tryAnotherFile(trial: Trial, send: Send): void {
  const file = open();
  trial.expectToWork('In a new file, 5 vanilla at 900', file, () =>
    send(file, 'e1', vanilla(5, 900)),
  );
  demand(
    tubsOf(file, 'vanilla') === 5,
    'This file has no later count. Is a time kept in a variable? That would not last the night.',
  );
}

function tryCountBesideRival(trial: Trial, send: Send): void {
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

export function lateCount(recordCount: RecordCount): void {
  const send: Send = (file, ...what) => usingStore(file, (store) => recordCount(store, ...what));
  runExercise('lateCount', 'The latest count stands, in whatever order they arrive.', (trial) => {
    demandWorkingStore();
    tryArrivals(trial, send);
    tryAnotherFile(trial, send);
    tryKnownId(trial, send);
    tryFailingWrites(trial, open, (file) => send(file, 'e1', vanilla(5, 900)));
    tryCountBesideRival(trial, send);
  });
}
