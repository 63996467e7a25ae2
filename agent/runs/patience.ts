// A store gives up on a file after a second. A caller that has nothing better to do asks again.
import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf } from '../refusal.js';

/** The store's own wait blocks the process, so this pause is when a server can answer requests. */
const PAUSE_MS = 200;

/** A call that could not get the lock has changed nothing, so any call may be made again. */
export const isLocked = (error: unknown): boolean => `${codeOf(error)}`.startsWith('SQLITE_BUSY');

/** After an I/O error a write may or may not be there. Repeat only one that can be made twice. */
export const isUnwritable = (error: unknown): boolean =>
  /^SQLITE_(BUSY|FULL|IOERR|READONLY|CANTOPEN|NOMEM)/.test(`${codeOf(error)}`);

/** Makes the call until it gets through. `onWait` hears of the first error that is waited out. */
export async function patiently<T>(
  call: () => T | Promise<T>,
  isWorthWaiting: (error: unknown) => boolean,
  onWait: (error: unknown) => void = () => {},
): Promise<T> {
  for (let tries = 1; ; tries++) {
    try {
      return await call();
    } catch (error) {
      if (!isWorthWaiting(error)) throw error;
      if (tries === 1) onWait(error);
      await sleep(PAUSE_MS);
    }
  }
}
