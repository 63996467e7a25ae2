import type { Check } from '../../../index.ts';
import { badCounts, expectRefused, missingSkus, secondRows } from '../probes.ts';
import { READ } from '../reading.ts';
import { SET_TUBS } from '../shop-file.ts';
import { stockedShop } from '../shop.ts';

export const constraintChecks: Check[] = [
  {
    id: 'one-row-per-sku',
    rules: ['S6'],
    claim: 'The stock table itself refuses a second row for a sku',
    points: 2,
    seesNoHarm: true,
    needs: 'empty-shop',
    hint: 'Other programs never pass through your class. Make sku the PRIMARY KEY, and the table will guard itself.',
    read: READ.constraints,
    async run(lab) {
      const { file, sku, tubs } = await stockedShop(lab);
      file.put({ stock: { [`other ${sku}`]: tubs } });
      file.expect({ stock: { [sku]: tubs, [`other ${sku}`]: tubs } });
      expectRefused(file, secondRows(sku, `other ${sku}`));
    },
  },
  {
    id: 'sku-is-required',
    rules: ['S6'],
    claim: 'The stock table itself refuses a row with no sku',
    points: 1,
    seesNoHarm: true,
    needs: 'empty-shop',
    hint: 'Unless the table is STRICT, or the column NOT NULL, even a TEXT primary key accepts NULL.',
    read: READ.constraints,
    async run(lab) {
      const { file, sku, tubs } = await stockedShop(lab);
      file.expect({ stock: { [sku]: tubs } });
      expectRefused(file, missingSkus(sku));
    },
  },
  {
    id: 'count-is-whole',
    rules: ['S6'],
    claim: 'The stock table itself refuses a null, negative or fractional count, and accepts 0',
    points: 2,
    seesNoHarm: true,
    needs: 'empty-shop',
    hint: 'A missing count, a negative one and a fraction each take a constraint of their own, and 0 has to get in.',
    read: READ.constraints,
    async run(lab) {
      const { file, sku } = await stockedShop(lab);
      expectRefused(file, badCounts(sku));
      file.write(SET_TUBS, 0, sku);
      file.expect({ stock: { [sku]: 0 } });
    },
  },
];
