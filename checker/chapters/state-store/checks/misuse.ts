import { ensure, expectThrow, settle } from '../../../index.ts';
import type { Check } from '../../../index.ts';
import { READ } from '../reading.ts';
import { SET_TUBS } from '../shop-file.ts';
import { expectNextCallWorks, stockedShop } from '../shop.ts';
import { accident, forbidden } from '../store.ts';

const ROLLED_BACK_TOO =
  'The inner call was refused, and also ended a transaction that was not its own. Throw NESTED_TRANSACTION before the try, where no ROLLBACK can follow.';
const nestedWork = forbidden('inside another transaction');

export const misuseChecks: Check[] = [
  {
    id: 'nesting-is-refused',
    rules: ['T4'],
    claim:
      'immediate() and recordStock() inside work are refused, and the outer transaction goes on',
    points: 2,
    seesNoHarm: true,
    needs: 'work-is-committed',
    hint: 'Test this.db.inTransaction first, and throw NESTED_TRANSACTION before the try, where no ROLLBACK can follow.',
    read: READ.waysOut,
    async run(lab) {
      const { file, store, id, sku, tubs } = await stockedShop(lab);
      await store.recordStock(id, sku, tubs);
      const events = { [id]: { sku, tubs } };
      await store.immediate(async (sql) => {
        await expectThrow(store.immediate(nestedWork), 'NESTED_TRANSACTION');
        await sql(SET_TUBS, tubs + 1, sku);
        const isHeld = !file.attempt('BEGIN IMMEDIATE');
        ensure(isHeld, 'The refusal ended the outer transaction.', ROLLED_BACK_TOO);
        await expectThrow(store.immediate(nestedWork), 'NESTED_TRANSACTION');
        await expectThrow(store.recordStock(`${id}-new`, sku, 0), 'NESTED_TRANSACTION');
        await expectThrow(store.recordStock(id, sku, tubs), 'NESTED_TRANSACTION');
        await sql('UPDATE stock SET stock_tubs = stock_tubs + 1');
        file.expect({ stock: { [sku]: tubs }, events }, 'The refusal ended the outer transaction.');
      });
      file.expect({ stock: { [sku]: tubs + 2 }, events });

      await settle(
        store.immediate(async (sql) => {
          await sql(SET_TUBS, 0, sku);
          await expectThrow(store.immediate(nestedWork), 'NESTED_TRANSACTION');
          throw await accident(lab);
        }),
      );
      file.expect({ stock: { [sku]: tubs + 2 }, events });
    },
  },
  {
    id: 'async-work-is-refused',
    rules: ['T5', 'T7'],
    claim: 'Work that returns a Promise is rolled back, and refused with ASYNC_TRANSACTION',
    points: 1,
    seesNoHarm: true,
    needs: 'work-is-committed',
    hint: 'Before COMMIT, inside the try: if the result is an instance of Promise, throw ASYNC_TRANSACTION.',
    read: READ.waysOut,
    async run(lab) {
      for (const kind of ['async function', 'resolved', 'pending', 'rejected'] as const) {
        const shop = await stockedShop(lab);
        const call = shop.store.immediate(
          async (sql) => {
            await sql(SET_TUBS, 0, shop.sku);
            return kind === 'async function' ? undefined : lab.puppet.makePromise(kind);
          },
          { isAsync: kind === 'async function' },
        );
        await expectThrow(call, 'ASYNC_TRANSACTION');
        await expectNextCallWorks(shop);
        if (kind !== 'resolved') continue;
        const idle = shop.store.immediate(() => lab.puppet.makePromise(kind));
        await expectThrow(idle, 'ASYNC_TRANSACTION');
      }
    },
  },
];
