import {
  expectThrow,
  withAdvice,
  inEdgeCase,
  READ_UNDER_THE_LOCK,
  settle,
} from '../../../index.ts';
import type { Check, FailureDetails, Lab } from '../../../index.ts';
import { atEachEdge } from '../../shared/edges.ts';
import { outcomeOf, STATUSES } from '../model.ts';
import type { Task } from '../model.ts';
import { PROMISES } from '../promises.ts';
import { READ } from '../reading.ts';
import { Runs } from '../runs.ts';
import { ALL_DONE, drawPair, progress, tasksNumbered } from '../samples.ts';
import { expectTurns } from '../scenes.ts';
import { unknownRunsRefused } from '../unknown-runs.ts';

async function fromEveryStatus(lab: Lab, method: 'pause' | 'resume' | 'complete'): Promise<void> {
  const { id, file } = drawPair(lab);
  const runs = await Runs.open(lab, []);
  async function from(status: string): Promise<void> {
    const holds = file({ status, ...(method === 'complete' && { tasks: ALL_DONE }) }, { status });
    runs.put(holds);
    await runs.play([method, id]);
    if (outcomeOf(holds, [method, id]).refusal) return;
    runs.put(holds);
    await inEdgeCase(() => runs.expectRunBack([method, id]));
  }
  const usual = method === 'resume' ? 'paused' : 'running';
  await from(usual);
  for (const status of STATUSES) if (status !== usual) await inEdgeCase(() => from(status));
}

function ifShiftStayed({ comparison }: FailureDetails): string | false {
  const [row] = comparison?.rows ?? [];
  const [expected, observed] = row?.cells.map(Number) ?? [];
  return (
    Boolean(row?.label.startsWith('shift of')) &&
    observed === Number(expected) - 1 &&
    'The shift was written as it was before. It has to be run.shift + 1: run.shift++ gives the old number.'
  );
}

export const lifeChecks: Check[] = [
  {
    id: 'pause-from-running',
    rules: ['L1'],
    claim: 'pause() takes a running run to paused, and refuses any other',
    points: 1,
    hint: 'Only the status changes. From any status but running, throw IMPOSSIBLE_TRANSITION.',
    read: READ.shifts,
    run: (lab) => fromEveryStatus(lab, 'pause'),
  },
  {
    id: 'resume-starts-a-shift',
    rules: ['L2', 'P4'],
    claim:
      'resume() takes a paused or failed run to running, on a new shift, and refuses any other',
    points: 4,
    promise: PROMISES.shifts,
    hint: 'Set the status to running and add 1 to the shift. From running or completed, throw IMPOSSIBLE_TRANSITION.',
    read: READ.shifts,
    async run(lab) {
      await withAdvice(fromEveryStatus(lab, 'resume'), ifShiftStayed);
      const { id, shift, file } = drawPair(lab);
      const runs = await Runs.open(lab, file({ status: 'paused' }));
      await runs.play(['resume', id]);
      lab.note('Another program pauses the run, and resumes it.');
      runs.put(file({ shift: shift + 2 }));
      await expectThrow(runs.make(['saveStep', id, shift + 1, progress(3)]));
    },
  },
  {
    id: 'one-of-two-resumes',
    rules: ['L2', 'X3'],
    claim: 'Of two resumes at once, one wins and the other is refused',
    points: 2,
    promise: PROMISES.writers,
    needs: 'resume-starts-a-shift',
    hint: READ_UNDER_THE_LOCK,
    read: READ.shifts,
    async run(lab) {
      const { id, file } = drawPair(lab);
      const holds = file({ status: 'paused' });
      await expectTurns(lab, holds, ['resume', id], ['resume', id]);
    },
  },
  {
    id: 'complete-from-running',
    rules: ['L3'],
    claim:
      'complete() takes a running run whose tasks are done to completed, and refuses any other',
    points: 2,
    hint: "Only the status changes, and only this run's tasks count. From any status but running, throw IMPOSSIBLE_TRANSITION.",
    read: READ.finishing,
    run: (lab) => fromEveryStatus(lab, 'complete'),
  },
  {
    id: 'not-done-with-tasks-open',
    rules: ['L3'],
    claim: 'While one task is open the run cannot complete, whatever the agent says',
    points: 4,
    promise: PROMISES.openTasks,
    needs: 'complete-from-running',
    hint: "Ask the tasks table, and nothing else. If any of this run's tasks is open, throw TASKS_OPEN.",
    read: READ.finishing,
    async run(lab) {
      const { id, file } = drawPair(lab);
      const runs = await Runs.open(lab, []);
      const state = { done: true, finished: true, success: true, status: 'completed', owed: [] };
      for (const [index, attempts] of [0, 1, 50].entries()) {
        const open: Task = { ...(ALL_DONE[index] as Task), status: 'open', attempts };
        runs.put(file({ state, tasks: ALL_DONE.with(index, open) }, { tasks: ALL_DONE }));
        await runs.play(['complete', id]);
      }
      runs.put(file({ tasks: ALL_DONE }));
      await settle(runs.make(['context', id, 1]));
      runs.put(file());
      await runs.play(['complete', id]);
      for (const tasks of [ALL_DONE, []]) {
        runs.put(file({ tasks, stepCount: 0, state: { done: false } }));
        await inEdgeCase(() => runs.play(['complete', id]));
      }
      await atEachEdge(lab, async (count) => {
        runs.put(file({ tasks: tasksNumbered(count).toReversed() }));
        await runs.play(['complete', id]);
      });
    },
  },
  unknownRunsRefused(
    'life-needs-a-run',
    'pause(), resume() and complete()',
    'resume-starts-a-shift',
    (id) => [
      ['pause', id],
      ['resume', id],
      ['complete', id],
    ],
  ),
];
