import { ensure, FALSE_SUCCESS, Remote } from '../../../index.ts';
import type { Check } from '../../../index.ts';
import { READ } from '../reading.ts';
import { NOTES_TABLE } from '../schema.ts';
import { JOURNALS } from '../../shared/database-file.ts';
import { SET_TUBS } from '../shop-file.ts';
import { stockedShop } from '../shop.ts';

export const boundaryChecks: Check[] = [
  {
    id: 'work-is-committed',
    rules: ['T1'],
    claim: 'immediate() runs work once, and commits what it wrote',
    points: 2,
    needs: 'empty-shop',
    hint: 'The shape is: BEGIN IMMEDIATE, then work(this.db), then COMMIT.',
    read: READ.boundary,
    async run(lab) {
      const { file, store, sku, tubs } = await stockedShop(lab);
      await store.immediate(async (sql) => {
        await sql('UPDATE stock SET stock_tubs = stock_tubs + 1');
      });
      file.expect({ stock: { [sku]: tubs + 1 } });
      file.expectNoLock();
      await store.immediate(async (sql) => void (await sql(NOTES_TABLE)));
      ensure(
        file.snapshot().has('table notes'),
        'The table that work created is not in the file.',
        { breach: FALSE_SUCCESS },
      );
    },
  },
  {
    id: 'returns-what-work-returned',
    rules: ['T1'],
    claim: 'immediate() returns what work returned, and commits whatever that is',
    points: 1,
    needs: 'work-is-committed',
    hint: 'Keep the result of work in a variable, COMMIT, then return it untouched. Only a throw means failure.',
    read: READ.boundary,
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
          String(returned) === 'undefined'
            ? 'immediate() does not return what work gave it. Keep that in a variable, COMMIT, and then return it.'
            : undefined,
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
    read: READ.locks,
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
];
