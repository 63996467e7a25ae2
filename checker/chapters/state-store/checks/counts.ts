import type { Check } from '../../../harness/check.ts';
import { expectReturn } from '../../../harness/expect.ts';
import { AWKWARD_TO_SORT, awkwardTexts } from '../awkward-values.ts';
import { READ } from '../reading.ts';
import { JOURNALS, SET_TUBS } from '../shop-file.ts';
import { stockRows } from '../shop-state.ts';
import { drawCounts, openShop, stockedShop } from '../shop.ts';
import { Store } from '../store.ts';

export const countChecks: Check[] = [
  {
    id: 'records-a-count',
    rules: ['S2'],
    claim: 'recordStock() puts a count in the file',
    points: 2,
    needs: 'empty-shop',
    hint: 'recordStock() should INSERT a row into stock, with the sku and the count as parameters.',
    read: READ.stock,
    async run(lab) {
      const { file, store } = await openShop(lab);
      const [{ id, sku, tubs }] = drawCounts(lab);
      await store.recordStock(id, sku, tubs);
      file.expect({ stock: { [sku]: tubs } });
    },
  },
  {
    id: 'count-outlives-the-store',
    rules: ['S2', 'S1', 'O1', 'O2'],
    claim: 'A count is still there for the next store that opens the file',
    points: 1,
    needs: 'records-a-count',
    hint: 'initialize() runs every morning, so it must leave an existing table and its rows alone.',
    read: READ.stock,
    async run(lab) {
      const { file, store } = await openShop(lab);
      const [{ id, sku, tubs }] = drawCounts(lab);
      await store.recordStock(id, sku, tubs);
      await store.close();
      file.expect({ stock: { [sku]: tubs } });
      const tomorrow = await Store.open(file, undefined, 'tomorrow');
      file.expect({ stock: { [sku]: tubs } });
      await expectReturn(tomorrow.readStock(), [{ sku, tubs }]);
    },
  },
  {
    id: 'recount-replaces',
    rules: ['S2'],
    claim: "A new count replaces that product's old one, and touches no other product",
    points: 2,
    needs: 'records-a-count',
    hint: "A count is the total on the shelf, and 0 is a count. Update that sku's row, and insert one only if there is none.",
    read: READ.stock,
    async run(lab) {
      const { file, store } = await openShop(lab);
      const [{ id, sku, tubs }, other, third] = drawCounts(lab);
      const others = { [other.sku]: other.tubs, [third.sku]: 0 };
      file.put({ stock: others });
      const counts = [0, tubs, tubs + 5, 1, 0, 2 ** 31 + tubs, Number.MAX_SAFE_INTEGER, tubs];
      for (const [index, count] of counts.entries()) {
        await store.recordStock(`${id}-${index}`, sku, count);
        file.expect({ stock: { ...others, [sku]: count } });
      }
      file.write(SET_TUBS, 1, sku);
      await store.recordStock(`${id}-again`, sku, tubs);
      file.expect({ stock: { ...others, [sku]: tubs } });
    },
  },
  {
    id: 'reads-the-file-now',
    rules: ['S1'],
    claim: 'readStock() returns what the file holds now, whoever wrote it',
    points: 1,
    needs: 'empty-shop',
    hint: 'Ask the stock table each time, and name the columns sku and tubs: SELECT sku, stock_tubs AS tubs.',
    read: READ.stock,
    async run(lab) {
      const { file, store, sku, tubs } = await stockedShop(lab);
      await expectReturn(store.readStock(), [{ sku, tubs }]);
      for (const count of [0, Number.MAX_SAFE_INTEGER]) {
        file.write(SET_TUBS, count, sku);
        await expectReturn(store.readStock(), [{ sku, tubs: count }]);
      }
      file.write('DELETE FROM stock');
      await expectReturn(store.readStock(), []);
    },
  },
  {
    id: 'reads-in-order',
    rules: ['S1'],
    claim: "readStock() returns every row, in SQL's order",
    points: 1,
    needs: 'empty-shop',
    hint: "Let SQLite sort, with a plain ORDER BY sku. JavaScript's idea of order is a different one.",
    read: READ.stock,
    async run(lab) {
      const few = AWKWARD_TO_SORT;
      const many = Array.from({ length: 1100 }, (_, index) => `tub ${index}`);
      for (const skus of [few, many]) {
        const { file, store } = await openShop(lab);
        const stock = Object.fromEntries(skus.map((sku, index) => [sku, index % 7]));
        file.put({ stock });
        await expectReturn(store.readStock(), stockRows(stock));
      }
    },
  },
  {
    id: 'reads-beside-a-writer',
    rules: ['S1'],
    claim: 'readStock() works while another connection holds the write lock',
    points: 1,
    needs: 'empty-shop',
    hint: 'Reading needs no write lock. Run the SELECT by itself, outside any transaction of your own.',
    read: READ.stock,
    async run(lab) {
      for (const journal of JOURNALS) {
        const { file, store, sku, tubs } = await stockedShop(lab, {
          journal,
          options: { busyTimeoutMs: 0 },
        });
        lab.note(
          'Another connection takes the write lock, and changes the count without committing.',
        );
        file.hold('BEGIN IMMEDIATE').run(SET_TUBS, tubs + 1, sku);
        await expectReturn(store.readStock(), [{ sku, tubs }]);
      }
    },
  },
  {
    id: 'sku-is-data',
    rules: ['S4'],
    claim: 'A sku is stored exactly as given, whatever is in it',
    points: 1,
    needs: 'records-a-count',
    hint: 'Pass the sku as a parameter, untouched, into a TEXT column, and compare it with =.',
    read: READ.stock,
    async run(lab) {
      const { file, store } = await openShop(lab);
      const [{ id, sku: word, tubs }] = drawCounts(lab);
      const stock = new Map<string, number>();
      let counts = 0;
      // The second round has to find each row among its look-alikes.
      for (const round of [awkwardTexts(word), awkwardTexts(word).toReversed()]) {
        for (const sku of round) {
          stock.set(sku, tubs + ++counts);
          await store.recordStock(`${id}-${counts}`, sku, tubs + counts);
        }
        file.expect({ stock: Object.fromEntries(stock) });
      }
      await expectReturn(store.readStock(), stockRows(Object.fromEntries(stock)));
    },
  },
];
