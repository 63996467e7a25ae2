import type { Sweeper } from '../../../../agent/graph/savers.js';
import type { Store } from '../../../../chapters/starters/checkpoint-parts.js';
import { demand } from '../../exercises/trial.js';
import type { Trial } from '../../exercises/trial.js';
import { readTables, rowsOf } from '../../read-tables.js';
import { withConnection } from '../../scratch.js';
import { savedThreads } from '../samples.js';
import { runTimedExercise } from './time-limit.js';
import { expectToResolve, onYourSaver } from './on-your-saver.js';

const THREADS = [1, 2, 3, 4, 5].map((number) => `order-${number}`);
const MOST_TRANSACTIONS = 100;

const threadsIn = (file: string): string[] =>
  rowsOf(readTables(file), 'threads').map(([thread]) => String(thread));

const sweepInPairs = (saver: unknown): Promise<unknown> =>
  (saver as Sweeper).sweep({ maxAgeMs: 3_600_000, batchSize: 2 });

/** `around` is given each of the sweep's transactions to run. */
async function sweepWatched(
  trial: Trial,
  file: string,
  around: <T>(transaction: () => T, number: number) => T,
): Promise<number> {
  let transactions = 0;
  function watch<T>(transaction: () => T): T {
    if (++transactions > MOST_TRANSACTIONS)
      throw new Error(`it was stopped after ${MOST_TRANSACTIONS} transactions`);
    return around(transaction, transactions);
  }
  const watched = (store: Store): Store => ({
    ...store,
    immediate: (work) => watch(() => store.immediate(work)),
    read: (work) => watch(() => store.read(work)),
  });
  await onYourSaver(
    trial,
    file,
    (saver) => expectToResolve(trial, 'The sweep', () => sweepInPairs(saver)),
    watched,
  );
  return transactions;
}

/** Returns how many transactions the sweep took. */
async function expectPauses(trial: Trial): Promise<number> {
  const file = savedThreads(...THREADS);
  let [hasPaused, hurried] = [true, 0];
  const transactions = await sweepWatched(trial, file, (transaction) => {
    const before = threadsIn(file).length;
    const result = transaction();
    if (threadsIn(file).length === before) return result;
    if (!hasPaused) hurried += 1;
    hasPaused = false;
    // Whichever of the two the sweep itself waits for, ours is ahead of it in the queue.
    const runOtherWork = (): void => {
      hasPaused = true;
      clearTimeout(timer);
      clearImmediate(immediate);
    };
    const [timer, immediate] = [setTimeout(runOtherWork), setImmediate(runOtherWork)];
    return result;
  });
  const left = threadsIn(file);
  trial.showLine(
    `With no other writer: of five old threads, swept two at a time, ${left.length} are left.`,
  );
  demand(left.length === 0, 'The sweep ended while threads were still too old.');
  demand(hurried === 0, 'One batch followed another, and no other work could run in between.');
  trial.keep();
  return transactions;
}

async function expectSpared(trial: Trial, moment: number): Promise<void> {
  const file = savedThreads(...THREADS);
  let touched: string[] = [];
  await sweepWatched(trial, file, (transaction, number) => {
    if (number === moment) {
      withConnection(file, (db) => db.prepare('UPDATE threads SET touched_at = ?').run(Date.now()));
      touched = threadsIn(file);
    }
    return transaction();
  });
  const lost = touched.filter((thread) => !threadsIn(file).includes(thread));
  trial.showLine(
    `Just before the sweep's transaction ${moment}, a graph touches each thread that is left.`,
  );
  demand(lost.length === 0, `The sweep removed ${lost.join(', ')}, which had just been touched.`);
}

function judgePoliteness(id: string): Promise<void> {
  const praise = 'It pauses between batches, and spares a thread that is touched meanwhile.';
  return runTimedExercise(id, praise, async (trial) => {
    const transactions = await expectPauses(trial);
    for (let moment = 1; moment <= transactions; moment++) await expectSpared(trial, moment);
  });
}

export const politeSweep = (): Promise<void> => judgePoliteness('politeSweep');

/** The same, for after the sweep has been rewritten to judge size. */
export const stillPolite = (): Promise<void> => judgePoliteness('stillPolite');
