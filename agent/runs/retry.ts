// A store waits only a second for a locked file. A caller that can wait longer retries with this.
import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf } from '../refusal.js';

/** The store's own wait blocks the process, so this pause is when a server can answer requests. */
const PAUSE_MS = 200;

/** A call that could not get the lock has changed nothing, so any call may be made again. */
export const isLocked = (error: unknown): boolean => `${codeOf(error)}`.startsWith('SQLITE_BUSY');

/** After an I/O error a write may or may not be there. Retry only a write that is safe to repeat. */
export const isUnwritable = (error: unknown): boolean =>
  /^SQLITE_(BUSY|FULL|IOERR|READONLY|CANTOPEN|NOMEM)/.test(`${codeOf(error)}`);

/** Repeats the call while its error is one to retry. `onWait` is given the first such error. */
export async function retryWhile<T>(
  call: () => T | Promise<T>,
  shouldRetry: (error: unknown) => boolean,
  onWait: (error: unknown) => void = () => {},
): Promise<T> {
  for (let tries = 1; ; tries++) {
    try {
      return await call();
    } catch (error) {
      if (!shouldRetry(error)) throw error;
      if (tries === 1) onWait(error);
      await sleep(PAUSE_MS);
    }
  }
}
