import {
  ensure,
  expectReturn,
  failAtStatement,
  FALSE_SUCCESS,
  LOCKED,
  withBreach,
  Thrown,
} from '../../../index.ts';
import type { Check } from '../../../index.ts';
import { AWKWARD_TO_SORT } from '../../shared/awkward-values.ts';
import { MANY } from '../../shared/edges.ts';
import { READ } from '../reading.ts';
import { JOURNALS } from '../../shared/database-file.ts';
import { SET_TUBS } from '../shop-file.ts';
import { stockRows } from '../shop-state.ts';
import { openShop, stockedShop } from '../shop.ts';

export const readChecks: Check[] = [
  {
    id: 'reads-the-file-now',
    rules: ['S1', 'I2'],
    claim: 'readStock() returns what the file holds now, whoever wrote it',
    points: 1,
    needs: 'empty-shop',
    hint: 'Ask the stock table each time, and name the columns sku and tubs: SELECT sku, stock_tubs AS tubs.',
    read: READ.counts,
    async run(lab) {
      const { file, store, sku, tubs } = await stockedShop(lab);
      const rows = await expectReturn(store.readStock(), [{ sku, tubs }]);
      lab.note('The caller changes the row that it was given.');
      await lab.puppet.set(rows, ['0', 'tubs'], 0);
      await expectReturn(store.readStock(), [{ sku, tubs }]);
      for (const count of [0, Number.MAX_SAFE_INTEGER]) {
        file.write(SET_TUBS, count, sku);
        await expectReturn(store.readStock(), [{ sku, tubs: count }]);
      }
      file.write(SET_TUBS, tubs, sku);
      const disturbed = await failAtStatement(lab, () => store.readStock(), 0, LOCKED);
      if (!(disturbed instanceof Thrown))
        await withBreach(FALSE_SUCCESS, () => expectReturn(disturbed, [{ sku, tubs }]));
      file.write('DELETE FROM stock');
      await expectReturn(store.readStock(), []);
    },
  },
  {
    id: 'reads-in-order',
    rules: ['S1', 'I3'],
    claim: "readStock() returns every row, as of one moment, in SQL's order",
    points: 1,
    needs: 'empty-shop',
    hint: "Use one SELECT, and let SQLite sort with a plain ORDER BY sku. JavaScript's idea of order is a different one.",
    read: READ.counts,
    async run(lab) {
      const { file, store } = await openShop(lab);
      const stock = Object.fromEntries(AWKWARD_TO_SORT.map((sku, index) => [sku, index]));
      file.put({ stock });
      await expectReturn(store.readStock(), stockRows(stock));

      file.run('DELETE FROM stock');
      const skus = JSON.stringify(Array.from({ length: MANY }, (_, index) => `tub ${index}`));
      file.run('INSERT INTO stock (sku, stock_tubs) SELECT value, 1 FROM json_each(?)', skus);
      lab.note(
        `The shop now has ${MANY} products. Before each statement, a rival adds a tub of each.`,
      );
      const onStatement = (): void =>
        void file.attempt('UPDATE stock SET stock_tubs = stock_tubs + 1');
      const { data } = await lab.puppet.with({ pauseAt: 'every', onStatement }, () =>
        store.readStock(),
      );
      const rows = Array.isArray(data) ? data : [];
      ensure(rows.length === MANY, `readStock() returned ${rows.length} of the ${MANY} rows.`);
      ensure(
        new Set(rows.map((row) => row?.tubs)).size === 1,
        'readStock() mixed counts from different moments.',
      );
    },
  },
  {
    id: 'reads-beside-a-writer',
    rules: ['S1'],
    claim: 'readStock() works while another connection is writing',
    points: 1,
    needs: 'empty-shop',
    hint: 'Reading needs no write lock. Run the SELECT by itself, outside any transaction of your own.',
    read: READ.locks,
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
];
