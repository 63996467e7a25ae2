// The learner's RunStore, with a rival let in between what a call reads and what it writes.
import type { RunStore } from '../../../../agent/runs/run-store.js';
import { codeOf } from '../../ending.js';
import { demand, runExercise } from '../../exercises/trial.js';
import { loadModule } from '../../load-module.js';
import { runStoreFile } from '../own-stores.js';
import type { RunStoreClass } from '../own-stores.js';
import { FIGS_COUNTED, runsFile } from '../samples.js';
import { callOn, demandTurns } from '../../exercises/interruptions.js';
import type { Call } from '../../exercises/interruptions.js';

interface Race {
  method: string;
  act(runs: RunStore): unknown;
  story: string;
  /** The rival's write. It changes no row if the learner's call has got there first. */
  sql: string;
  /** The code that the call must throw once the rival has won. */
  refusal: string;
}

const RACES: Race[] = [
  {
    method: 'pause',
    act: (runs) => runs.pause('monday'),
    story: 'completed the run',
    sql: "UPDATE runs SET status = 'completed' WHERE status = 'running'",
    refusal: 'IMPOSSIBLE_TRANSITION',
  },
  {
    method: 'complete',
    act: (runs) => runs.complete('monday'),
    story: 'reopened a task',
    sql: "UPDATE tasks SET status = 'open' WHERE run_id IN (SELECT run_id FROM runs WHERE status = 'running')",
    refusal: 'TASKS_OPEN',
  },
  {
    method: 'complete',
    act: (runs) => runs.complete('monday'),
    story: 'paused the run',
    sql: "UPDATE runs SET status = 'paused' WHERE status = 'running'",
    refusal: 'IMPOSSIBLE_TRANSITION',
  },
  {
    method: 'saveStep',
    act: (runs) => runs.saveStep('monday', 1, FIGS_COUNTED),
    story: 'began a new shift',
    sql: 'UPDATE runs SET shift = 2 WHERE step_count = 0',
    refusal: 'STALE_SHIFT',
  },
];

const allDone = (): string =>
  runsFile(`INSERT INTO runs VALUES ('monday', 'restock', 'running', 1, 0, '{}');
    INSERT INTO tasks VALUES ('monday', 'fig', '6 tubs', 'done', 1)`);

export function writesBesideRival(): void {
  runExercise('writesBesideRival', 'No rival gets between a read and its write.', (trial) => {
    const Runs = loadModule(runStoreFile(), 'RunStore').RunStore as RunStoreClass;
    for (const { method, act, story, sql, refusal } of RACES) {
      // The sample file has the tables already.
      const call: Call = (store) =>
        act(new Runs(Object.assign(Object.create(store), { migrate() {} })));
      const file = allDone();
      const alone = trial.watch(`With no rival, ${method}()`, file, () => callOn(file, call));
      demand('returned' in alone, `${method}() threw. This builds on checker steps 4 and 5.`);
      demandTurns(trial, allDone, call, {
        story: `${story}, in the middle of ${method}()`,
        move: (db) => db.prepare(sql).run().changes > 0,
        isGivingWay: (ending) => codeOf(ending) === refusal,
      });
    }
  });
}
