// Tests of your own go in files like this one. Run them with `npm run test:mine`.
// These two fail until your store has reached checker steps 2 and 5. They are not marked.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import { StateStore } from './state-store.ts';

/** A store on a new file, and a second connection that sees only what has been committed. */
function openShop() {
  const folder = mkdtempSync(join(tmpdir(), 'my-shop-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const store = new StateStore(join(folder, 'shop.db'));
  onTestFinished(() => store.close());
  store.initialize();
  const observer = new Database(join(folder, 'shop.db'));
  onTestFinished(() => void observer.close());
  return {
    store,
    observedStock: () => observer.prepare('SELECT sku, stock_tubs FROM stock').all(),
  };
}

test('a count is in the file when recordStock returns', () => {
  const { store, observedStock } = openShop();
  store.recordStock('e1', 'vanilla', 2);
  expect(observedStock()).toEqual([{ sku: 'vanilla', stock_tubs: 2 }]);
});

test('work that throws leaves nothing behind, and the caller hears of it', () => {
  const { store, observedStock } = openShop();
  store.recordStock('e1', 'vanilla', 2);
  expect(() =>
    store.immediate((db) => {
      db.exec('UPDATE stock SET stock_tubs = 9');
      throw new Error('the freezer door fell off');
    }),
  ).toThrow('the freezer door fell off');
  expect(observedStock()).toEqual([{ sku: 'vanilla', stock_tubs: 2 }]);
});
