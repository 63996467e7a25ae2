import { isDeepStrictEqual } from 'node:util';
import { expectReturn } from '../../../index.ts';
import type { Check } from '../../../index.ts';
import { awkwardTexts } from '../../shared/awkward-values.ts';
import { READ } from '../reading.ts';
import { stockRows } from '../shop-state.ts';
import { drawCounts, openShop } from '../shop.ts';
import { Store } from '../store.ts';

export const countChecks: Check[] = [
  {
    id: 'records-a-count',
    rules: ['S2'],
    claim: 'recordStock() puts a count in the file',
    points: 2,
    needs: 'empty-shop',
    hint: 'recordStock() should INSERT a row into stock, with the sku and the count as parameters.',
    read: READ.counts,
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
    read: READ.counts,
    async run(lab) {
      const { file, store } = await openShop(lab);
      const [{ id, sku, tubs }] = drawCounts(lab);
      await store.recordStock(id, sku, tubs);
      await store.close();
      file.expect({ stock: { [sku]: tubs } });
      const tomorrow = await Store.open(file, undefined, 'tomorrow');
      file.expect({ stock: { [sku]: tubs } });
      await expectReturn(tomorrow.readStock(), [{ sku, tubs }]);

      const shared = await openShop(lab, { journal: 'WAL' });
      await (await Store.open(shared.file, undefined, 'second')).close();
      await shared.store.recordStock(id, sku, tubs);
      shared.file.expect({ stock: { [sku]: tubs } });
    },
  },
  {
    id: 'recount-replaces',
    rules: ['S2'],
    claim: "A new count replaces that product's old one, and touches no other product",
    points: 2,
    needs: 'records-a-count',
    hint: "A count is the total on the shelf, and 0 is a count. Update that sku's row, and insert one only if there is none.",
    read: READ.counts,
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
      for (const [index, sql] of [
        'UPDATE stock SET stock_tubs = 1',
        'DELETE FROM stock',
      ].entries()) {
        file.write(`${sql} WHERE sku = ?`, sku);
        await store.recordStock(`${id}-again-${index}`, sku, tubs);
        file.expect({ stock: { ...others, [sku]: tubs } });
      }
    },
  },
  {
    id: 'sku-is-data',
    rules: ['S4', 'S1'],
    claim: 'A sku is stored exactly as given, whatever is in it',
    points: 1,
    needs: 'records-a-count',
    hint: 'Pass the sku as a parameter, untouched, into a TEXT column, and compare it with =.',
    read: READ.counts,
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
      const rows = await store.readStock();
      const expected = stockRows(Object.fromEntries(stock));
      // Their order is another check's business.
      const isAll =
        Array.isArray(rows.data) && isDeepStrictEqual(new Set(rows.data), new Set(expected));
      if (!isAll) await expectReturn(rows, expected);
    },
  },
];
