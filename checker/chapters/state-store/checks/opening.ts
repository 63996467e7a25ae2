import { ensure, expectReturn, expectThrow, WRONG_DATA } from '../../../index.ts';
import type { Check } from '../../../index.ts';
import { expectConnections } from '../probes.ts';
import { READ } from '../reading.ts';
import { NOTES_TABLE } from '../schema.ts';
import { JOURNALS } from '../../shared/database-file.ts';
import { newFile, ShopFile } from '../shop-file.ts';
import { openShop } from '../shop.ts';
import { Store } from '../store.ts';

export const openingChecks: Check[] = [
  {
    id: 'opens-the-file',
    rules: ['O1'],
    claim: 'The constructor creates the file at the path, or opens the one that is there',
    points: 2,
    hint: 'The constructor should call new Database(path), and keep the result in a field.',
    read: READ.file,
    async run(lab) {
      const fresh = await newFile(lab, `Lucy's Café #${lab.draw(9) + 1} 100%20.sqlite`);
      await Store.construct(fresh);
      fresh.snapshot();
      await expectConnections(fresh, 1);

      const existing = await newFile(lab, 'shop');
      existing.create(
        'DELETE',
        'one that holds a note',
        `${NOTES_TABLE} INSERT INTO notes VALUES ('keep me')`,
      );
      await Store.construct(existing);
      ensure(existing.snapshot().has("notes 'keep me'"), 'Opening the file wiped what was in it.', {
        breach: WRONG_DATA,
      });
      await expectConnections(existing, 1);
    },
  },
  {
    id: 'empty-shop',
    rules: ['S1'],
    claim: 'After initialize() there is a stock table, and readStock() returns []',
    points: 2,
    needs: 'opens-the-file',
    hint: 'initialize() should create the stock table, and readStock() return all() of a SELECT.',
    read: READ.file,
    async run(lab) {
      const { file, store } = await openShop(lab);
      file.expect({ stock: {} });
      await expectReturn(store.readStock(), []);
    },
  },
  {
    id: 'one-connection-each',
    rules: ['O1'],
    claim: 'Each store has one connection of its own',
    points: 1,
    needs: 'opens-the-file',
    hint: 'Open one connection in the constructor and keep it on the instance, not in a static or module-level variable.',
    read: READ.file,
    async run(lab) {
      const file = await newFile(lab);
      const store = await Store.construct(file);
      await Store.construct(file, undefined, 'second');
      await store.initialize();
      await store.readStock();
      file.expect({ stock: {} });
      await expectConnections(file, 2);

      const elsewhere = new ShopFile(lab, lab.newPath('other.db'));
      await Store.open(elsewhere, undefined, 'other');
      elsewhere.expect({ stock: {} });
      await expectConnections(elsewhere, 1);
      await expectConnections(file, 2);
    },
  },
  {
    id: 'closes',
    rules: ['O2'],
    claim: 'close() closes the connection, may be called twice, and leaves the store unusable',
    points: 2,
    needs: 'opens-the-file',
    hint: "close() should call the connection's own close(), which already behaves this way.",
    read: READ.file,
    async run(lab) {
      for (const journal of JOURNALS) {
        const { file, store } = await openShop(lab, { journal });
        await store.readStock();
        await store.close();
        await expectConnections(file, 0);
        await store.close();
        await expectThrow(store.readStock());
        await expectThrow(store.initialize());
        await expectConnections(file, 0);
      }
    },
  },
  {
    id: 'closes-only-its-own',
    rules: ['O2', 'O1'],
    claim: 'Closing one store leaves the others working',
    points: 1,
    needs: 'opens-the-file',
    hint: 'Two stores share nothing. Keep the connection, and any "closed" flag, on the instance.',
    read: READ.file,
    async run(lab) {
      const { file, store } = await openShop(lab);
      const second = await Store.open(file, undefined, 'second');
      await store.close();
      await expectConnections(file, 1);
      await second.readStock();

      const third = await Store.open(file, undefined, 'third');
      await store.close();
      await third.close();
      await expectConnections(file, 1);
      await second.readStock();
    },
  },
];
