import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { powerCut, workOn } from '../../notebooks/kit/index.ts';
import { scratch } from '../support/scratch.ts';

const WAL_FULL = 'PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL';
const ADD_EVENT = `db.prepare('INSERT INTO events VALUES (?, ?)').run(id, sku);`;
const SET_COUNT = `db.prepare('REPLACE INTO stock VALUES (?, ?)').run(sku, tubs);`;
const together = (work) => `db.transaction(() => { ${work} })();`;

function store({ pragmas = WAL_FULL, work = together(ADD_EVENT + SET_COUNT), path = 'path' } = {}) {
  return `import Database from 'better-sqlite3';
    export class StateStore {
      constructor(path) { this.db = new Database(${path}).exec('${pragmas}'); }
      initialize() {
        this.db.exec('CREATE TABLE stock (sku TEXT PRIMARY KEY, tubs); CREATE TABLE events (id TEXT PRIMARY KEY, payload)');
      }
      recordStock(id, sku, tubs) { const { db } = this; ${work} }
    }`;
}

async function cut(source, settings) {
  workOn(join(scratch({ 'state-store.ts': source }), 'state-store.ts'));
  const log = vi.spyOn(console, 'log').mockImplementation(() => {});
  const finding = await powerCut(settings);
  const shown = log.mock.calls.join('\n');
  log.mockRestore();
  return { finding, shown };
}

const SOLUTION = readFileSync('solutions/state-store.ts', 'utf8');

// The last column is from the table in https://sqlite.org/pragma.html#pragma_synchronous.
test.for([
  ['WAL', 'OFF', 'corrupt', 'not consistent'],
  ['WAL', 'NORMAL', 'loses a commit', 'maybe not durable'],
  ['WAL', 'FULL', 'safe', 'ACID'],
  ['WAL', 'EXTRA', 'safe', 'ACID'],
  ['DELETE', 'OFF', 'corrupt', 'not consistent'],
  ['DELETE', 'NORMAL', 'corrupt', 'maybe not consistent'],
  ['DELETE', 'FULL', 'loses a commit', 'maybe not durable'],
  ['DELETE', 'EXTRA', 'safe', 'ACID'],
])('%s with %s: %s, which SQLite calls %s', async ([journalMode, synchronous, worst]) => {
  const { finding, shown } = await cut(SOLUTION, { journalMode, synchronous });
  expect(finding).toBe(worst);
  expect(shown).toContain(`journal_mode = ${journalMode}, synchronous = ${synchronous}`);
  if (worst !== 'corrupt') expect(shown).not.toContain('half a change');
});

test('a commit counts as lost only once its call has returned', async () => {
  const { shown } = await cut(SOLUTION, { synchronous: 'normal' });
  const [before, after] = shown.slice(shown.indexOf('│')).split("'vanilla', 9) has returned");
  expect(before).toMatch(/COMMIT\n.*● whole/);
  expect(before).not.toContain('loses a commit');
  expect(after).toContain('loses a commit');
});

test.for([
  ['', undefined, 'DELETE, synchronous = FULL', 'loses a commit'],
  ['', { journalMode: 'WAL' }, 'WAL, synchronous = NORMAL', 'loses a commit'],
  ['PRAGMA journal_mode = WAL', undefined, 'WAL, synchronous = NORMAL', 'loses a commit'],
  ['PRAGMA journal_mode = WAL', { synchronous: 'FULL' }, 'WAL, synchronous = FULL', 'safe'],
  [WAL_FULL, undefined, 'WAL, synchronous = FULL', 'safe'],
  [WAL_FULL, { journalMode: 'TRUNCATE' }, 'TRUNCATE, synchronous = FULL', 'safe'],
  [WAL_FULL, { journalMode: 'PERSIST' }, 'PERSIST, synchronous = FULL', 'safe'],
  [WAL_FULL, { journalMode: 'MEMORY' }, 'MEMORY, synchronous = FULL', 'corrupt'],
])('a store that runs "%s", given %j, has %s', async ([pragmas, settings, inForce, worst]) => {
  expect(await cut(store({ pragmas }), settings)).toEqual({
    finding: worst,
    shown: expect.stringContaining(`journal_mode = ${inForce}`),
  });
});

test('a setting that the store makes on every call is overridden too', async () => {
  const work = `db.pragma('synchronous = FULL'); ${together(ADD_EVENT + SET_COUNT)}`;
  expect(await cut(store({ work }), { synchronous: 'NORMAL' })).toEqual({
    finding: 'loses a commit',
    shown: expect.stringContaining('synchronous = NORMAL'),
  });
});

test('no setting saves a store that has no transaction', async () => {
  expect((await cut(store({ work: ADD_EVENT + SET_COUNT }))).finding).toBe('half a change');
});

test.for([
  `prepare('INSERT INTO events VALUES (?, json(?))').run(id, long)`,
  `prepare('INSERT INTO events VALUES (?, json(?))').bind([id, long]).run()`,
  `prepare('INSERT INTO events VALUES (@id, json(:long)) RETURNING id').get({ id, long })`,
])('a long value arrives whole, through %s', async (call) => {
  // json() refuses text that has been cut short.
  const work = `const long = JSON.stringify({ note: "Lucy's é".repeat(20) }); db.${call};`;
  expect((await cut(store({ work }))).finding).toBe('safe');
});

test('a store may catch the refusal of a statement', async () => {
  const work = `try { db.prepare('INSERT INTO stock VALUES (?, ?)').run(sku, tubs); } catch { ${SET_COUNT} }`;
  expect((await cut(store({ work }))).finding).toBe('safe');
});

test.for(['WAL', 'DELETE'])('the output for %s is the same on every run', async (journalMode) => {
  const run = () => cut(SOLUTION, { journalMode, synchronous: 'OFF' });
  expect(await run()).toEqual(await run());
});

test.for([
  ['Not built yet', readFileSync('chapters/starters/state-store.ts', 'utf8')],
  ['state-store.ts:1', 'export class {'],
  ["recordStock('e1', 'vanilla', 2) threw SQLITE_ERROR", store({ work: `db.exec('nope');` })],
  ['changed nothing', store({ work: '' })],
  ['left its transaction open', store({ work: `db.exec('BEGIN'); ${SET_COUNT}` })],
  ['in memory', store({ path: `':memory:'` })],
  ['one connection', store({ work: `new Database(db.name).exec('DELETE FROM stock').close();` })],
  ['more than 100 statements', store({ work: `for (let n = 0; n < 101; n++) ${SET_COUNT}` })],
  [
    "synchronous must be one of OFF, NORMAL, FULL, EXTRA, not 'FUL'",
    SOLUTION,
    { synchronous: 'FUL' },
  ],
  [
    "journalMode must be one of WAL, DELETE, TRUNCATE, PERSIST, MEMORY, not ''",
    SOLUTION,
    { journalMode: '' },
  ],
  ['are journalMode and synchronous, not journal_mode', SOLUTION, { journal_mode: 'WAL' }],
  ['settings such as', SOLUTION, 'OFF'],
])('there is no finding, and the note says: %s', async ([reason, source, settings]) => {
  expect(await cut(source, settings)).toEqual({
    finding: 'nothing yet',
    shown: expect.stringContaining(reason),
  });
});
