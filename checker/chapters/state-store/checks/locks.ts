import { setTimeout as sleep } from 'node:timers/promises';
import type { Check } from '../../../harness/check.ts';
import { ensure, expectThrow } from '../../../harness/expect.ts';
import type { Lab } from '../../../harness/lab.ts';
import { settle } from '../../../harness/remote.ts';
import { READ } from '../reading.ts';
import { SET_TUBS } from '../shop-file.ts';
import { expectNextCallWorks, IMPATIENT, stockedShop } from '../shop.ts';
import type { Shop } from '../shop.ts';
import { accident, forbidden, Store } from '../store.ts';
import type { StoreOptions } from '../store.ts';

const DEFAULT_TIMEOUT_MS = 1000;
const TIMEOUT_HINT =
  'Pass { timeout: options.busyTimeoutMs ?? 1000 } to new Database(), and let SQLITE_BUSY out.';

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

async function expectToGiveUpAfter(lab: Lab, shop: Shop, timeoutMs: number): Promise<void> {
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

async function expectToOutwait(lab: Lab, options: StoreOptions, holdMs: number): Promise<void> {
  const { file, store, sku, tubs } = await stockedShop(lab, { options });
  lab.note(`Another connection takes the write lock, adds a tub, and commits ${holdMs} ms later.`);
  const rival = file.hold('BEGIN IMMEDIATE; UPDATE stock SET stock_tubs = stock_tubs + 1');
  const call = lab.puppet.with({ waitMs: holdMs }, () =>
    store.immediate(async (sql) => {
      ensure(!rival.inTransaction, 'immediate() ran work without the write lock.');
      await sql('UPDATE stock SET stock_tubs = stock_tubs * 2');
    }),
  );
  await Promise.race([call, sleep(holdMs, undefined, { ref: false })]);
  // A store that polls for the lock gets in this commit's way for a moment at a time.
  rival.run('PRAGMA busy_timeout = 2000; COMMIT');
  await call;
  file.expect({ stock: { [sku]: (tubs + 1) * 2 } });
}

export const lockChecks: Check[] = [
  {
    id: 'waits-for-the-lock',
    rules: ['T6'],
    claim: 'immediate() waits while busyTimeoutMs lasts, and goes on when the lock comes free',
    points: 1,
    needs: 'work-is-committed',
    waits: true,
    hint: TIMEOUT_HINT,
    read: READ.transactions,
    // Just past the default, so that a store can't pass by ignoring the option.
    run: (lab) => expectToOutwait(lab, { busyTimeoutMs: 20_000 }, DEFAULT_TIMEOUT_MS + 40),
  },
  {
    id: 'default-wait',
    rules: ['T6'],
    claim: 'Without busyTimeoutMs, immediate() waits one second and then throws SQLITE_BUSY',
    points: 1,
    needs: 'work-is-committed',
    waits: true,
    hint: TIMEOUT_HINT,
    read: READ.transactions,
    async run(lab) {
      const shop = await stockedShop(lab);
      await shop.store.immediate(async () => {});
      await expectToGiveUpAfter(lab, shop, DEFAULT_TIMEOUT_MS);
    },
  },
  {
    id: 'gives-up-on-time',
    rules: ['T6'],
    claim: 'immediate() gives up after busyTimeoutMs without running work, and 0 means no wait',
    points: 1,
    needs: 'work-is-committed',
    waits: true,
    hint: `${TIMEOUT_HINT} With || in place of ??, a 0 turns into the default.`,
    read: READ.transactions,
    async run(lab) {
      const busyTimeoutMs = 300 + lab.draw(20);
      const { file, store } = await stockedShop(lab, { options: { busyTimeoutMs } });
      const hasty = await Store.open(file, { busyTimeoutMs: 0 }, 'hasty');
      await store.immediate(async () => {});
      await expectToGiveUpAfter(lab, { file, store: hasty }, 0);
      await expectToGiveUpAfter(lab, { file, store }, busyTimeoutMs);
      await expectToGiveUpAfter(lab, { file, store }, busyTimeoutMs);
    },
  },
  {
    id: 'works-after-a-failure',
    rules: ['T7', 'T6'],
    claim: 'After a throw or a busy file the store holds no lock, and the next call works',
    points: 1,
    needs: 'work-is-committed',
    hint: 'If you keep a flag of your own, a failure has left it set. this.db.inTransaction is always right.',
    read: READ.transactions,
    async run(lab) {
      const afterThrow = await stockedShop(lab);
      await settle(
        afterThrow.store.immediate(async (sql) => {
          await sql(SET_TUBS, afterThrow.tubs, afterThrow.sku);
          throw await accident(lab);
        }),
      );
      await expectNextCallWorks(afterThrow);

      const afterBusy = await stockedShop(lab, { options: IMPATIENT.options });
      const { file, store, id, sku } = afterBusy;
      lab.note('Another connection takes the write lock, and keeps it.');
      const rival = file.hold('BEGIN IMMEDIATE');
      await lab.puppet.with(IMPATIENT.allowance, () =>
        expectThrow(store.recordStock(id, sku, 0), 'SQLITE_BUSY'),
      );
      lab.note('The other connection lets go.');
      rival.close();
      await expectNextCallWorks(afterBusy);
    },
  },
];
