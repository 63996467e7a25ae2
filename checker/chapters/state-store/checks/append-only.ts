import { settle } from '../../../index.ts';
import type { Check } from '../../../index.ts';
import { editsToHistory, expectRefused } from '../probes.ts';
import { PROMISES } from '../promises.ts';
import { READ } from '../reading.ts';
import { drawCounts, openShop } from '../shop.ts';

export const appendOnlyChecks: Check[] = [
  {
    id: 'events-are-append-only',
    rules: ['E5'],
    claim: 'From any connection, the events table itself refuses to change a stored event',
    points: 2,
    promise: PROMISES.appendOnly,
    seesNoHarm: true,
    needs: 'event-beside-each-count',
    hint: 'Your CREATE statements need three triggers: before UPDATE, before DELETE, and before an INSERT of a known id, which is how REPLACE gets in.',
    read: READ.history,
    async run(lab) {
      const { file, store } = await openShop(lab);
      const [first, second] = drawCounts(lab);
      await store.recordStock(first.id, first.sku, first.tubs);
      file.put({ events: { [second.id]: 'the door was left open' } });
      const events = { [first.id]: first.event, [second.id]: 'the door was left open' };
      file.expect({ events });

      expectRefused(file, [...editsToHistory(first.id), ...editsToHistory(second.id)]);
      const before = file.snapshot();
      for (const edit of editsToHistory(first.id)) {
        await settle(store.immediate(async (sql) => void (await sql(...edit))));
        file.expectUnchanged(before, "The table let the store's own connection change history.");
      }
    },
  },
];
