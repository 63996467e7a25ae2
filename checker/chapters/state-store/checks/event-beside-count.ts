import type { Check } from '../../../index.ts';
import { PROMISES } from '../promises.ts';
import { READ } from '../reading.ts';
import type { Json } from '../../shared/json.ts';
import { drawCounts, LUCYS_COUNT, openShop } from '../shop.ts';

export const eventBesideCountChecks: Check[] = [
  {
    id: 'event-beside-each-count',
    rules: ['S2'],
    claim: 'Each count leaves the event { sku, tubs } under its id',
    points: 3,
    needs: 'records-a-count',
    hint: 'For every count, even one that changes nothing, insert the id and JSON.stringify({ sku, tubs }) into events.',
    read: READ.gap,
    async run(lab) {
      const { file, store } = await openShop(lab);
      const [first, second] = drawCounts(lab);
      const events: Record<string, Json> = {};
      const counts = [
        first.event,
        second.event,
        first.event,
        { sku: first.sku, tubs: 0 },
        { sku: ` "${first.sku}" \\ É`, tubs: 1 },
      ];
      for (const [index, count] of counts.entries()) {
        await store.recordStock(`${first.id}-${index}`, count.sku, count.tubs);
        events[`${first.id}-${index}`] = count;
        file.expect({ events });
      }
    },
  },
  {
    id: 'count-outlives-the-process',
    rules: ['S2'],
    claim:
      'Lucy counts 2 vanilla as e1, the process ends, and the file holds the row and the event',
    points: 2,
    promise: PROMISES.outlives,
    needs: 'records-a-count',
    hint: 'Both writes must be in the file by the time recordStock() returns. Nothing can wait for close().',
    read: READ.gap,
    async run(lab) {
      const { file, store } = await openShop(lab);
      await store.recordStock('e1', 'vanilla', 2);
      lab.note('The process ends.');
      await lab.kill();
      file.expect(LUCYS_COUNT);
    },
  },
];
