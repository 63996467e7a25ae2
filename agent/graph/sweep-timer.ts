import { setTimeout as sleep } from 'node:timers/promises';
import type { Retention, Sweeper } from './savers.js';

/**
 * Sweeps every `everyMs`, counted from the end of the last sweep, so that two never overlap. A
 * failure is reported and the timer goes on. Returns a function that stops it, and waits for that.
 */
export function sweepOnTimer(
  saver: Sweeper,
  { everyMs, ...retention }: Retention & { everyMs: number },
  onError: (error: unknown) => void,
): () => Promise<void> {
  const stopper = new AbortController();
  // With ref: false, a program that has nothing else to do is free to end.
  const isDue = (): Promise<boolean> =>
    sleep(everyMs, true, { signal: stopper.signal, ref: false }).catch(() => false);
  async function keepSweeping(): Promise<void> {
    while (await isDue()) await saver.sweep(retention).catch(onError);
  }
  const stopped = keepSweeping();
  return () => {
    stopper.abort();
    return stopped;
  };
}
