// Times a store against a lock that the checker holds.
import { setTimeout as sleep } from 'node:timers/promises';
import { ensure, expectThrow } from '../../harness/expect.ts';
import type { Lab } from '../../harness/lab.ts';
import { IMPATIENT, stockedShop } from './shop.ts';
import type { Shop } from './shop.ts';
import { forbidden } from './store.ts';
import type { StoreOptions } from './store.ts';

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
  // A hiccup of the machine can only make a wait longer, so a late ending gets two more tries.
  for (let tries = 1; tries < 3 && waited.least > latest && waited.least < 3 * latest; tries++) {
    waited = await timeRefusal(lab, shop);
  }
  const isInTime = waited.most >= 0.75 * timeoutMs && waited.least <= latest;
  ensure(
    isInTime,
    `The store gave up after ${Math.round(waited.most)} ms, where the wait should be ${timeoutMs} ms.`,
  );
}

export async function expectToOutwait(
  lab: Lab,
  options: StoreOptions,
  holdMs: number,
): Promise<void> {
  const { file, store, sku, tubs } = await stockedShop(lab, { options });
  lab.note(`Another connection takes the write lock, adds a tub, and commits ${holdMs} ms later.`);
  const rival = file.hold('BEGIN IMMEDIATE; UPDATE stock SET stock_tubs = stock_tubs + 1');
  const waitedMs = stopwatch(lab);
  const call = lab.puppet.with({ waitMs: holdMs }, () =>
    store.immediate(async (sql) => {
      ensure(!rival.inTransaction, 'immediate() ran work without the write lock.');
      await sql('UPDATE stock SET stock_tubs = stock_tubs * 2');
    }),
  );
  const ended = call.then(() => 'ended');
  while (waitedMs() < holdMs) {
    if (await Promise.race([ended, sleep(holdMs - waitedMs(), undefined, { ref: false })])) break;
  }
  // A store that polls for the lock gets in this commit's way for a moment at a time.
  rival.run('PRAGMA busy_timeout = 2000; COMMIT');
  await call;
  file.expect({ stock: { [sku]: (tubs + 1) * 2 } });
}
