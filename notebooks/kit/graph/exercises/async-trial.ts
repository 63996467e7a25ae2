// runExercise() and settle(), for code that has to be awaited.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Ending } from '../../ending.js';
import { runExercise, Trial } from '../../exercises/trial.js';

const TIMEOUT_MS = 30_000;

export async function settleAsync(action: () => Promise<unknown>): Promise<Ending> {
  try {
    return { returned: await action() };
  } catch (threw) {
    return { threw };
  }
}

export async function runAsyncExercise(
  id: string,
  praise: string,
  attempt: (trial: Trial) => Promise<void>,
): Promise<void> {
  const trial = new Trial();
  // Jupyter's Stop button can't end a cell that is waiting for a promise.
  const stuck = { threw: new Error('a promise was still pending after 30 seconds') };
  const ending = await Promise.race([
    settleAsync(() => attempt(trial)),
    sleep(TIMEOUT_MS, stuck, { ref: false }),
  ]);
  runExercise(id, praise, (shown) => {
    Object.assign(shown, trial);
    if ('threw' in ending) throw ending.threw;
  });
}
