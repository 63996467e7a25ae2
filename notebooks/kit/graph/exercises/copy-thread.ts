// The problem that ends Unit E, part 2.
import { isDeepStrictEqual } from 'node:util';
import { codeOf, show } from '../../ending.js';
import { demand, runExercise } from '../../exercises/trial.js';
import type { Trial } from '../../exercises/trial.js';
import { readTables, rowsOf } from '../../read-tables.js';
import type { Tables } from '../../read-tables.js';
import {
  callOn,
  demandAllOrNothing,
  demandRefusal,
  demandTurns,
} from '../../exercises/interruptions.js';
import type { Call, Rival } from '../../exercises/interruptions.js';
import type { Transactions } from '../../store.js';
import { fileWith } from '../samples.js';

const [FROM, TO] = ['order_1', "Lucy's copy"];
const COPIED = ['checkpoints', 'channel_values', 'writes'];

const orders = (): string =>
  fileWith([
    { thread: FROM, checkpoints: [{ tubs: 1 }, { tubs: 2 }], writes: [['c2', 0, 'tubs']] },
    { thread: FROM, ns: 'inner', checkpoints: [{ menu: 1 }] },
    { thread: 'order-1', checkpoints: [{ tubs: 7 }] },
    { thread: 'writes only', checkpoints: [], writes: [['c9', 0, 'tubs']] },
  ]);

/** A thread's rows in one table, without the thread's id. */
const partOf = (tables: Tables, name: string, thread: string): string[] =>
  rowsOf(tables, name)
    .flatMap(([id, ...rest]) => (id === thread ? show(rest) : []))
    .sort();

const withoutCopy = (tables: Tables): unknown[] =>
  tables.map(({ rows }) => rows.filter(([thread]) => thread !== TO));

const STARTS_THAT_THREAD: Rival = {
  story: `started a thread ${TO}`,
  move: (db) => db.prepare('INSERT OR IGNORE INTO threads VALUES (?, 2)').run(TO).changes > 0,
  isGivingWay: (ending) => codeOf(ending) === 'THREAD_EXISTS',
};

function expectCopy(trial: Trial, copy: Call): void {
  const file = orders();
  const [before, start] = [readTables(file), Date.now()];
  trial.expectToWork(`From ${FROM} to ${TO}, the call`, file, () => callOn(file, copy));
  const after = readTables(file);
  demand(isDeepStrictEqual(withoutCopy(after), withoutCopy(before)), 'Another thread has changed.');
  for (const name of COPIED)
    demand(
      isDeepStrictEqual(partOf(after, name, TO), partOf(before, name, FROM)),
      `In ${name}, the copy doesn't have the same rows as ${FROM}.`,
    );
  const [, touchedAt] = rowsOf(after, 'threads').find(([thread]) => thread === TO) ?? [];
  demand(Number(touchedAt) >= start, 'The table threads does not say that the copy was saved now.');
  const counts = COPIED.map((name) => `${partOf(after, name, TO).length} in ${name}`);
  trial.keepLine(`${TO} has the same rows as ${FROM}: ${counts.join(', ')}.`);
}

export function copyThread(copy: (store: Transactions, from: string, to: string) => void): void {
  const toNewThread: Call = (store) => copy(store, FROM, TO);
  runExercise('copyThread', 'The copy is whole, and is mixed with no other order.', (trial) => {
    expectCopy(trial, toNewThread);
    for (const to of ['order-1', 'writes only', FROM])
      demandRefusal(trial, orders(), (store) => copy(store, FROM, to), {
        story: `From ${FROM} to "${to}", the call`,
        code: 'THREAD_EXISTS',
        why: 'That thread exists',
      });
    demandAllOrNothing(trial, orders, toNewThread);
    demandTurns(trial, orders, toNewThread, STARTS_THAT_THREAD);
  });
}
