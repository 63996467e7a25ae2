import { runExercise, Trial } from '../../exercises/trial.js';

/** runExercise(), for an attempt that has to await. */
export async function runAsyncExercise(
  id: string,
  praise: string,
  attempt: (trial: Trial) => Promise<void>,
): Promise<void> {
  const finished = new Trial();
  const [outcome] = await Promise.allSettled([attempt(finished)]);
  runExercise(id, praise, (trial) => {
    Object.assign(trial, finished);
    if (outcome.status === 'rejected') throw outcome.reason;
  });
}
