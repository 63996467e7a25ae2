import {
  DISK_FULL,
  expectFailure,
  expectThrow,
  failAtStatement,
  FALSE_SUCCESS,
  indexOfCommit,
  settle,
  Thrown,
} from '../../../index.ts';
import type { Check, Remote } from '../../../index.ts';
import { READ } from '../reading.ts';
import { NOTES_TABLE, ORDER_FROM_NOBODY, ORDER_TABLES, SELF_ROLLBACK } from '../schema.ts';
import { SET_TUBS } from '../shop-file.ts';
import { expectNextCallWorks, IMPATIENT, stockedShop } from '../shop.ts';

export const failedCommitChecks: Check[] = [
  {
    id: 'commit-fails',
    rules: ['T3', 'T7'],
    claim: "When COMMIT fails, immediate() throws the commit's error and nothing of work remains",
    points: 1,
    needs: 'work-is-committed',
    hint: 'COMMIT can fail too, and may leave the transaction open. Put it inside the try, so that your catch rolls back and rethrows.',
    read: READ.waysOut,
    async run(lab) {
      const shop = await stockedShop(lab);
      const { file, store, sku, tubs } = shop;
      file.run(ORDER_TABLES);
      lab.note('The file has an orders table, whose foreign key is checked at COMMIT.');
      const call = store.immediate(async (sql) => {
        await sql(SET_TUBS, tubs + 1, sku);
        await sql(ORDER_FROM_NOBODY);
      });
      const result = await settle(call);
      // Where foreign keys are off, the commit really does succeed.
      if (!(result instanceof Thrown))
        file.expect({ stock: { [sku]: tubs + 1 } }, undefined, FALSE_SUCCESS);
      await expectThrow(result, 'SQLITE_CONSTRAINT_FOREIGNKEY');
      await expectNextCallWorks(shop);
    },
  },
  {
    id: 'commit-meets-a-reader',
    rules: ['T3', 'T6', 'T7'],
    claim: 'If a reader does block COMMIT, the caller gets SQLITE_BUSY, and the next call works',
    points: 1,
    needs: 'work-is-committed',
    hint: 'A busy COMMIT leaves the transaction open. Roll it back and rethrow, as for any other error.',
    read: READ.waysOut,
    async run(lab) {
      const shop = await stockedShop(lab, { journal: 'DELETE', options: IMPATIENT.options });
      const { file, store, sku, tubs } = shop;
      lab.note('Another connection starts reading, and does not finish.');
      const reader = file.hold('BEGIN; SELECT count(*) FROM stock');
      const result = await lab.puppet.with(IMPATIENT.allowance, () =>
        settle(store.immediate(async (sql) => void (await sql(SET_TUBS, tubs + 1, sku)))),
      );
      lab.note('The reader finishes.');
      reader.close();
      // In WAL mode a reader is never in the way, and the commit rightly succeeds.
      if (result instanceof Thrown) await expectThrow(result, 'SQLITE_BUSY');
      await expectNextCallWorks({ ...shop, tubs: result instanceof Thrown ? tubs : tubs + 1 });
    },
  },
  {
    id: 'transaction-ends-early',
    rules: ['T3', 'T7'],
    claim: 'If SQLite ends the transaction, during work or at COMMIT, immediate() throws',
    points: 1,
    needs: 'work-is-committed',
    hint: 'Always run COMMIT, which fails if the transaction has gone. Run ROLLBACK only if this.db.inTransaction.',
    read: READ.waysOut,
    async run(lab) {
      const shop = await stockedShop(lab);
      const { file, store, sku, tubs } = shop;
      file.run(NOTES_TABLE);
      const setTo = (count: number) => (): Promise<Remote> =>
        store.immediate(async (sql) => void (await sql(SET_TUBS, count, sku)));
      const commit = await indexOfCommit(lab, setTo(tubs + 1));
      file.expect({ stock: { [sku]: tubs + 1 } });

      await expectFailure(
        store.immediate(async (sql) => {
          await sql(SET_TUBS, 0, sku);
          await settle(sql(SELF_ROLLBACK));
          lab.note('SQLite has rolled back. work catches the error and carries on.');
        }),
      );
      file.expect({ stock: { [sku]: tubs + 1 } });

      await expectFailure(await failAtStatement(lab, setTo(0), commit, DISK_FULL), DISK_FULL.code);
      await expectNextCallWorks({ ...shop, tubs: tubs + 1 });
    },
  },
];
