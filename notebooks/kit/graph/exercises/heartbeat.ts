import { setTimeout as sleep } from 'node:timers/promises';
import type { Store } from '../../../../chapters/starters/checkpoint-parts.js';
import { codeOf, describeEnding, settleAsync } from '../../ending.js';
import type { Ending } from '../../ending.js';
import { demand } from '../../exercises/trial.js';
import type { Trial } from '../../exercises/trial.js';
import { readTables, rowsOf } from '../../read-tables.js';
import { connect, withConnection } from '../../scratch.js';
import { plainStore } from '../plain-store.js';
import { savedThreads } from '../samples.js';
import { runTimedExercise } from './time-limit.js';
import { catchingStrays } from './stray-errors.js';

type KeepAlive = (
  store: Store,
  thread: string,
  everyMs: number,
  work: () => Promise<string>,
) => Promise<string>;

const [THREAD, OTHER] = ["Lucy's order-1", "Lucy's order-10"];
const EVERY_MS = 10;
const MOST_TRANSACTIONS = 1000;
const MOST_REFUSALS = 100;

const timeOf = (file: string, thread: string): unknown =>
  rowsOf(readTables(file), 'threads').find(([id]) => id === thread)?.[1];

/** Makes the thread look old, and says whether it is touched within so many beats. */
async function isTouchedWithin(file: string, beats: number): Promise<boolean> {
  const sql = 'UPDATE threads SET touched_at = 1 WHERE thread_id = ?';
  withConnection(file, (db) => db.prepare(sql).run(THREAD));
  for (let beat = 0; beat < beats; beat++) {
    await sleep(EVERY_MS);
    if (Math.abs(Date.now() - Number(timeOf(file, THREAD))) < 60_000) return true;
  }
  return false;
}

/** Runs `work` under the learner's function, and demands that the heartbeat stops with it. */
async function runSlowNode(
  trial: Trial,
  keepAlive: KeepAlive,
  story: string,
  work: (file: string) => Promise<string>,
): Promise<Ending> {
  const file = savedThreads(THREAD, OTHER);
  const store = plainStore(file);
  let [isOver, transactions, refusals] = [false, 0, 0];
  let failure: Ending | undefined;
  // A timer may outlive the exercise, and the learner's catch may hide a mistake in their SQL.
  const immediate = (change: Parameters<Store['immediate']>[0]): unknown => {
    if (isOver) return undefined;
    if (++transactions > MOST_TRANSACTIONS) throw new Error('it touches the thread without pause');
    try {
      return store.immediate(change);
    } catch (threw) {
      if (codeOf({ threw }) === 'SQLITE_BUSY' && ++refusals <= MOST_REFUSALS) throw threw;
      failure ??= { threw };
      return undefined;
    }
  };
  try {
    const guarded = { ...store, immediate } as Store;
    let working: Promise<string> | undefined;
    const { result: ending, strays } = await catchingStrays(async () => {
      const start = (): Promise<string> => (working = work(file));
      const ended = await settleAsync(() => keepAlive(guarded, THREAD, EVERY_MS, start));
      await working?.catch(() => {}); // Work that was abandoned may still hold the lock.
      return ended;
    });
    trial.showLine(`${story}, it ${describeEnding(failure ?? strays[0] ?? ending)}`);
    demand(!failure, 'A transaction failed. Its error is below.');
    demand(strays.length === 0, 'An error reached no catch, which would have ended the program.');
    demand(timeOf(file, OTHER) === 1, "Another thread's time has changed.");
    await sleep(2 * EVERY_MS); // One beat may have been on its way.
    demand(!(await isTouchedWithin(file, 5)), 'The work has ended, and the touches go on.');
    return ending;
  } finally {
    isOver = true;
    store.close();
  }
}

async function expectToOutlastALock(trial: Trial, keepAlive: KeepAlive): Promise<void> {
  let hasResumed = false;
  const story = 'With another program holding the write lock for a while';
  const ending = await runSlowNode(trial, keepAlive, story, async (file) => {
    const writer = connect(file).exec('BEGIN IMMEDIATE');
    await sleep(5 * EVERY_MS);
    writer.close();
    hasResumed = await isTouchedWithin(file, 5);
    return 'farm 8';
  });
  demand(
    'returned' in ending && ending.returned === 'farm 8',
    "A touch failed, and the caller lost the work's result.",
  );
  demand(hasResumed, 'A touch failed, and no more came once the lock was free.');
  trial.keep();
}

export function heartbeat(keepAlive: KeepAlive): Promise<void> {
  return runTimedExercise('heartbeat', 'A slow node keeps its thread alive.', async (trial) => {
    let touches = 0;
    const slow = await runSlowNode(trial, keepAlive, 'With slow work', async (file) => {
      while (touches < 3 && (await isTouchedWithin(file, 5))) touches += 1;
      return 'farm 8';
    });
    demand('returned' in slow && slow.returned === 'farm 8', "It should give the work's result.");
    demand(
      touches > 0,
      "While the work ran, the thread's time was not set to now within five times everyMs. Did the touches start, and were they stopped before the work had ended?",
    );
    demand(touches === 3, 'The touches stopped while the work was still running.');
    trial.keep();

    const error = new Error('the farm is shut');
    const failed = await runSlowNode(trial, keepAlive, 'With work that fails', async () => {
      await sleep(EVERY_MS);
      throw error;
    });
    demand('threw' in failed && failed.threw === error, "The work's error should come out.");
    trial.keep();

    let isBack = false;
    await runSlowNode(trial, keepAlive, 'With a thread that is deleted meanwhile', async (file) => {
      const sql = 'DELETE FROM threads WHERE thread_id = ?';
      withConnection(file, (db) => db.prepare(sql).run(THREAD));
      await sleep(5 * EVERY_MS);
      isBack = timeOf(file, THREAD) !== undefined;
      return 'farm 8';
    });
    demand(!isBack, 'The thread was deleted, and its row in threads has come back.');
    trial.keep();

    await expectToOutlastALock(trial, keepAlive);
  });
}
