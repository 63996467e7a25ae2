// Times a store against a lock that the checker holds.
import { setTimeout as sleep } from 'node:timers/promises';
import { ensure, expectThrow, Refused, settle, Thrown } from '../../index.ts';
import type { Connection, Lab } from '../../index.ts';
import { IMPATIENT, stockedShop } from './shop.ts';
import type { Shop } from './shop.ts';
import { forbidden } from './store.ts';
import type { StoreOptions } from './store.ts';

const MOST_TRIES = 4;
const DRIVERS_WAIT_MS = 5000;
const NO_TIMEOUT_GIVEN =
  "Five seconds is better-sqlite3's own default, so your wait never reached it. Its option is called timeout: new Database(path, { timeout: options.busyTimeoutMs ?? 1000 }).";

/** Counts only the time in which the hand-in's process could have run, had it wanted to. */
function stopwatch({ puppet: { process } }: Lab): () => number {
  const now = (): number => performance.now() - process.starvedMs;
  const start = now();
  return () => now() - start;
}

/** How long the store waited before it gave up, with and without its time queueing for a core. */
async function timeRefusal(
  lab: Lab,
  { file, store }: Shop,
): Promise<{ most: number; least: number }> {
  lab.note('Another connection takes the write lock, and keeps it.');
  const rival = file.hold('BEGIN IMMEDIATE');
  const starvedBefore = lab.puppet.process.starvedMs;
  await lab.puppet.with(IMPATIENT.allowance, () =>
    expectThrow(store.immediate(forbidden('without the write lock')), 'SQLITE_BUSY'),
  );
  rival.close();
  const most = lab.puppet.latest?.elapsedMs ?? 0;
  return { most, least: most - (lab.puppet.process.starvedMs - starvedBefore) };
}

export async function expectToGiveUpAfter(lab: Lab, shop: Shop, timeoutMs: number): Promise<void> {
  const latest = timeoutMs + 500;
  let waited = await timeRefusal(lab, shop);
  // A busy machine can only make a wait longer. So a late ending gets more tries, unless the store
  // was seen asleep for that long, which no machine can be blamed for.
  for (let tries = 1; tries < MOST_TRIES && waited.least > latest; tries++) {
    if (lab.puppet.process.asleepMs > latest) break;
    waited = await timeRefusal(lab, shop);
  }
  const isInTime = waited.most >= 0.75 * timeoutMs && waited.least <= latest;
  ensure(
    isInTime,
    `The store gave up after ${Math.round(waited.most)} ms, where the wait should be ${timeoutMs} ms.`,
    Math.abs(waited.least - DRIVERS_WAIT_MS) < 500 ? NO_TIMEOUT_GIVEN : undefined,
  );
}

function hasCommitted(rival: Connection): boolean {
  try {
    rival.run('COMMIT');
    return true;
  } catch (error) {
    if (error instanceof Refused && error.isBusy) return false;
    throw error;
  }
}

/** The lock is held for `holdMs`, by a store that is to wait for `timeoutMs`. */
export async function expectToOutwait(
  lab: Lab,
  options: StoreOptions,
  holdMs: number,
  timeoutMs: number,
): Promise<void> {
  const { file, store, sku, tubs } = await stockedShop(lab, { options });
  lab.note(`Another connection takes the write lock, adds a tub, and commits ${holdMs} ms later.`);
  const rival = file.hold('BEGIN IMMEDIATE; UPDATE stock SET stock_tubs = stock_tubs + 1');
  const [waitedMs, start] = [stopwatch(lab), performance.now()];
  const call = lab.puppet.with({ waitMs: timeoutMs }, () =>
    store.immediate(async (sql) => {
      ensure(!rival.inTransaction, 'immediate() ran work without the write lock.');
      await sql('UPDATE stock SET stock_tubs = stock_tubs * 2');
    }),
  );
  const ended = settle(call);
  const pause = (ms: number): Promise<unknown> =>
    Promise.race([ended, sleep(Math.max(ms, 1), undefined, { ref: false })]);
  while (waitedMs() < holdMs) if (await pause(holdMs - waitedMs())) break;
  // A store that polls for the lock gets in this commit's way for a moment at a time.
  while (!hasCommitted(rival)) if (await pause(1)) break;
  const wasLetGoLate = performance.now() - start >= 0.75 * timeoutMs;

  const result = await ended;
  if (!(result instanceof Thrown)) return file.expect({ stock: { [sku]: (tubs + 1) * 2 } });
  // On a busy machine the checker may let go too late, and then the store was right to give up.
  const wasPatient = (lab.puppet.latest?.elapsedMs ?? 0) >= 0.75 * timeoutMs;
  if (!wasPatient || !wasLetGoLate) throw result;
  await expectThrow(result, 'SQLITE_BUSY');
}
