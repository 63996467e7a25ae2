import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { isFinished, takeStep } from '../../agent/snapshots/menu-job.ts';
import { pickUp } from '../../agent/snapshots/pick-up.ts';
import {
  colleagueRaisesFigs,
  lucysFolder,
  menuIn,
  workOnMenu,
} from '../../notebooks/kit/snapshots/folder.ts';
import { refresh, SnapshotStore } from '../../solutions/snapshot-store.ts';
import { StateStore } from '../../solutions/state-store.ts';
import { COMMAND, run } from '../support/command.ts';
import { scratch } from '../support/scratch.ts';

function killedAfterStep3() {
  const folder = lucysFolder();
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const store = new StateStore(join(scratch(), 'snapshots.db'));
  const snapshots = new SnapshotStore(store);
  for (const until of [2, 3]) snapshots.save('menu', workOnMenu(folder, { until }));
  const world = { folder, refresh, study: (_name, text) => text };
  function finish(policy) {
    const { from } = pickUp(snapshots, 'menu', world, policy);
    let now = from;
    while (!isFinished(now)) now = takeStep(now, world);
    return [from.step, menuIn(folder)];
  }
  return { folder, finish, sql: (text) => store.immediate((db) => db.exec(text)) };
}

test.for([
  ['refresh', 3, '3.80'],
  ['afresh', 0, '3.80'],
  ['blind', 3, '3.50'],
])('after an edit, "%s" goes on from step %i, with figs at %s', ([policy, step, price]) => {
  const { folder, finish } = killedAfterStep3();
  colleagueRaisesFigs(folder);
  expect(finish(policy)).toEqual([step, `fig ${price}, mint 3.00, special: fig`]);
});

test('a tally made from a file that has since changed is made again', () => {
  const { folder, finish } = killedAfterStep3();
  writeFileSync(join(folder, 'sales/1-mon.txt'), 'mint 900\n');
  expect(finish('refresh')[1]).toContain('special: mint');
});

test.for([
  ['number = 2', 2],
  ['true', 0],
])('with damage where %s, it goes on from step %i', ([where, step]) => {
  const { finish, sql } = killedAfterStep3();
  sql(`UPDATE snapshots SET body = substr(body, 2) WHERE ${where}`);
  expect(finish('refresh')[0]).toBe(step);
});

const from = (path) => `export * from ${JSON.stringify(join(process.cwd(), path))};`;

test('the lab runs from a terminal, even on a store that refuses every Set and Map', async () => {
  const folder = scratch();
  writeFileSync(join(folder, 'state-store.ts'), from('solutions/state-store.ts'));
  writeFileSync(
    join(folder, 'snapshot-store.ts'),
    from('tests/corpus/snapshot-store/right/refuses-all.ts'),
  );
  const { stdout, status } = await run([COMMAND, 'lab', '--store', folder]);
  expect(status).toBe(0);
  expect(stdout).toMatch(/Steps repeated +│ 3 +│ 0 +│ 0\nFiles studied +│ 8 +│ 0 +│ 1\n/);
});
