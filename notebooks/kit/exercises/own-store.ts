// For exercises in which the learner writes a function on top of their own store.
import { isDeepStrictEqual } from 'node:util';
import { withCleanup } from '../cleanup.js';
import { describeEnding, settle } from '../ending.js';
import { readTables, rowsOf } from '../read-tables.js';
import { newFile, statementListener, withConnection } from '../scratch.js';
import { usingStore } from '../store.js';
import { demand } from './trial.js';
import type { Trial } from './trial.js';

/** Without this, an exercise would blame the cell for a fault in the store. */
export function demandWorkingStore(): void {
  const ending = settle(() =>
    usingStore(newFile(), (store) => {
      store.initialize();
      store.recordStock('e1', 'vanilla', 2);
      store.immediate(() => store.appendEvent('e2', {}));
    }),
  );
  demand('returned' in ending, `This one needs your store, which ${describeEnding(ending)}`);
}

/** Like trial.expectToWork, with advice on the two ways to misplace a call to the store. */
export function expectToRecord(
  trial: Trial,
  story: string,
  file: string,
  action: () => unknown,
): void {
  const ending = trial.watch(story, file, action);
  const how = describeEnding(ending);
  demand(!/NO_TRANSACTION/.test(how), 'The event was added while no transaction was open.');
  demand(
    !/NESTED_TRANSACTION|within a transaction/.test(how),
    'A transaction was begun inside another. Which of the calls in your work begins one of its own?',
  );
  if ('threw' in ending) throw ending.threw;
}

export function tubsOf(file: string, sku: string): unknown {
  return rowsOf(readTables(file), 'stock').find(([name]) => name === sku)?.[1];
}

export function hasEvent(file: string, eventId: string, payload: unknown): boolean {
  const text = rowsOf(readTables(file), 'events').find(([id]) => id === eventId)?.[1];
  return text !== undefined && isDeepStrictEqual(JSON.parse(String(text)), payload);
}

/** Makes each table in turn refuse writes, while `change` writes to both stock and events. */
export function tryFailingWrites(
  trial: Trial,
  newShop: () => string,
  change: (file: string) => unknown,
): void {
  for (const { name } of readTables(newShop())) {
    const file = newShop();
    withConnection(file, (db) => {
      for (const verb of ['INSERT', 'UPDATE']) {
        db.exec(`CREATE TRIGGER failing_${verb} BEFORE ${verb} ON "${name}"
          BEGIN SELECT RAISE(ABORT, 'this write was made to fail'); END`);
      }
    });
    const before = readTables(file);
    const ending = trial.watch(`With writes to ${name} failing, it`, file, () => change(file));
    if ('returned' in ending && name !== 'stock' && name !== 'events') continue;
    demand('threw' in ending, 'A write failed, and the caller was told that all is well.');
    demand(
      isDeepStrictEqual(readTables(file), before),
      'One write failed, and another stayed in the file. They have to be kept together or not at all.',
    );
  }
}

/** Lets `rival` write just before each transaction that `action` begins. The first is number 1. */
export function withRival(rival: (transaction: number) => void, action: () => unknown): unknown {
  let begun = 0;
  function letRivalIn(sql: string): void {
    if (!/^\s*BEGIN/i.test(sql)) return;
    statementListener.onStatement = undefined; // The rival's own transactions don't count.
    rival(++begun);
    statementListener.onStatement = letRivalIn;
  }
  statementListener.onStatement = letRivalIn;
  return withCleanup(action, () => (statementListener.onStatement = undefined));
}
