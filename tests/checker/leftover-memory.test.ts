// Processes are used again and again, so what earlier work left in one must cost nobody a mark.
import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { stateStoreChapter } from '../../checker/chapters/state-store/chapter.ts';
import { ObserverProcess } from '../../checker/harness/processes/observer-process.ts';
import { checksOf } from '../../checker/index.ts';
import { MOST_MEMORY_MB } from '../../checker/observer/protocol.ts';
import { gradeSource } from '../../tools/grade-in-process.ts';
import { ensureBuilt } from '../../tools/launch/build.js';
import { solutionOf } from '../corpus/edits.ts';
import { scratch } from '../support/scratch.ts';

async function startObserver(...flags) {
  let child;
  const spawnObserver = (node, args, options) =>
    (child = spawn(node, [...flags, ...args], options));
  const observer = ObserverProcess.running((await ensureBuilt()).observer, { spawnObserver });
  onTestFinished(() => void child.emit('exit'));
  const path = ':memory:';
  return {
    ask: (connection, queries) =>
      observer.ask({
        connection,
        path,
        cpuMs: 60_000,
        wantsAnswer: true,
        actions: queries.map((sql) => ({ op: 'all', sql, params: [] })),
      }),
    megabytes: () => /VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`))[1] / 1024,
  };
}

test.runIf(process.platform === 'linux')('closed connections give their memory back', async () => {
  const { ask, megabytes } = await startObserver();
  const queries = Array.from({ length: 100 }, (_, number) => `SELECT ${number}`);
  function after(connections) {
    for (let connection = 0; connection < connections; connection++) {
      ask(connection, queries);
      ask(connection, []);
    }
    return megabytes();
  }
  const warm = after(500);
  expect(after(1000) - warm).toBeLessThan(40);
});

test('a statement answers only for the memory that it adds', async () => {
  const folder = scratch({
    'ballast.cjs': `if (require('node:worker_threads').isMainThread)
      globalThis.ballast = Buffer.alloc(${MOST_MEMORY_MB} * 2 ** 20, 1);`,
  });
  const { ask } = await startObserver('--require', join(folder, 'ballast.cjs'));
  const counting = `WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers LIMIT 5e6)
    SELECT max(n) AS last FROM numbers`;
  expect(ask(1, [counting])?.results).toEqual([[{ last: 5e6 }]]);
});

test("what earlier experiments left in the store's process counts against no later call", async () => {
  const hoarder = `${solutionOf('state-store.ts')}
    (globalThis.hoard ??= []).push(Buffer.alloc(4 * 2 ** 20, 1));`;
  expect(await gradeSource(hoarder, { mostLanes: 1 })).toMatchObject({ score: 100 });
});

test('garbage does not count as memory that a store is using', async () => {
  const litterer = `${solutionOf('state-store.ts')}
    const { recordStock } = StateStore.prototype;
    StateStore.prototype.recordStock = function (...args) {
      globalThis.kept ??= Buffer.alloc(110 * 2 ** 20, 1);
      const recent = [];
      for (let made = 0; made < 5e5; made++) recent[made % 2000] = new Array(200);
      return recordStock.apply(this, args);
    };`;
  const checks = checksOf(stateStoreChapter)
    .filter(({ step }) => step === 2)
    .slice(0, 1);
  expect((await gradeSource(litterer, { checks })).checks).toMatchObject([{ status: 'passed' }]);
});
