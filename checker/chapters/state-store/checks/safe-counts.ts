import {
  crashAtEveryStatement,
  ensure,
  expectThrow,
  FALSE_SUCCESS,
  settle,
  Thrown,
} from '../../../index.ts';
import type { Check } from '../../../index.ts';
import { READ } from '../reading.ts';
import { counting } from '../scenes.ts';
import { drawCounts, openShop } from '../shop.ts';

export const safeCountChecks: Check[] = [
  {
    id: 'count-and-event-together',
    rules: ['S2'],
    claim: 'recordStock() makes its two writes in one transaction',
    points: 1,
    needs: 'event-beside-each-count',
    hint: 'Put both writes inside one call to this.immediate().',
    read: READ.boundary,
    run: (lab) => crashAtEveryStatement(lab, counting('recount', 'DELETE')),
  },
  {
    id: 'bad-count-leaves-nothing',
    rules: ['S5', 'T7'],
    claim: 'A negative, fractional, NaN or infinite count throws, and neither write remains',
    points: 1,
    needs: 'event-beside-each-count',
    hint: "Let the table refuse the count, and let that error undo the event too. Don't round it, or use OR IGNORE.",
    read: READ.boundary,
    async run(lab) {
      const { file, store } = await openShop(lab);
      const [first, second] = drawCounts(lab);
      await store.recordStock(first.id, first.sku, first.tubs);
      const state = { stock: { [first.sku]: first.tubs }, events: { [first.id]: first.event } };
      for (const tubs of [-1, 2.5, NaN, Infinity, -Infinity, -0.5, 3.0000000000000004]) {
        for (const sku of [first.sku, second.sku]) {
          const result = await settle(store.recordStock(second.id, sku, tubs));
          if (!(result instanceof Thrown)) {
            // Storing the bad count only shows a missing guard. Storing another count, or none, is harm.
            const [row] = file.all('SELECT stock_tubs AS tubs FROM stock WHERE sku = ?', sku);
            const isAsGiven = row?.tubs === tubs || row?.tubs === null;
            ensure(isAsGiven, `The call returned, and the file does not say ${tubs}.`, {
              breach: FALSE_SUCCESS,
            });
          }
          await expectThrow(result);
          file.expect(state, 'The count was refused, yet the file has changed.');
        }
      }
      await store.recordStock(second.id, first.sku, second.tubs);
      file.expect({
        stock: { [first.sku]: second.tubs },
        events: { ...state.events, [second.id]: { sku: first.sku, tubs: second.tubs } },
      });
    },
  },
];
