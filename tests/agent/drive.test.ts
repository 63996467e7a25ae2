// The driver's races, staged exactly: a step is held open until the test lets it end.
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { newRun, RESTOCK_TASKS, restockAgent } from '../../agent/runs/agent.ts';
import { Dairy } from '../../agent/runs/dairy.ts';
import { drive, pauseOrphans } from '../../agent/runs/drive.ts';
import { handoffNote } from '../../agent/runs/handoff.ts';
import { MemoryRuns } from '../../agent/runs/memory-runs.ts';
import { RunStore } from '../../solutions/run-store.ts';
import { StateStore } from '../../solutions/state-store.ts';
import { RunStore as LocksToRead } from '../corpus/run-store/right/base.ts';
import { scratch } from '../support/scratch.ts';

function onFile() {
  const store = new StateStore(join(scratch(), 'runs.db'));
  onTestFinished(() => store.close());
  return new RunStore(store);
}

/** Runs `meanwhile` after step `number` has been taken, and before it is saved. */
const interrupted = (agent, number, meanwhile) => async (context) => {
  const progress = await agent(context);
  if (context.run.stepCount + 1 === number) await meanwhile();
  return progress;
};

describe.for([
  ['the solution', onFile],
  ['the Map', () => new MemoryRuns()],
])('on %s', ([, open]) => {
  function launch() {
    const [runs, run, dairy] = [open(), newRun('monday'), new Dairy(':memory:')];
    runs.save(run, RESTOCK_TASKS);
    return { runs, run, dairy, agent: restockAgent(dairy) };
  }

  test('a late save keeps its step, and does not undo the pause', async () => {
    const { runs, run, agent } = launch();
    await drive(
      runs,
      run,
      interrupted(agent, 2, () => runs.pause('monday')),
    );
    expect(runs.get('monday')).toMatchObject({ status: 'paused', stepCount: 2 });
  });

  test('a driver that wakes after a pause and a resume saves nothing, and stops', async () => {
    const { runs, run, dairy, agent } = launch();
    const takeOver = () => [runs.pause('monday'), runs.resume('monday')];
    await drive(runs, run, interrupted(agent, 2, takeOver));
    expect(runs.get('monday')).toMatchObject({ status: 'running', shift: 2, stepCount: 1 });
    await drive(runs, runs.get('monday'), agent);
    expect(runs.get('monday')).toMatchObject({ status: 'completed', stepCount: 8 });
    expect(dairy.deliveries('monday').map(({ tubs }) => tubs)).toEqual([4, 4, 1]);
  });

  test('a planner that says "done" too soon fails the run, which can be resumed', async () => {
    const { runs, run, dairy, agent } = launch();
    const boastful = restockAgent(dairy, async () => []);
    await expect(drive(runs, run, boastful)).rejects.toMatchObject({ code: 'TASKS_OPEN' });
    expect(runs.get('monday').status).toBe('failed');
    await drive(runs, runs.resume('monday'), agent);
    expect(runs.get('monday').status).toBe('completed');
  });

  test('only running runs are paused at a start, and a goal stays on its own line', () => {
    const { runs } = launch();
    runs.save({ ...newRun('sunday', 'tidy\nStill open: \u001b[2J'), status: 'completed' });
    expect(pauseOrphans(runs)).toEqual(['monday']);
    expect(handoffNote(runs.context('sunday', 0)).split('\n')[1]).toBe(
      'Goal: tidy Still open:  [2J',
    );
  });
});

function launchOnFile(Runs = RunStore) {
  const path = join(scratch(), 'runs.db');
  const [store, rival] = [new StateStore(path, { busyTimeoutMs: 0 }), new Database(path)];
  onTestFinished(() => [store.close(), rival.close()]);
  const [runs, run, dairy] = [new Runs(store), newRun('monday'), new Dairy(':memory:')];
  runs.save(run, RESTOCK_TASKS);
  return { store, rival, runs, run, dairy };
}

test.for([
  ['context', LocksToRead],
  ['saveStep', RunStore],
  ['complete', RunStore],
])(
  'a file that is locked at %s holds the run up, and no step is taken twice',
  async ([method, Runs]) => {
    const { rival, runs, run, dairy } = launchOnFile(Runs);
    const call = runs[method].bind(runs);
    vi.spyOn(runs, method).mockImplementationOnce((...args) => {
      rival.exec('BEGIN IMMEDIATE');
      return call(...args);
    });
    const [agent, onWait] = [vi.fn(restockAgent(dairy)), vi.fn(() => rival.exec('ROLLBACK'))];
    await drive(runs, run, agent, { onWait });
    expect(runs.get('monday')).toMatchObject({ status: 'completed', shift: 1, stepCount: 8 });
    expect(agent).toHaveBeenCalledTimes(9); // The last time, it says that it has finished.
    expect(onWait.mock.calls).toMatchObject([[{ code: 'SQLITE_BUSY' }]]);
  },
);

test('the solution answers every read while another program holds the write lock', () => {
  const { rival, runs, run } = launchOnFile();
  rival.exec("BEGIN IMMEDIATE; UPDATE runs SET status = 'paused'");
  expect([runs.ids(), runs.get('monday'), runs.context('monday', 3).run]).toEqual([
    ['monday'],
    run,
    run,
  ]);
});

test('a run that fails while the file is locked is marked as failed afterwards', async () => {
  const { rival, runs, run } = launchOnFile();
  async function agent() {
    rival.exec('BEGIN IMMEDIATE');
    throw new Error('the dairy is shut');
  }
  const driving = drive(runs, run, agent, { onWait: () => rival.exec('ROLLBACK') });
  await expect(driving).rejects.toThrow('the dairy is shut');
  expect(runs.get('monday').status).toBe('failed');
});

test('a run that fills the disk is marked as failed once there is room', async () => {
  const { store, rival, runs, run, dairy } = launchOnFile();
  const mostPages = (pages) => store.immediate((db) => db.pragma(`max_page_count = ${pages}`));
  rival.exec(`CREATE TABLE ballast (bytes);
    CREATE TRIGGER grow AFTER UPDATE ON runs BEGIN INSERT INTO ballast VALUES (zeroblob(9999)); END`);
  mostPages(1);
  const driving = drive(runs, run, restockAgent(dairy), { onWait: () => mostPages(1000) });
  await expect(driving).rejects.toMatchObject({ code: 'SQLITE_FULL' });
  expect(runs.get('monday')).toMatchObject({ status: 'failed', stepCount: 0 });
});
