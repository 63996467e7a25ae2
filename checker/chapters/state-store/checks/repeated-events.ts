import { expectReturn, expectThrow, inEdgeCase, settle, show, TORN } from '../../../index.ts';
import type { Check } from '../../../index.ts';
import {
  DIFFERENT_PAYLOADS,
  EQUAL_PAYLOADS,
  EVERY_KIND_OF_PAYLOAD,
  SPECIAL_KEYS,
} from '../../shared/awkward-values.ts';
import { PROMISES } from '../promises.ts';
import { READ } from '../reading.ts';
import { ADD_EVENT, SET_TUBS } from '../shop-file.ts';
import type { Json } from '../../shared/json.ts';
import { drawCounts, LUCYS_COUNT, openShop, stockedShop } from '../shop.ts';
import type { Work } from '../store.ts';

const NOT_NEWS =
  "The stock was written although the event was not new. Append the event first, and touch the stock only if the answer is 'appended'.";
const SAME_JSON_HINT =
  'Compare values, not text: give the stored payload and the new one to sameJson().';

export const repeatedEventChecks: Check[] = [
  {
    id: 'duplicate-event',
    rules: ['E3'],
    claim: "The agent sends e1 a second time, unchanged: 'duplicate', and e1 is there once",
    points: 2,
    promise: PROMISES.duplicate,
    needs: 'appends-an-event',
    hint: "Look the id up before inserting. If it is there with an equal payload, write nothing and return 'duplicate'.",
    read: READ.events,
    async run(lab) {
      const { file, store } = await openShop(lab);
      await store.recordStock('e1', 'vanilla', 2);
      await store.immediate(() =>
        expectReturn(store.appendEvent('e1', { sku: 'vanilla', tubs: 2 }), 'duplicate'),
      );
      await expectReturn(store.recordStock('e1', 'vanilla', 2), 'duplicate');
      file.expect(LUCYS_COUNT);
    },
  },
  {
    id: 'equal-payloads',
    rules: ['E3'],
    claim: 'Key order, spacing and who wrote the original make no difference to a duplicate',
    points: 1,
    needs: 'appends-an-event',
    hint: SAME_JSON_HINT,
    read: READ.events,
    async run(lab) {
      const { file, store } = await openShop(lab);
      const [{ id }] = drawCounts(lab);
      for (const [index, [stored]] of EQUAL_PAYLOADS.entries())
        file.run(ADD_EVENT, `${id}-${index}`, stored);
      const before = file.snapshot();
      await store.immediate(async () => {
        for (const [index, [stored, sent]] of EQUAL_PAYLOADS.entries()) {
          lab.note(`Another program stored event '${id}-${index}' as ${show(stored)}.`);
          await expectReturn(store.appendEvent(`${id}-${index}`, sent), 'duplicate');
        }
      });
      file.expectUnchanged(before, 'A duplicate changed the file.');
      await store.immediate(async (sql) => {
        for (const [index, payload] of EVERY_KIND_OF_PAYLOAD.entries()) {
          await store.appendEvent(`${id}-own-${index}`, payload);
          await expectReturn(store.appendEvent(`${id}-own-${index}`, payload), 'duplicate');
        }
        await sql(ADD_EVENT, id, '[1]');
        await expectReturn(store.appendEvent(id, [1]), 'duplicate');
      });
    },
  },
  {
    id: 'conflicting-event',
    rules: ['E4', 'T7'],
    claim: 'The agent sends e1 saying something else: EVENT_CONFLICT, and e1 says what it said',
    points: 2,
    promise: PROMISES.conflict,
    needs: 'appends-an-event',
    hint: 'If the id is there with another payload, throw EVENT_CONFLICT, and leave rolling back to immediate().',
    read: READ.events,
    async run(lab) {
      const { file, store } = await openShop(lab);
      await store.recordStock('e1', 'vanilla', 2);
      await expectThrow(store.recordStock('e1', 'vanilla', 9), 'EVENT_CONFLICT');
      file.expect(LUCYS_COUNT);
      file.expectNoLock();

      const carryOn: Work = async (sql) => {
        await sql(SET_TUBS, 4, 'vanilla');
        await expectThrow(store.appendEvent('e1', { sku: 'vanilla', tubs: 3 }), 'EVENT_CONFLICT');
        lab.note('work catches the refusal and carries on.');
        await sql('UPDATE stock SET stock_tubs = stock_tubs - 1');
        file.expect(LUCYS_COUNT, 'The refusal ended the transaction.', TORN);
        await expectThrow(store.appendEvent('e1', { sku: 'vanilla', tubs: 3 }), 'EVENT_CONFLICT');
        await expectReturn(store.appendEvent('e2', { sku: 'vanilla', tubs: 3 }), 'appended');
        file.expect(LUCYS_COUNT, 'The refusal ended the transaction.', TORN);
      };
      await inEdgeCase(() => store.immediate(carryOn));
      file.expect({
        stock: { vanilla: 3 },
        events: { ...LUCYS_COUNT.events, e2: { sku: 'vanilla', tubs: 3 } },
      });
    },
  },
  {
    id: 'different-payloads',
    rules: ['E4', 'E3'],
    claim: 'Array order, types, and every key and value count towards a conflict',
    points: 1,
    promise: PROMISES.conflict,
    needs: 'appends-an-event',
    hint: SAME_JSON_HINT,
    read: READ.events,
    async run(lab) {
      const { file, store } = await openShop(lab);
      const [{ id }] = drawCounts(lab);
      const pairs = [
        ...DIFFERENT_PAYLOADS,
        ...DIFFERENT_PAYLOADS.map(([left, right]) => [right, left] as const),
      ];
      const events = Object.fromEntries(pairs.map(([stored], index) => [`${id}-${index}`, stored]));
      file.put({ events });
      await store.immediate(async () => {
        for (const [index, [stored, sent]] of pairs.entries()) {
          lab.note(`Event '${id}-${index}' says ${JSON.stringify(stored)}.`);
          const result = await settle(store.appendEvent(`${id}-${index}`, sent));
          await expectThrow(result);
          await inEdgeCase(() => expectThrow(result, 'EVENT_CONFLICT'));
        }
        await expectReturn(store.appendEvent(id, 1), 'appended');
      });
      file.expect({ events: { ...events, [id]: 1 } });
    },
  },
  {
    id: 'any-key-is-a-key',
    rules: ['E2', 'E3', 'E4'],
    claim: 'A payload key such as "constructor" or "__proto__" is data like any other',
    points: 1,
    seesNoHarm: true,
    needs: 'appends-an-event',
    hint: `Copying keys into a plain object, or trusting its methods, goes wrong for these. ${SAME_JSON_HINT}`,
    read: READ.events,
    async run(lab) {
      const { file, store } = await openShop(lab);
      const events: Record<string, Json> = {};
      for (const key of SPECIAL_KEYS) {
        const id = `e-${key}`;
        const saying = (tubs: number): Json => ({ [key]: { tubs } });
        await store.immediate(async () => {
          await expectReturn(store.appendEvent(id, saying(1)), 'appended');
          await expectReturn(store.appendEvent(id, saying(1)), 'duplicate');
          await expectThrow(store.appendEvent(id, saying(2)), 'EVENT_CONFLICT');
        });
        events[id] = saying(1);
        file.expect({ events });
      }
    },
  },
  {
    id: 'replay-leaves-the-stock',
    rules: ['S3', 'E4'],
    claim: 'Retrying an old count, or contradicting one, leaves the stock alone',
    points: 2,
    promise: PROMISES.replay,
    needs: 'appends-an-event',
    hint: "Append the event first, and touch the stock only if the answer is 'appended'.",
    read: READ.events,
    async run(lab) {
      const { file, store, id, sku, tubs } = await stockedShop(lab);
      await store.recordStock(id, sku, tubs + 1);
      file.write(ADD_EVENT, `${id}-theirs`, '{ "tubs": 4, "sku": "sold out" }');
      file.put({ events: { [`${id}-signed`]: { sku, tubs, by: 'Lucy' } } });
      await store.recordStock(`${id}-later`, sku, tubs + 2);
      const before = file.snapshot();
      const expectNoChange = (): void =>
        file.expectUnchanged(before, 'An event that was not new changed the file.', {
          breach: PROMISES.replay,
          advice: NOT_NEWS,
        });

      await expectReturn(store.recordStock(id, sku, tubs + 1), 'duplicate');
      expectNoChange();
      await inEdgeCase(async () => {
        await expectReturn(store.recordStock(`${id}-theirs`, 'sold out', 4), 'duplicate');
        expectNoChange();
        for (const [otherSku, count] of [
          [sku, 0],
          [sku, tubs + 2],
          [`other ${sku}`, tubs + 1],
        ] as const) {
          await expectThrow(store.recordStock(id, otherSku, count), 'EVENT_CONFLICT');
          expectNoChange();
        }
        await expectThrow(store.recordStock(`${id}-signed`, sku, tubs), 'EVENT_CONFLICT');
        file.write(SET_TUBS, 1, sku);
        await expectReturn(store.recordStock(`${id}-later`, sku, tubs + 2), 'duplicate');
        file.expect({ stock: { [sku]: 1 } }, undefined, PROMISES.replay);
      });
    },
  },
];
