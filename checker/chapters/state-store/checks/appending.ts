import { ensure, expectFailure, expectReturn, expectThrow, settle, TORN } from '../../../index.ts';
import type { Check } from '../../../index.ts';
import { awkwardTexts, EVERY_KIND_OF_PAYLOAD } from '../../shared/awkward-values.ts';
import { READ } from '../reading.ts';
import { NOTES_TABLE, ORDER_FROM_NOBODY, ORDER_TABLES, SELF_ROLLBACK } from '../schema.ts';
import type { Json } from '../../shared/json.ts';
import { drawCounts, IMPATIENT, openShop } from '../shop.ts';
import { accident, Store } from '../store.ts';

export const appendingChecks: Check[] = [
  {
    id: 'appends-an-event',
    rules: ['E2'],
    claim:
      "A new id stores its payload as JSON text and returns 'appended', even if the payload is not new",
    points: 2,
    needs: 'work-is-committed',
    hint: "Insert the id and JSON.stringify(payload), whatever kind of value it is, into a TEXT column, and return 'appended'.",
    read: READ.events,
    async run(lab) {
      const { file, store } = await openShop(lab);
      const [{ id, sku, tubs, event }] = drawCounts(lab);
      const events: Record<string, Json> = {};
      for (const [index, payload] of [event, event, ...EVERY_KIND_OF_PAYLOAD].entries()) {
        await store.immediate(() =>
          expectReturn(store.appendEvent(`${id}-${index}`, payload), 'appended'),
        );
        events[`${id}-${index}`] = payload;
      }
      file.expect({ events, stock: {} });
      const reused = await lab.puppet.keep({ tubs: 0 });
      for (const count of [1, 2]) {
        const changed = await lab.puppet.set(reused, ['tubs'], count);
        await store.immediate(() => store.appendEvent(`${id}-same-object-${count}`, changed));
        events[`${id}-same-object-${count}`] = { tubs: count };
      }
      for (const countId of [id, `${id}-again`]) {
        await expectReturn(store.recordStock(countId, sku, tubs), 'appended');
        events[countId] = event;
      }
      file.expect({ events });
    },
  },
  {
    id: 'event-joins-the-transaction',
    rules: ['E1', 'E2'],
    claim: 'An event is committed, or rolled back, with the rest of its transaction',
    points: 1,
    needs: 'appends-an-event',
    hint: "appendEvent() writes on the store's connection and leaves committing to immediate(). Only the table knows which ids exist.",
    read: READ.events,
    async run(lab) {
      const { file, store } = await openShop(lab);
      const [first, second] = drawCounts(lab);
      await settle(
        store.immediate(async () => {
          await expectReturn(store.appendEvent(first.id, first.event), 'appended');
          file.expect({ events: {} }, 'The observer saw the event before the commit.');
          throw await accident(lab);
        }),
      );
      file.expect({ events: {} }, 'The event outlived its transaction.');
      await store.immediate(async (sql) => {
        await sql('SAVEPOINT second_thoughts');
        await store.appendEvent(second.id, second.event);
        await sql('ROLLBACK TO second_thoughts');
        await expectReturn(store.appendEvent(first.id, second.event), 'appended');
        await expectReturn(store.appendEvent(second.id, second.event), 'appended');
        ensure(
          (await sql('SELECT count(*) FROM events')) === 2,
          'The events are not yet in the table, even for work.',
        );
      });
      file.expect({ events: { [first.id]: second.event, [second.id]: second.event } });
    },
  },
  {
    id: 'append-needs-a-transaction',
    rules: ['E1'],
    claim: 'Outside immediate(), appendEvent() throws NO_TRANSACTION and writes nothing',
    points: 1,
    needs: 'appends-an-event',
    hint: 'Before anything else, appendEvent() should throw NO_TRANSACTION unless this.db.inTransaction.',
    read: READ.events,
    async run(lab) {
      const { file, store } = await openShop(lab, { options: IMPATIENT.options });
      const [first, second] = drawCounts(lab);
      const expectRefusal = async (from = store): Promise<void> => {
        await expectThrow(from.appendEvent(second.id, second.event), 'NO_TRANSACTION');
        await expectThrow(from.appendEvent(first.id, first.event), 'NO_TRANSACTION');
        await expectThrow(from.appendEvent(first.id, second.event), 'NO_TRANSACTION');
      };
      await expectRefusal();
      const bystander = await Store.open(file, IMPATIENT.options, 'bystander');
      await store.immediate(async () => {
        await store.appendEvent(first.id, first.event);
        await expectRefusal(bystander);
      });
      await expectRefusal();
      await settle(store.immediate(async () => Promise.reject(await accident(lab))));
      await expectRefusal();
      await settle(store.immediate(() => lab.puppet.makePromise('resolved')));
      await expectRefusal();
      file.expect({ events: { [first.id]: first.event } });
    },
  },
  {
    id: 'append-follows-the-transaction',
    rules: ['T3', 'T4', 'T7', 'E1'],
    claim:
      "appendEvent() keeps up with its transaction through a refusal, SQLite's own rollback and a failed commit",
    points: 1,
    needs: 'appends-an-event',
    hint: 'A flag or a cache of your own can be out of date. this.db.inTransaction asks SQLite itself.',
    read: READ.events,
    async run(lab) {
      const { file, store } = await openShop(lab);
      const [first, second, third] = drawCounts(lab);
      file.run(NOTES_TABLE);
      await store.immediate(async () => {
        await settle(store.immediate(async () => {}));
        await expectReturn(store.appendEvent(first.id, first.event), 'appended');
      });
      await expectFailure(
        store.immediate(async (sql) => {
          await expectReturn(store.appendEvent(second.id, second.event), 'appended');
          await settle(sql(SELF_ROLLBACK));
          lab.note('SQLite has rolled back. work catches the error and carries on.');
          const late = await settle(store.appendEvent(third.id, third.event));
          file.expect({ events: { [first.id]: first.event } }, undefined, TORN);
          await expectThrow(late);
          await expectThrow(store.appendEvent(first.id, first.event));
        }),
      );
      file.expect({ events: { [first.id]: first.event } });

      file.run(ORDER_TABLES);
      await settle(
        store.immediate(async (sql) => {
          await expectReturn(store.appendEvent(third.id, third.event), 'appended');
          await sql(ORDER_FROM_NOBODY);
          // Where foreign keys are off, the commit would succeed. That is another check's business.
          if (!(await sql('PRAGMA foreign_keys'))) throw await accident(lab);
        }),
      );
      await expectReturn(store.recordStock(third.id, third.sku, third.tubs), 'appended');
      file.expect({ events: { [first.id]: first.event, [third.id]: third.event } });
    },
  },
  {
    id: 'event-id-is-data',
    rules: ['S4'],
    claim: 'An event id is stored and compared exactly as given',
    points: 1,
    needs: 'appends-an-event',
    hint: 'Pass the id as a parameter, untouched, into a TEXT column, and compare it with =.',
    read: READ.events,
    async run(lab) {
      const [{ id: word, sku }] = drawCounts(lab);
      const ids = awkwardTexts(word);
      const events = Object.fromEntries(ids.map((id, tubs) => [id, { sku, tubs }]));
      const alike = await openShop(lab);
      for (const id of ids) await alike.store.recordStock(id, sku, 1);
      alike.file.expect({ events: Object.fromEntries(ids.map((id) => [id, { sku, tubs: 1 }])) });

      const appending = await openShop(lab);
      for (const outcome of ['appended', 'duplicate']) {
        await appending.store.immediate(async () => {
          for (const [tubs, id] of ids.entries())
            await expectReturn(appending.store.appendEvent(id, { sku, tubs }), outcome);
        });
        appending.file.expect({ events });
      }
      const counting = await openShop(lab);
      // Glued together with a separator, each of these pairs would make the same key.
      for (const glue of [':', '|']) {
        await counting.store.recordStock(`${glue}a${glue}b`, 'c', 1);
        await expectReturn(counting.store.recordStock(`${glue}a`, `b${glue}c`, 1), 'appended');
      }
    },
  },
];
