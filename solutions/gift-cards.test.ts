// Unit H's tests, finished. To run them: npm run faults -- solutions/gift-cards.test.ts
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

const stored = (observer: Database.Database) => ({
  cards: observer.prepare('SELECT name, pence FROM cards ORDER BY name').raw().all(),
  spends: observer.prepare('SELECT id, name, pence FROM spends ORDER BY id').raw().all(),
});
const refusal = (code: string) => expect.objectContaining({ code });
const UNSPENT = { cards: [['Ann', 500]], spends: [] };

test('a spend is committed, and charges only its own card', () => {
  const { cards, observer } = setUp();
  cards.issue('Ann', 500);
  cards.issue('Bo', 300);
  expect(cards.spend('s1', 'Ann', 200)).toBe('spent');
  expect(stored(observer).spends).toEqual([['s1', 'Ann', 200]]);
  expect(stored(observer).cards).toEqual([
    ['Ann', 300],
    ['Bo', 300],
  ]);
});

test('a name may have an apostrophe', () => {
  const { cards, observer } = setUp();
  cards.issue("O'Brien", 500);
  expect(stored(observer).cards).toEqual([["O'Brien", 500]]);
});

test('a second card for one name is refused', () => {
  const { cards, observer } = setUp();
  cards.issue('Ann', 500);
  expect(() => cards.issue('Ann', 100)).toThrow(refusal('CARD_EXISTS'));
  expect(stored(observer)).toEqual(UNSPENT);
});

test('a retry counts once, even after a restart', () => {
  const { cards, observer, openAgain } = setUp();
  cards.issue('Ann', 500);
  cards.spend('s1', 'Ann', 200);
  cards.close();
  expect(openAgain().spend('s1', 'Ann', 200)).toBe('duplicate');
  expect(stored(observer)).toEqual({ cards: [['Ann', 300]], spends: [['s1', 'Ann', 200]] });
});

test('a refused spend leaves no trace, and no lock', () => {
  const { cards, observer } = setUp();
  cards.issue('Ann', 500);
  expect(() => cards.spend('s1', 'Ann', 501)).toThrow(refusal('NOT_ENOUGH'));
  expect(stored(observer)).toEqual(UNSPENT);
  expect(() => observer.exec('BEGIN IMMEDIATE; ROLLBACK')).not.toThrow();
});

// Either write may come second, so each gets a turn at failing.
test.for(['INSERT ON spends', 'UPDATE ON cards'])('a failed %s undoes the spend', (write) => {
  const { cards, observer } = setUp();
  cards.issue('Ann', 500);
  observer.exec(`CREATE TRIGGER jam BEFORE ${write} BEGIN SELECT RAISE(ABORT, 'jammed'); END`);
  expect(() => cards.spend('s1', 'Ann', 200)).toThrow('jammed');
  expect(stored(observer)).toEqual(UNSPENT);
});
