// Tests earlier rules again, on a finished store and on files that it didn't make.
import { expectReturn, expectThrow, settle } from '../../../index.ts';
import type { Check } from '../../../index.ts';
import {
  badCounts,
  editsToHistory,
  expectConnections,
  expectDurableSettings,
  expectRefused,
  missingSkus,
  secondRows,
} from '../probes.ts';
import { PROMISES } from '../promises.ts';
import { READ } from '../reading.ts';
import { listOf, loggedStep } from '../schema.ts';
import { JOURNALS } from '../../shared/database-file.ts';
import { newFile, SET_TUBS } from '../shop-file.ts';
import { stockRows } from '../shop-state.ts';
import { contractFile, drawCounts, drawOwner, IMPATIENT, stockedShop } from '../shop.ts';
import { forbidden, Store } from '../store.ts';
import { expectToGiveUpAfter } from '../waiting.ts';

export const wholeStoreChecks: Check[] = [
  {
    id: 'works-on-an-upgraded-file',
    rules: ['S2', 'S1', 'S6', 'E3', 'E4', 'E5', 'V1'],
    claim:
      'On an upgraded file the store and the tables keep their rules, and a count leaves reorder_level alone',
    points: 1,
    needs: 'first-morning',
    hint: "Name your columns, and rely on none that last month's program did not make. INSERT OR REPLACE makes a whole new row: update stock_tubs alone.",
    read: READ.constraints,
    async run(lab) {
      for (const journal of JOURNALS) {
        const file = await contractFile(lab, 1, journal);
        const [old, fresh] = drawCounts(lab);
        file.put({ stock: { zest: 1, [old.sku]: old.tubs }, events: { [old.id]: old.event } });
        const store = await Store.open(file);
        file.put({ reorderLevels: { zest: 4, [old.sku]: 5 } });
        // The second count finds a row that is sold out.
        for (const id of [fresh.id, `${fresh.id}-again`])
          await expectReturn(store.recordStock(id, old.sku, 0), 'appended');
        await expectReturn(store.recordStock(`${fresh.id}-new`, 'Zest', fresh.tubs), 'appended');
        const stock = { zest: 1, [old.sku]: 0, Zest: fresh.tubs };
        const state = {
          stock,
          reorderLevels: { zest: 4, [old.sku]: 5, Zest: 0 },
          events: {
            [old.id]: old.event,
            [fresh.id]: { sku: old.sku, tubs: 0 },
            [`${fresh.id}-again`]: { sku: old.sku, tubs: 0 },
            [`${fresh.id}-new`]: { sku: 'Zest', tubs: fresh.tubs },
          },
          versions: { shop: 2 },
        };
        file.expect(state);
        await expectReturn(store.recordStock(old.id, old.sku, old.tubs), 'duplicate');
        file.expect(state, undefined, PROMISES.replay);
        await expectThrow(store.recordStock(old.id, old.sku, 1), 'EVENT_CONFLICT');
        await expectThrow(store.recordStock(`${fresh.id}-bad`, old.sku, 0.5));
        file.expect(state);
        await expectReturn(store.readStock(), stockRows(stock));
        expectRefused(file, [
          ...secondRows(old.sku, 'zest'),
          ...missingSkus(old.sku),
          ...badCounts(old.sku),
        ]);
        expectRefused(file, editsToHistory(old.id), PROMISES.appendOnly);
      }
    },
  },
  {
    id: 'nested-migration-is-refused',
    rules: ['T4'],
    claim: 'migrate() and initialize() inside work are refused, even with nothing to do',
    points: 1,
    seesNoHarm: true,
    needs: 'runs-the-steps-due',
    hint: 'If migrate() does everything inside this.immediate(), with no early return before it, the refusal comes for free.',
    read: READ.versions,
    async run(lab) {
      const { file, store, sku, tubs } = await stockedShop(lab);
      const owner = drawOwner(lab);
      const list = listOf(loggedStep('a'), loggedStep('b'));
      await store.migrate(owner, list.slice(0, 1));
      await store.immediate(async (sql) => {
        await sql(SET_TUBS, tubs + 1, sku);
        await expectThrow(store.initialize(), 'NESTED_TRANSACTION');
        await expectThrow(store.migrate(owner, list), 'NESTED_TRANSACTION');
        await expectThrow(store.migrate(owner, list.slice(0, 1)), 'NESTED_TRANSACTION');
        await expectThrow(store.migrate('nobody', []), 'NESTED_TRANSACTION');
        file.expect({ stock: { [sku]: tubs } }, 'The refusal ended the outer transaction.');
      });
      file.expect({ stock: { [sku]: tubs + 1 }, steps: ['a'] });
    },
  },
  {
    id: 'migrating-keeps-the-settings',
    rules: ['O3', 'T6'],
    claim:
      "The connection's settings hold before initialize(), and after a migration that worked or failed",
    points: 1,
    needs: 'runs-the-steps-due',
    hint: 'Set the pragmas in the constructor, and leave them as they are.',
    read: READ.settings,
    async run(lab) {
      const file = await newFile(lab);
      file.create('WAL');
      const store = await Store.construct(file, IMPATIENT.options);
      const owner = drawOwner(lab);
      await store.migrate(owner, listOf(loggedStep('a')));
      file.expect({ steps: ['a'] });
      await expectDurableSettings({ file, store });
      await settle(store.migrate(owner, listOf(loggedStep('a'), 'INSERT INTO nowhere VALUES (1)')));
      await expectDurableSettings({ file, store });
      await expectToGiveUpAfter(lab, { file, store }, 0);
    },
  },
  {
    id: 'closed-for-everything',
    rules: ['O2', 'O1'],
    claim: 'After close(), every method throws, even one that has nothing to do',
    points: 1,
    seesNoHarm: true,
    needs: 'runs-the-steps-due',
    hint: 'A method that answers from memory never finds out that the connection is closed.',
    read: READ.file,
    async run(lab) {
      const { file, store, id, sku, tubs } = await stockedShop(lab);
      const list = listOf(loggedStep('a'));
      await store.migrate('rota', list);
      await store.recordStock(id, sku, tubs);
      await store.readStock();
      await expectConnections(file, 1);
      await store.close();
      const before = file.snapshot();
      await expectThrow(store.migrate('rota', list));
      await expectThrow(store.migrate('nobody', []));
      await expectThrow(store.immediate(forbidden('after close()')));
      await expectThrow(store.appendEvent(id, { sku, tubs }));
      await expectThrow(store.recordStock(id, sku, tubs));
      await expectThrow(store.recordStock(`${id}-new`, sku, 0));
      await expectThrow(store.readStock());
      await expectConnections(file, 0);
      file.expectUnchanged(before, 'A closed store changed the file.');
    },
  },
];
