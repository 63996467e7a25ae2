import { expectReturn, settle } from '../../../index.ts';
import type { Check } from '../../../index.ts';
import { expectDurableSettings } from '../probes.ts';
import { READ } from '../reading.ts';
import { ORDER_FROM_NOBODY, ORDER_TABLES } from '../schema.ts';
import { JOURNALS } from '../../shared/database-file.ts';
import { SET_TUBS, ShopFile } from '../shop-file.ts';
import { openShop, stockedShop } from '../shop.ts';
import { accident, Store } from '../store.ts';

export const ownConnectionChecks: Check[] = [
  {
    id: 'reads-inside-work',
    rules: ['S1', 'T1'],
    claim: "Inside work, readStock() sees that transaction's writes",
    points: 1,
    needs: 'work-is-committed',
    hint: "Work and readStock() must use the store's one connection, and readStock() must ask it every time.",
    read: READ.boundary,
    async run(lab) {
      const { file, store, sku, tubs } = await stockedShop(lab);
      await store.readStock();
      await settle(
        store.immediate(async (sql) => {
          for (const count of [tubs + 1, tubs + 2]) {
            await sql(SET_TUBS, count, sku);
            await expectReturn(store.readStock(), [{ sku, tubs: count }]);
          }
          throw await accident(lab);
        }),
      );
      await expectReturn(store.readStock(), file.all('SELECT sku, stock_tubs AS tubs FROM stock'));
      await store.immediate(async (sql) => void (await sql(SET_TUBS, 1, sku)));
      await expectReturn(store.readStock(), [{ sku, tubs: 1 }]);
    },
  },
  {
    id: 'stores-are-independent',
    rules: ['O1', 'T4'],
    claim: "One store's transaction is no business of another store",
    points: 1,
    needs: 'work-is-committed',
    hint: 'Whether a transaction is open is a fact about one connection. Ask this.db.inTransaction, not a shared variable.',
    read: READ.waysOut,
    async run(lab) {
      const { file, store, id, sku, tubs } = await stockedShop(lab);
      const otherFile = new ShopFile(lab, lab.newPath('other.db'));
      const other = await Store.open(otherFile, undefined, 'other');
      await store.immediate(async (sql) => {
        await other.recordStock(id, sku, tubs + 1);
        otherFile.expect({ stock: { [sku]: tubs + 1 } });
        await sql(SET_TUBS, tubs + 2, sku);
      });
      await store.recordStock(id, `more ${sku}`, 1);
      file.expect({ stock: { [sku]: tubs + 2, [`more ${sku}`]: 1 } });
      otherFile.expect({ stock: { [sku]: tubs + 1 } });
    },
  },
  {
    id: 'durable-settings',
    rules: ['O3'],
    claim:
      'The connection is set to keep its journal on disk, to wait for the disk at each commit, and to enforce foreign keys',
    points: 1,
    needs: 'work-is-committed',
    hint: 'In the constructor, always set synchronous = FULL: a WAL file starts each connection at NORMAL. Keep the journal on disk and foreign_keys on.',
    read: READ.settings,
    async run(lab) {
      const own = await openShop(lab);
      await own.store.recordStock('e1', 'vanilla', 2);
      await expectDurableSettings(own, true);
      await own.store.close();
      const tomorrow = await Store.open(own.file, undefined, 'tomorrow');
      await expectDurableSettings({ file: own.file, store: tomorrow }, true);

      for (const journal of JOURNALS) {
        const { file, store } = await openShop(lab, { journal });
        await expectDurableSettings({ file, store });
        await store.recordStock('e1', 'vanilla', 2);
        file.run(ORDER_TABLES);
        await settle(store.immediate(async (sql) => void (await sql(ORDER_FROM_NOBODY))));
        await expectDurableSettings({ file, store });
        await expectDurableSettings({
          file,
          store: await Store.open(file, { busyTimeoutMs: 0 }, 'second'),
        });
      }
    },
  },
];
