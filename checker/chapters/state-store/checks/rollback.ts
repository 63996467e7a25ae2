import {
  expectRethrow,
  expectReturn,
  inEdgeCase,
  Remote,
  settle,
  withBreach,
  Thrown,
  TORN,
} from '../../../index.ts';
import type { Check } from '../../../index.ts';
import { PROMISES } from '../promises.ts';
import { READ } from '../reading.ts';
import { NOTES_TABLE, SELF_ROLLBACK } from '../schema.ts';
import { SET_TUBS } from '../shop-file.ts';
import { stockRows } from '../shop-state.ts';
import { LUCYS_COUNT, openShop, stockedShop } from '../shop.ts';
import { accident } from '../store.ts';

export const rollbackChecks: Check[] = [
  {
    id: 'rollback-on-throw',
    rules: ['T2'],
    claim: 'A failure between the two writes leaves neither of them',
    points: 2,
    promise: PROMISES.rollback,
    needs: 'work-is-committed',
    hint: 'When work throws, run ROLLBACK and no COMMIT, so that nothing of it is kept and the lock is let go.',
    read: READ.boundary,
    async run(lab) {
      const { file, store } = await openShop(lab);
      file.put(LUCYS_COUNT);
      await settle(
        store.immediate(async (sql) => {
          await sql(SET_TUBS, 9, 'vanilla');
          throw new Thrown(await lab.puppet.makeError('failed before it could append e2'));
        }),
      );
      file.expect(
        LUCYS_COUNT,
        'The file holds a torn state: the count has changed, and no event says so.',
        TORN,
      );
      if (lab.puppet.latest?.inTransaction) {
        lab.note(
          'The transaction is still open, so the store itself may go on seeing the half change.',
        );
        await withBreach(TORN, () => expectReturn(store.readStock(), stockRows(LUCYS_COUNT.stock)));
      }
      file.expectNoLock();

      await store.immediate(async (sql) => void (await sql(SET_TUBS, 3, 'vanilla')));
      file.expect({ ...LUCYS_COUNT, stock: { vanilla: 3 } });
    },
  },
  {
    id: 'exception-reaches-caller',
    rules: ['T2'],
    claim: 'A store does not hide the exception and claim success',
    points: 2,
    promise: PROMISES.exception,
    needs: 'work-is-committed',
    hint: 'Whatever work throws, of whatever type, roll back and then `throw error`, with the value exactly as it was caught.',
    read: READ.boundary,
    async run(lab) {
      const { file, store, sku, tubs } = await stockedShop(lab);
      await store.immediate(async () => {});
      const oddValues = [
        await lab.puppet.makeError('database is locked', 'SQLITE_BUSY'),
        await lab.puppet.makeError('events are append-only', 'SQLITE_CONSTRAINT_TRIGGER'),
        await lab.puppet.makeError('database or disk is full', 'SQLITE_FULL'),
        await lab.puppet.makeError('an error that is frozen', undefined, true),
        await lab.puppet.keep({ code: 'EVENT_CONFLICT' }),
        new Remote({ data: 'out of cones' }),
      ];
      const before = file.snapshot();
      async function throwInWork(value: Remote): Promise<void> {
        const call = store.immediate(async (sql) => {
          await sql(SET_TUBS, tubs + 1, sku);
          await sql(NOTES_TABLE);
          throw new Thrown(value);
        });
        await expectRethrow(call, () => value);
        file.expectUnchanged(before, 'work threw, yet what it wrote is in the file.', {
          breach: TORN,
        });
        file.expectNoLock();
      }
      await throwInWork((await accident(lab)).thrown);
      for (const value of oddValues) await inEdgeCase(() => throwInWork(value));
      // Nobody throws these in ordinary use.
      for (const data of [0, null, undefined])
        await inEdgeCase(() => withBreach(undefined, () => throwInWork(new Remote({ data }))));
    },
  },
  {
    id: 'sqlite-rolls-back-first',
    rules: ['T2', 'T7'],
    claim: 'When SQLite has already rolled back, the caller still gets the original error',
    points: 1,
    needs: 'work-is-committed',
    hint: 'Some errors end the transaction by themselves. Run ROLLBACK only if this.db.inTransaction, then rethrow.',
    read: READ.waysOut,
    async run(lab) {
      const { file, store, sku, tubs } = await stockedShop(lab);
      file.run(NOTES_TABLE);
      for (const throwsItsOwn of [false, true]) {
        let error: Thrown | undefined;
        const call = store.immediate(async (sql) => {
          await sql(SET_TUBS, tubs + 1, sku);
          const ending = await settle(sql(SELF_ROLLBACK));
          if (ending instanceof Thrown) error = ending;
          if (throwsItsOwn) error = await accident(lab);
          if (error) throw error;
        });
        await expectRethrow(call, () => error?.thrown);
        file.expect({ stock: { [sku]: tubs } });
      }
      await store.immediate(async (sql) => void (await sql(SET_TUBS, 1, sku)));
      file.expect({ stock: { [sku]: 1 } });
    },
  },
];
