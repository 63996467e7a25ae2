import {
  crashAtEveryStatement,
  failEveryStatement,
  failOneStatement,
  indexOfCommit,
  killAtStatement,
  READ_UNDER_THE_LOCK,
} from '../../../index.ts';
import type { Check, Stage } from '../../../index.ts';
import { MANY } from '../../shared/edges.ts';
import { randomStoryCheck } from '../../shared/random-stories.ts';
import type { Call, Stored } from '../model.ts';
import { READ } from '../reading.ts';
import { Runs } from '../runs.ts';
import { ALL_DONE, drawPair, progress, TASKS, tasksNumbered } from '../samples.ts';
import type { Pair } from '../samples.ts';
import { calling, expectTurns } from '../scenes.ts';

const PASSED = { task: 'fig', passed: true };

function writes({ id, file }: Pair): Stage[] {
  const [fresh, neighbour] = file({ stepCount: 0 });
  return [
    calling([neighbour], ['save', fresh.run, TASKS.slice(1)]),
    calling(file({ tasks: [] }), [
      'save',
      { ...fresh.run, goal: 'tidy', stepCount: 2 },
      TASKS.slice(2),
    ]),
    calling(file(), ['update', id, { goal: 'tidy', state: null }]),
    calling(file(), ['pause', id]),
    calling(file({ status: 'failed' }), ['resume', id]),
    calling(file({ tasks: ALL_DONE }), ['complete', id]),
    calling(file(), ['complete', id]),
  ];
}

function races({ id, shift, file }: Pair): [Stored[], Call, ...Call[]][] {
  const step: Call = ['saveStep', id, shift, progress(3, PASSED)];
  const relapse: Call = ['saveStep', id, shift, progress(3, { ...PASSED, passed: false })];
  const [fresh, neighbour] = file({ stepCount: 0 });
  return [
    [file(), step, ['pause', id], ['resume', id]],
    [file(), step, relapse],
    [file(), ['pause', id], step],
    [file({ tasks: ALL_DONE }), ['pause', id], ['complete', id]],
    [file({ status: 'paused' }), ['resume', id], step],
    [file({ tasks: ALL_DONE }), ['complete', id], relapse],
    [file({ tasks: ALL_DONE }), ['complete', id], ['pause', id]],
    [file(), ['context', id, 2], step],
    [[neighbour], ['save', fresh.run, TASKS], ['save', { ...fresh.run, goal: 'tidy' }]],
  ];
}

export const interruptionChecks: Check[] = [
  {
    id: 'crash-in-any-write',
    rules: ['X1', 'R3'],
    claim: 'Whichever statement the process dies at, the file holds all of a change or none',
    points: 2,
    needs: 'complete-from-running',
    hint: 'Every write of one call belongs in one immediate().',
    read: READ.interruption,
    async run(lab) {
      for (const stage of writes(drawPair(lab))) await crashAtEveryStatement(lab, stage);
    },
  },
  {
    id: 'killed-and-resumed',
    rules: ['X1'],
    claim: 'After a real SIGKILL in mid-step, a new process resumes the run and finishes it',
    points: 2,
    needs: 'context-window',
    hint: 'Every finished step has to be in the file, and the new process has nothing else to go on.',
    read: READ.interruption,
    async run(lab) {
      const [{ run }] = drawPair(lab).file({ stepCount: 0 });
      const { id, shift } = run;
      const runs = await Runs.open(lab, [], 'own');
      await runs.play(['save', run, TASKS]);
      const first: Call = ['saveStep', id, shift, progress(1, PASSED)];
      const commit = await indexOfCommit(lab, () => runs.play(first));
      const last = progress(2, { task: 'mint', passed: true });
      await killAtStatement(lab, () => runs.make(['saveStep', id, shift, last]), commit);
      await runs.restart();
      await runs.play(['pause', id], ['resume', id], ['context', id, 5]);
      await runs.play(['saveStep', id, shift + 1, last], ['complete', id]);
    },
  },
  {
    id: 'failure-in-any-call',
    rules: ['X2'],
    claim:
      'Whichever statement fails, there is no false success, no false answer and no half change',
    points: 2,
    needs: 'context-window',
    hint: 'Let every error out, and never take one for an answer. A failed read is not a missing run.',
    read: READ.interruption,
    async run(lab) {
      const pair = drawPair(lab);
      const { id, shift, file } = pair;
      const others: Call[] = [
        ['saveStep', id, shift, progress(3, PASSED)],
        ['saveStep', id, shift, progress(3, { ...PASSED, passed: false })],
        ['get', id],
        ['ids'],
        ['context', id, 2],
      ];
      for (const stage of [...others.map((call) => calling(file(), call)), ...writes(pair)])
        await failEveryStatement(lab, stage);
      const [{ run }] = file({ stepCount: 0 });
      await failOneStatement(lab, calling([], ['save', run, tasksNumbered(MANY)]), MANY);
    },
  },
  {
    id: 'rival-in-any-call',
    rules: ['X3'],
    claim: 'Whichever statement another writer gets in before, the two calls take turns',
    points: 3,
    needs: 'context-window',
    hint: READ_UNDER_THE_LOCK,
    read: READ.interruption,
    async run(lab) {
      for (const race of races(drawPair(lab))) await expectTurns(lab, ...race);
    },
  },
  randomStoryCheck(
    {
      id: 'random-run-stories',
      rules: ['R3', 'R4', 'R6', 'R7', 'P1', 'P2', 'P3', 'P4', 'L1', 'L2', 'L3', 'C1'],
      points: 2,
      needs: 'context-window',
      read: READ.progress,
      count: 14,
    },
    () => import('../stories.ts'),
  ),
];
