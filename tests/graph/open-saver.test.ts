import { existsSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, onTestFinished, test, vi } from 'vitest';
import { openSaver } from '../../agent/graph/open-saver.ts';
import { openShop } from '../../agent/graph/shop-graph.ts';
import { sweepOnTimer } from '../../agent/graph/sweep-timer.ts';
import { Checkpointer } from '../../solutions/checkpointer.ts';
import { StateStore } from '../../solutions/state-store.ts';
import { scratch } from '../support/scratch.ts';

async function open(settings, data) {
  const opened = await openSaver(settings, data, (path) => {
    const store = new StateStore(path);
    return { saver: new Checkpointer(store), close: () => store.close() };
  });
  onTestFinished(opened.close);
  return opened;
}

async function everythingIn(saver) {
  const tuples = [];
  for await (const tuple of saver.list({})) tuples.push(tuple);
  return tuples;
}

test.for([
  [{}, 'Checkpointer', 'checkpoints.db'],
  [{ path: 'deep/er.db' }, 'Checkpointer', 'deep'],
  [{ saver: 'json' }, 'JsonFileSaver', 'checkpoints.json'],
  [{ saver: 'memory' }, 'MemorySaver', undefined],
])('%j opens a %s', async ([settings, name, file]) => {
  const data = scratch();
  const { saver } = await open(settings, data);
  await openShop(saver).start('order-1');
  expect([saver.constructor.name, readdirSync(data).toSorted()[0]]).toEqual([name, file]);
});

test.for([
  [[], 'must be an object'],
  [{ saver: 'sqllite' }, '"saver" must be "memory", "json" or "sqlite"'],
  [{ saver: 'memory', path: 'a.db' }, '"path" makes no sense for the memory saver'],
  [{ saver: 'json', retention: {} }, '"retention" makes no sense for the json saver'],
  [{ importFrom: 'typo.json' }, 'there is no such file'],
  [{ path: '' }, '"path" is empty'],
  [{ retention: { maxAge: 5 } }, '"retention.maxAge" makes no sense'],
  [{ retention: { maxBytes: '50MB' } }, '"retention.maxBytes" must be a whole number'],
  [{ retention: { everyMs: 2 ** 31 } }, '"retention.everyMs" must be a whole number from 1 to'],
])('%j is refused', async ([settings, words]) => {
  const data = scratch();
  await expect(open(settings, data)).rejects.toMatchObject({
    code: 'BAD_CONFIG',
    message: expect.stringContaining(words),
  });
  expect(readdirSync(data)).toEqual([]);
});

const database = (sql) => new Database(':memory:').exec(sql).serialize();
const VERSIONS = 'CREATE TABLE schema_version (owner, version);';
const json = (fields) =>
  JSON.stringify({
    kind: 'durable-state checkpoints',
    version: 1,
    storage: {},
    writes: {},
    ...fields,
  });

test.for([
  ['sqlite', 'is not a SQLite database', 'checkpoints.db', json({}).padEnd(200)],
  [
    'sqlite',
    "is another program's database",
    'checkpoints.db',
    database('CREATE TABLE checkpoints (a)'),
  ],
  [
    'sqlite',
    "has another saver's tables",
    'checkpoints.db',
    database(`${VERSIONS} CREATE TABLE writes (a)`),
  ],
  [
    'sqlite',
    'is at version 2',
    'checkpoints.db',
    database(`${VERSIONS} INSERT INTO schema_version VALUES ('checkpoints', 2)`),
  ],
  ['sqlite', 'is damaged', 'checkpoints.db', database(VERSIONS).subarray(0, 200)],
  ['sqlite', 'is at version 2', 'checkpoints.json', json({ version: 2 })],
  ['json', 'is a SQLite database', 'checkpoints.json', database(VERSIONS)],
  ['json', 'is damaged, or is not JSON', 'checkpoints.json', json({}).slice(0, 30)],
  ['json', 'is JSON, but holds no checkpoints', 'checkpoints.json', 'null'],
  ['json', 'has damaged checkpoints', 'checkpoints.json', json({ storage: { a: 1 } })],
])(
  'the %s saver names a file that %s, and leaves it alone',
  async ([saver, words, name, contents]) => {
    const data = scratch({ [name]: contents });
    await expect(open({ saver }, data)).rejects.toThrow(`${join(data, name)} ${words}`);
    expect(readdirSync(data)).toEqual([name]);
    expect(readFileSync(join(data, name))).toEqual(Buffer.from(contents));
  },
);

const writesOf = (tuples) => tuples.map(({ pendingWrites }) => pendingWrites);

test('an import keeps branches and waiting threads, can be repeated, and undoes no sweep', async () => {
  const data = scratch();
  const { saver: old } = await open({ saver: 'json' }, data);
  await openShop(old).start('toString');
  const beforeCount = (await openShop(old).history('toString')).at(-2);
  await openShop(old, () => 9).resume('toString', beforeCount.id);
  const expected = await everythingIn(old);

  expect((await open({}, data)).imported).toBe(expected.length);
  // As if the process had died just before the renaming.
  renameSync(join(data, 'checkpoints.json.imported'), join(data, 'checkpoints.json'));
  const { saver, sweep } = await open({ retention: { maxBytes: 0, maxAgeMs: 0 } }, data);
  expect(await openShop(saver).history('toString')).toEqual(
    await openShop(old).history('toString'),
  );
  expect(writesOf(await everythingIn(saver))).toEqual(writesOf(expected));
  expect((await openShop(saver).answer('toString', 'yes')).outcome).toBe('ordered 9 tubs');

  await vi.waitFor(async () => expect((await sweep()).threads).toBe(1));
  expect(await everythingIn((await open({}, data)).saver)).toEqual([]);
  expect(existsSync(join(data, 'checkpoints.json.imported'))).toBe(true);
});

test("the JSON saver's failed write can't be read back", async () => {
  const data = scratch();
  const { saver } = await open({ saver: 'json' }, data);
  rmSync(data, { recursive: true });
  const config = { configurable: { thread_id: 'order-1' } };
  await expect(saver.put(config, { id: 'c1' }, {})).rejects.toThrow('ENOENT');
  expect(await saver.getTuple(config)).toBeUndefined();
});

test('the timer sweeps, outlives a failure, and stops', async () => {
  const { saver } = await open({ retention: { maxAgeMs: 0, everyMs: 5 } }, scratch());
  await openShop(saver).start('order-1');
  await vi.waitFor(async () => expect(await everythingIn(saver)).toEqual([]), 30_000);

  const errors = [];
  const stop = sweepOnTimer(
    { sweep: () => Promise.reject(new Error('busy')) },
    { everyMs: 1 },
    (error) => errors.push(error),
  );
  await vi.waitFor(() => expect(errors.length).toBeGreaterThan(1), 30_000);
  await expect(stop()).resolves.toBeUndefined();
});
