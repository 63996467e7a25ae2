import { ensure, expectThrow, FALSE_SUCCESS, inEdgeCase, settle } from '../../../index.ts';
import type { Check } from '../../../index.ts';
import { MANY, upTo } from '../../shared/edges.ts';
import { expectRefused } from '../probes.ts';
import { PROMISES } from '../promises.ts';
import { READ } from '../reading.ts';
import { VERSION_TABLE } from '../../shared/database-file.ts';
import { newFile } from '../shop-file.ts';
import type { ShopFile } from '../shop-file.ts';
import { contractFile, drawCounts, LUCYS_COUNT, openShop } from '../shop.ts';
import { Store } from '../store.ts';

async function expectRefusal(file: ShopFile, getStore: () => Promise<Store>): Promise<void> {
  const before = file.snapshot();
  const store = await getStore();
  async function ask(): Promise<void> {
    const result = await settle(store.initialize());
    file.expectUnchanged(before, "A newer program's file has been changed.");
    await expectThrow(result, 'UNSUPPORTED_SCHEMA');
  }
  await ask();
  // A store that remembers the first call might skip its version check on the second.
  await inEdgeCase(ask);
}

export const upgradeChecks: Check[] = [
  {
    id: 'first-morning',
    rules: ['V1'],
    claim:
      "Lucy's first morning: initialize() on a new file gives an empty stock table, at schema version 2",
    points: 2,
    promise: PROMISES.firstMorning,
    needs: 'empty-shop',
    hint: "initialize() can be one line: migrate 'shop' through two migrations, the tables and then reorder_level INTEGER NOT NULL DEFAULT 0.",
    read: READ.versions,
    async run(lab) {
      const { file } = await openShop(lab);
      file.expect({ stock: {}, events: {}, versions: { shop: 2 } });
      file.put({ stock: { vanilla: 2 } });
      await inEdgeCase(() => {
        file.expect({ reorderLevels: { vanilla: 0 } });
        const reals = file.all("SELECT 1 FROM stock WHERE typeof(reorder_level) = 'real'");
        ensure(reals.length === 0, 'reorder_level is stored as REAL, not as INTEGER.');
        expectRefused(file, [['UPDATE stock SET reorder_level = NULL']]);
      });
    },
  },
  {
    id: 'upgrades-version-1',
    rules: ['V1', 'V5'],
    claim: "Last month's file, at schema version 1, is brought to 2 with every row kept",
    points: 2,
    needs: 'first-morning',
    hint: 'A file at schema version 1 needs only the second migration: ALTER TABLE stock ADD COLUMN, and then its new number.',
    read: READ.versions,
    async run(lab) {
      for (const [journal, others] of [
        ['DELETE', 0],
        ['WAL', MANY],
      ] as const) {
        const file = await contractFile(lab, 1, journal);
        const [first, second] = drawCounts(lab);
        const more = Object.fromEntries(upTo(others).map((number) => [`tub ${number}`, number]));
        const stock = { ...more, [first.sku]: first.tubs, [second.sku]: 0 };
        const rows = { stock, events: { ...more, [first.id]: second.event } };
        file.put(rows);
        await Store.open(file);
        file.expect({ ...rows, versions: { shop: 2 } });
        const hasColumn = file.attempt('SELECT reorder_level FROM stock');
        ensure(hasColumn, 'The file now says schema version 2, and has no reorder_level.', {
          breach: FALSE_SUCCESS,
        });
        file.expect({
          reorderLevels: Object.fromEntries(Object.keys(stock).map((sku) => [sku, 0])),
        });
        expectRefused(file, [['UPDATE stock SET reorder_level = NULL']]);
      }
    },
  },
  {
    id: 'up-to-date-is-left-alone',
    rules: ['V1'],
    claim: 'At schema version 2, initialize() changes nothing',
    points: 1,
    needs: 'first-morning',
    hint: 'When the schema version is already the supported one, no migration is due and there is nothing to write.',
    read: READ.versions,
    async run(lab) {
      for (const start of [
        () => contractFile(lab, 2, 'WAL'),
        async () => (await openShop(lab)).file,
      ]) {
        const file = await start();
        const [{ id, sku, tubs }, other] = drawCounts(lab);
        file.put({
          stock: { [sku]: tubs, [other.sku]: 0 },
          events: { [id]: other.event },
          reorderLevels: { [sku]: 2 },
        });
        const before = file.snapshot();
        const store = await Store.open(file, undefined, 'tomorrow');
        await store.initialize();
        file.expectUnchanged(before, 'initialize() changed a file that was up to date.');
      }
    },
  },
  {
    id: 'future-version-is-refused',
    rules: ['V4'],
    claim:
      'A newer program has raised the schema version: UNSUPPORTED_SCHEMA, and every table is as it was',
    points: 2,
    promise: PROMISES.future,
    needs: 'first-morning',
    hint: 'Read the schema version before creating or changing anything, and throw UNSUPPORTED_SCHEMA if it is above 2.',
    read: READ.versions,
    async run(lab) {
      const { file, store } = await openShop(lab);
      file.put(LUCYS_COUNT);
      file.expect({ versions: { shop: 2 } });
      file.write("UPDATE schema_version SET version = 3 WHERE owner = 'shop'");
      await expectRefusal(file, () => Store.construct(file, undefined, 'tomorrow'));
      await inEdgeCase(() => expectRefusal(file, async () => store));

      const raised = await openShop(lab);
      await raised.store.initialize();
      await raised.store.immediate(
        async (sql) => void (await sql('UPDATE schema_version SET version = 3')),
      );
      await inEdgeCase(() => expectRefusal(raised.file, async () => raised.store));

      const nextYears = await contractFile(lab, 3, 'DELETE');
      nextYears.put(LUCYS_COUNT);
      nextYears.write('DROP TRIGGER events_no_delete');
      await inEdgeCase(() => expectRefusal(nextYears, () => Store.construct(nextYears)));

      const unrecognisable = await newFile(lab);
      unrecognisable.create(
        'WAL',
        'a shop at schema version 10, with none of the old tables',
        `${VERSION_TABLE}
        INSERT INTO schema_version VALUES ('accounts', 1), ('shop', 10); CREATE TABLE freezers (name TEXT)`,
      );
      await inEdgeCase(() => expectRefusal(unrecognisable, () => Store.construct(unrecognisable)));
    },
  },
];
