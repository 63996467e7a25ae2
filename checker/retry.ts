// A fault of the machine often passes: a package is being installed, or memory is short for a moment.
import { setTimeout as sleep } from 'node:timers/promises';

const PAUSES_MS = [300, 1500];

/** Makes up to three attempts, for as long as they throw or `isFault`. The last one stands. */
export async function retried<T>(
  attempt: (isRetry: boolean) => Promise<T>,
  isFault: (outcome: T) => boolean = () => false,
): Promise<T> {
  for (const pause of PAUSES_MS) {
    try {
      const outcome = await attempt(pause !== PAUSES_MS[0]);
      if (!isFault(outcome)) return outcome;
    } catch {
      // If it goes on, the last attempt will throw it.
    }
    await sleep(pause);
  }
  return attempt(true);
}
