import type { Check } from '../../../harness/check.ts';
import { ensure, expectReturn } from '../../../harness/expect.ts';
import { Remote, settle } from '../../../harness/remote.ts';
import { expectDurableSettings } from '../probes.ts';
import { READ } from '../reading.ts';
import { NOTES_TABLE, ORDER_FROM_NOBODY, ORDER_TABLES } from '../schema.ts';
import { JOURNALS, SET_TUBS, ShopFile } from '../shop-file.ts';
import { openShop, stockedShop } from '../shop.ts';
import { accident, Store } from '../store.ts';

export const boundaryChecks: Check[] = [
  {
    id: 'work-is-committed',
    rules: ['T1'],
    claim: 'immediate() runs work once, and commits what it wrote',
    points: 2,
    needs: 'empty-shop',
    hint: 'The shape is: BEGIN IMMEDIATE, then work(this.db), then COMMIT.',
    read: READ.transactions,
    async run(lab) {
      const { file, store, sku, tubs } = await stockedShop(lab);
      await store.immediate(async (sql) => {
        await sql('UPDATE stock SET stock_tubs = stock_tubs + 1');
      });
      file.expect({ stock: { [sku]: tubs + 1 } });
      file.expectNoLock();
      await store.immediate(async (sql) => void (await sql(NOTES_TABLE)));
      ensure(file.snapshot().has('table notes'), 'The table that work created is not in the file.');
    },
  },
  {
    id: 'returns-what-work-returned',
    rules: ['T1'],
    claim: 'immediate() returns what work returned, and commits whatever that is',
    points: 1,
    needs: 'work-is-committed',
    hint: 'Keep the result of work in a variable, COMMIT, then return it untouched. Only a throw means failure.',
    read: READ.transactions,
    async run(lab) {
      const { file, store, sku, tubs } = await stockedShop(lab);
      const primitives = [tubs, 0, '', false, null, undefined].map((data) => new Remote({ data }));
      const objects = [
        await lab.puppet.keep([{ sku }]),
        await lab.puppet.keep(JSON.parse('{"now":"count","then":"order"}')),
        await lab.puppet.makeError('returned, not thrown'),
      ];
      for (const [index, value] of [...primitives, ...objects].entries()) {
        const returned = await store.immediate(async (sql) => {
          await sql(SET_TUBS, index, sku);
          return value;
        });
        ensure(
          returned.is(value),
          `immediate() returned ${returned}, which is not the very value that work returned.`,
        );
        file.expect({ stock: { [sku]: index } });
      }
    },
  },
  {
    id: 'locks-before-work',
    rules: ['T1'],
    claim: 'During work, other connections can read the old state and cannot write',
    points: 1,
    needs: 'work-is-committed',
    hint: 'BEGIN IMMEDIATE keeps writers out from the start, and still lets readers in.',
    read: READ.transactions,
    async run(lab) {
      for (const journal of JOURNALS) {
        const { file, store, sku, tubs } = await stockedShop(lab, { journal });
        await store.immediate(async (sql) => {
          lab.note('Another connection tries to take the write lock, and to read.');
          ensure(
            !file.attempt('BEGIN IMMEDIATE'),
            'Work had started, yet another connection got the write lock.',
            'A plain BEGIN takes no lock until the first write. Use BEGIN IMMEDIATE.',
          );
          ensure(
            file.attempt('SELECT count(*) FROM stock'),
            'Other connections could not even read.',
            'BEGIN EXCLUSIVE shuts readers out too. Use BEGIN IMMEDIATE.',
          );
          await sql(SET_TUBS, tubs + 1, sku);
          await sql('CREATE TABLE photos AS SELECT zeroblob(800000) AS photo');
          file.expect({ stock: { [sku]: tubs } }, 'The observer saw a write before the commit.');
        });
        file.expect({ stock: { [sku]: tubs + 1 } });
      }
    },
  },
  {
    id: 'reads-inside-work',
    rules: ['S1', 'T1'],
    claim: "Inside work, readStock() sees that transaction's writes",
    points: 1,
    needs: 'work-is-committed',
    hint: "Work and readStock() must use the store's one connection, and readStock() must ask it every time.",
    read: READ.stock,
    async run(lab) {
      const { file, store, sku, tubs } = await stockedShop(lab);
      await store.readStock();
      await settle(
        store.immediate(async (sql) => {
          for (const count of [tubs + 1, tubs + 2]) {
            await sql(SET_TUBS, count, sku);
            await expectReturn(store.readStock(), [{ sku, tubs: count }]);
          }
          throw await accident(lab);
        }),
      );
      await expectReturn(store.readStock(), file.all('SELECT sku, stock_tubs AS tubs FROM stock'));
      await store.immediate(async (sql) => void (await sql(SET_TUBS, 1, sku)));
      await expectReturn(store.readStock(), [{ sku, tubs: 1 }]);
    },
  },
  {
    id: 'stores-are-independent',
    rules: ['O1', 'T4'],
    claim: "One store's transaction is no business of another store",
    points: 1,
    needs: 'work-is-committed',
    hint: 'Whether a transaction is open is a fact about one connection. Ask this.db.inTransaction, not a shared variable.',
    read: READ.opening,
    async run(lab) {
      const { file, store, id, sku, tubs } = await stockedShop(lab);
      const otherFile = new ShopFile(lab, lab.newPath('other.db'));
      const other = await Store.open(otherFile, undefined, 'other');
      await store.immediate(async (sql) => {
        await other.recordStock(id, sku, tubs + 1);
        otherFile.expect({ stock: { [sku]: tubs + 1 } });
        await sql(SET_TUBS, tubs + 2, sku);
      });
      await store.recordStock(id, `more ${sku}`, 1);
      file.expect({ stock: { [sku]: tubs + 2, [`more ${sku}`]: 1 } });
      otherFile.expect({ stock: { [sku]: tubs + 1 } });
    },
  },
  {
    id: 'durable-settings',
    rules: ['O3'],
    claim: 'Commits are set to survive a power cut, and foreign keys are enforced',
    points: 1,
    needs: 'work-is-committed',
    hint: 'In the constructor, always set synchronous = FULL: a WAL file starts each connection at NORMAL. Keep the journal on disk and foreign_keys on.',
    read: READ.opening,
    async run(lab) {
      for (const journal of JOURNALS) {
        const { file, store } = await openShop(lab, { journal });
        await expectDurableSettings({ file, store });
        await store.recordStock('e1', 'vanilla', 2);
        file.run(ORDER_TABLES);
        await settle(store.immediate(async (sql) => void (await sql(ORDER_FROM_NOBODY))));
        await expectDurableSettings({ file, store });
        await expectDurableSettings({
          file,
          store: await Store.open(file, { busyTimeoutMs: 0 }, 'second'),
        });
      }
    },
  },
];
