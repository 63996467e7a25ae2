import { setTimeout as sleep } from 'node:timers/promises';
import { runAsyncExercise } from '../../exercises/trial.js';
import type { Trial } from '../../exercises/trial.js';

const TIMEOUT_MS = 30_000;

async function giveUp(): Promise<never> {
  await sleep(TIMEOUT_MS, undefined, { ref: false });
  throw new Error('a promise was still pending after 30 seconds');
}

/** Jupyter's Stop button can't end a cell that is waiting for a promise, so this has a time limit. */
export function runTimedExercise(
  id: string,
  praise: string,
  attempt: (trial: Trial) => Promise<void>,
): Promise<void> {
  return runAsyncExercise(id, praise, (trial) => Promise.race([attempt(trial), giveUp()]));
}
