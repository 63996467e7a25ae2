import { expectThrow, settle } from '../../../index.ts';
import type { Check } from '../../../index.ts';
import { READ } from '../reading.ts';
import { SET_TUBS } from '../shop-file.ts';
import { expectNextCallWorks, IMPATIENT, openShop, stockedShop } from '../shop.ts';
import { accident, forbidden, Store } from '../store.ts';
import { expectToGiveUpAfter, expectToOutwait } from '../waiting.ts';

const DEFAULT_TIMEOUT_MS = 1000;
const TIMEOUT_HINT =
  'Pass { timeout: options.busyTimeoutMs ?? 1000 } to new Database(), and let SQLITE_BUSY out.';

export const lockChecks: Check[] = [
  {
    id: 'waits-for-the-lock',
    rules: ['T6'],
    claim: 'immediate() waits while busyTimeoutMs lasts, and goes on when the lock comes free',
    points: 1,
    needs: 'work-is-committed',
    waits: true,
    hint: TIMEOUT_HINT,
    read: READ.locks,
    // Just past the default, so that a store can't pass by ignoring the option.
    run: (lab) => expectToOutwait(lab, { busyTimeoutMs: 20_000 }, DEFAULT_TIMEOUT_MS + 20, 20_000),
  },
  {
    id: 'default-wait',
    rules: ['T6'],
    claim: 'Without busyTimeoutMs, immediate() waits one second and then throws SQLITE_BUSY',
    points: 1,
    needs: 'work-is-committed',
    waits: true,
    hint: TIMEOUT_HINT,
    read: READ.locks,
    async run(lab) {
      const { file } = await openShop(lab, { options: IMPATIENT.options });
      const store = await Store.open(file, undefined, 'second');
      await expectToGiveUpAfter(lab, { file, store }, DEFAULT_TIMEOUT_MS);
      await store.immediate(async () => {});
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
    read: READ.locks,
    async run(lab) {
      const busyTimeoutMs = 100 + lab.draw(20);
      const { file, store } = await stockedShop(lab, { options: { busyTimeoutMs } });
      const hasty = await Store.open(file, { busyTimeoutMs: 0 }, 'hasty');
      await store.immediate(async () => {});
      await expectToGiveUpAfter(lab, { file, store: hasty }, 0);
      await expectToGiveUpAfter(lab, { file, store }, busyTimeoutMs);
      await expectToGiveUpAfter(lab, { file, store }, busyTimeoutMs);
      await lab.puppet.with(IMPATIENT.allowance, () =>
        store.immediate(() =>
          expectThrow(hasty.immediate(forbidden('without the write lock')), 'SQLITE_BUSY'),
        ),
      );
      for (const options of [{}, { busyTimeoutMs: undefined }])
        await expectToOutwait(lab, options, 30, DEFAULT_TIMEOUT_MS);
    },
  },
  {
    id: 'works-after-a-failure',
    rules: ['T7', 'T6'],
    claim: 'After a throw or a busy file the store holds no lock, and the next call works',
    points: 1,
    needs: 'work-is-committed',
    hint: 'A failure must leave nothing behind: no lock, and no flag of your own still set. this.db.inTransaction is always right.',
    read: READ.waysOut,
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
