// Your tests of GiftCards, whose rules are in docs/faults.md. Keep them all in this file.
// `npm run faults` shows which faulty stores they catch. Unit H teaches how to write them.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import { GiftCards } from './gift-cards.ts';

/** A store on a new file, and an observer. `openAgain()` opens another store on the same file. */
function setUp() {
  const folder = mkdtempSync(join(tmpdir(), 'my-cards-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const file = join(folder, 'cards.db');
  function openAgain(): GiftCards {
    const store = new GiftCards(file);
    onTestFinished(() => store.close());
    return store;
  }
  const cards = openAgain();
  // If the file is locked, the observer throws at once.
  const observer = new Database(file, { timeout: 0 });
  onTestFinished(() => void observer.close());
  return { cards, observer, openAgain };
}

test('a new card can be read back', () => {
  const { cards } = setUp();
  cards.issue('Ann', 500);
  expect(cards.balance('Ann')).toBe(500);
});
