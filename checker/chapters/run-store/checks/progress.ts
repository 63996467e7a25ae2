import { crashAtEveryStatement, inEdgeCase } from '../../../index.ts';
import type { Check } from '../../../index.ts';
import { EVERY_KIND_OF_PAYLOAD } from '../../shared/awkward-values.ts';
import { atEachEdge } from '../../shared/edges.ts';
import type { Call } from '../model.ts';
import { PROMISES } from '../promises.ts';
import { READ } from '../reading.ts';
import { Runs } from '../runs.ts';
import { drawPair, progress, stepNumbered } from '../samples.ts';
import { calling, expectTurns } from '../scenes.ts';
import { unknownRunsRefused } from '../unknown-runs.ts';

const FALSY_AND_TEXT = [null, 0, '', false, '{"looks":"like JSON"}', "Lucy's"];

export const progressChecks: Check[] = [
  {
    id: 'step-saved',
    rules: ['P1'],
    claim: 'When saveStep() returns, the observer sees the step, the new count and the new state',
    points: 4,
    promise: PROMISES.saved,
    hint: "Afterwards the steps table and the run have to agree on how many steps there are, and the run has the progress's state.",
    read: READ.progress,
    async run(lab) {
      const { id, shift, file } = drawPair(lab);
      const runs = await Runs.open(lab, file({ stepCount: 0 }));
      for (const number of [1, 2, 2]) await runs.play(['saveStep', id, shift, progress(number)]);
      runs.put(file({ stepCount: 9 }));
      for (const value of FALSY_AND_TEXT) {
        const step = { ...stepNumbered(1), action: String(value), result: value, tokens: 0 };
        await runs.play(['saveStep', id, shift, { step, state: value }]);
      }
      await inEdgeCase(() => runs.expectRunBack(['saveStep', id, shift, progress(3)]));
      await atEachEdge(lab, async (stepCount) => {
        runs.put(file({ stepCount }));
        const value = EVERY_KIND_OF_PAYLOAD;
        const step = { ...stepNumbered(1), action: JSON.stringify(value), result: value };
        await runs.play(['saveStep', id, shift, { step, state: value }]);
      });
    },
  },
  {
    id: 'attempts-counted',
    rules: ['P2'],
    claim: 'An attempt is counted against its own task, which is then done or open',
    points: 3,
    needs: 'step-saved',
    hint: "If the progress has an attempt, count it, whether or not it passed. A task is known by its run's id and its name together.",
    read: READ.progress,
    async run(lab) {
      const { id, shift, file } = drawPair(lab);
      const runs = await Runs.open(lab, file());
      const tries = [
        ['mint', false],
        ['mint', true],
        ['lemon', true],
        ['lemon', false],
      ] as const;
      for (const [task, passed] of tries)
        await runs.play(['saveStep', id, shift, progress(3, { task, passed })]);
    },
  },
  {
    id: 'step-and-run-together',
    rules: ['P1', 'P2', 'X1'],
    claim: 'Wherever the process dies in saveStep(), the step, its run and its task agree',
    points: 4,
    needs: 'step-saved',
    hint: 'The step, the attempt and the run belong in one immediate().',
    read: READ.progress,
    async run(lab) {
      const { id, shift, file } = drawPair(lab);
      for (const attempt of [undefined, { task: 'fig', passed: true }]) {
        const call: Call = ['saveStep', id, shift, progress(3, attempt)];
        await crashAtEveryStatement(lab, calling(file(), call));
      }
    },
  },
  {
    id: 'late-save-keeps-pause',
    rules: ['P3', 'X3'],
    claim: 'A step that ends after a pause is saved, and the run stays paused',
    points: 4,
    promise: PROMISES.writers,
    needs: 'step-saved',
    hint: 'Leave the status as the file has it now, read under the lock. The step did happen, so it is saved all the same.',
    read: READ.shifts,
    async run(lab) {
      const { id, shift, file } = drawPair(lab);
      const runs = await Runs.open(lab, file());
      await runs.play(['saveStep', id, shift, progress(3)]);
      runs.put(file({ status: 'paused', stepCount: 3 }));
      await runs.play(['saveStep', id, shift, progress(4)]);
      await expectTurns(lab, file(), ['saveStep', id, shift, progress(3)], ['pause', id]);
      const paused = await Runs.open(lab, file({ status: 'paused' }));
      await inEdgeCase(() => paused.expectRunBack(['saveStep', id, shift, progress(3)]));
    },
  },
  {
    id: 'stale-shift-refused',
    rules: ['P4'],
    claim: 'A step from any shift but the present one is refused',
    points: 3,
    promise: PROMISES.shifts,
    needs: 'step-saved',
    hint: "Compare the shift that you were given with the run's, and throw STALE_SHIFT if they differ.",
    read: READ.shifts,
    async run(lab) {
      const { id, shift, file } = drawPair(lab);
      const runs = await Runs.open(lab, file({ shift: 1 }));
      const stepIn = (given: number): Call => [
        'saveStep',
        id,
        given,
        progress(3, { task: 'fig', passed: true }),
      ];
      await runs.play(stepIn(0), stepIn(1));
      for (const status of ['running', 'paused']) {
        runs.put(file({ status }));
        await runs.play(stepIn(shift - 1));
        await inEdgeCase(() => runs.play(stepIn(shift + 1), stepIn(0)));
      }
    },
  },
  unknownRunsRefused('step-needs-a-run', 'saveStep()', 'step-saved', (id, shift) => [
    ['saveStep', id, shift, progress(3)],
  ]),
];
