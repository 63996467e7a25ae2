// The real driver and agent, on the learner's RunStore, with the learner's callback between them.
import { isDeepStrictEqual } from 'node:util';
import { newRun, RESTOCK_TASKS, restockAgent } from '../../../../agent/runs/agent.js';
import type { Agent } from '../../../../agent/runs/agent.js';
import { Dairy } from '../../../../agent/runs/dairy.js';
import { drive } from '../../../../agent/runs/drive.js';
import type { OnProgress } from '../../../../agent/runs/drive.js';
import type { Progress, Run, RunStore } from '../../../../agent/runs/run-store.js';
import { describeEnding, show } from '../../ending.js';
import { demand, runAsyncExercise } from '../../exercises/trial.js';
import { readTables, rowsOf } from '../../read-tables.js';
import { withConnection } from '../../scratch.js';
import { NO_READ, runsOpener } from '../own-stores.js';
import type { OpenedRuns } from '../own-stores.js';

type MakeCallback = (runs: RunStore, run: Run, tell: (line: string) => void) => OnProgress;

interface Shift {
  /** Each line that Lucy was told, and how many steps the observer saw at that moment. */
  told: { line: string; saved: number }[];
  saved: number;
  /** Whether the driver went on to another step with the last one not in the file. */
  hasRunAhead: boolean;
  error?: unknown;
}

interface Circumstances {
  inSecondStep?: (opened: OpenedRuns) => void;
  /** Whether an earlier shift has saved the first step. */
  isResumed?: boolean;
}

/** Drives a run for one shift. Without `makeCallback`, the driver saves the steps itself. */
async function oneShift(
  open: () => OpenedRuns,
  makeCallback?: MakeCallback,
  { inSecondStep, isResumed = false }: Circumstances = {},
): Promise<Shift> {
  const opened = open();
  const [{ runs, file }, dairy] = [opened, new Dairy(':memory:')];
  const saved = (): number => rowsOf(readTables(file), 'steps').length;
  const shift: Shift = { told: [], saved: 0, hasRunAhead: false };
  let taken = 0;
  const agent: Agent = async (context) => {
    shift.hasRunAhead = saved() !== taken || context.run.stepCount !== taken;
    if (shift.hasRunAhead || taken > 20) throw new Error('the run is not advancing');
    if (++taken === 2) inSecondStep?.(opened);
    return restockAgent(dairy)(context);
  };
  try {
    let run = newRun('monday');
    runs.save(run, RESTOCK_TASKS);
    if (isResumed) {
      runs.saveStep(run.id, run.shift, (await agent(runs.context(run.id, 0))) as Progress);
      run = takeOver(opened);
    }
    const tell = (line: string): void => void shift.told.push({ line, saved: saved() });
    await drive(runs, run, agent, { onProgress: makeCallback?.(runs, run, tell) });
  } catch (error) {
    shift.error = error;
  }
  shift.saved = saved();
  opened.close();
  dairy.close();
  return shift;
}

function takeOver({ runs }: OpenedRuns): Run {
  runs.pause('monday');
  return runs.resume('monday');
}

function refuseSteps({ file }: OpenedRuns): void {
  const trigger =
    "CREATE TRIGGER no_room BEFORE INSERT ON steps BEGIN SELECT RAISE(ABORT, 'no room'); END";
  withConnection(file, (db) => db.exec(trigger));
}

export function progressCallback(makeCallback: MakeCallback): Promise<void> {
  return runAsyncExercise(
    'progressCallback',
    'Whatever Lucy hears is in the file.',
    async (trial) => {
      const open = runsOpener();
      const plain = await oneShift(open).catch((error: unknown) => ({ error }));
      trial.showLine(`Without your callback, a run ${describeEnding({ threw: plain.error })}`);
      demand(!String(plain.error).includes(NO_READ), NO_READ);
      demand(!plain.error, 'This builds on your RunStore. Get the whole check to pass first.');

      async function tryShift(story: string, circumstances?: Circumstances): Promise<Shift> {
        const shift = await oneShift(open, makeCallback, circumstances);
        const lines = show(shift.told.map(({ line }) => line));
        trial.showLine(`${story} Steps in the file: ${shift.saved}. Lucy was told ${lines}.`);
        return shift;
      }
      const whole = await tryShift('The driver ran undisturbed.');
      demand(
        !whole.hasRunAhead,
        'The driver began a step, and the file did not hold the one before it exactly once.',
      );
      demand(!whole.error, `The run ${describeEnding({ threw: whole.error })}`);
      demand(whole.told.length === 8, 'Lucy should be told of each step, once.');
      demand(
        whole.told.every(({ saved }, index) => saved === index + 1),
        'Lucy heard of a step that was not in the file yet. A crash just then would have undone it.',
      );
      const numbers = new Set(whole.told.map(({ line }) => Number.parseInt(line)));
      demand(
        numbers.size > 1 || numbers.has(Number.NaN),
        'Every line has the same number. Does yours come from something that changes during the shift?',
      );
      demand(
        isDeepStrictEqual(
          whole.told.slice(0, 2).map(({ line }) => line),
          ['1 plan', '2 order 4 fig'],
        ),
        'A line is the number of the step, a space, and its action.',
      );
      trial.keep();

      const resumed = await tryShift('An earlier shift had saved step 1.', { isResumed: true });
      demand(resumed.saved > 1, 'The second shift saved nothing. Which shift number did it show?');
      demand(resumed.told[0]?.line === '2 order 4 fig', 'This shift began with step 2 of its run.');

      const replaced = await tryShift('In step 2, Lucy paused the run and resumed it.', {
        inSecondStep: takeOver,
      });
      demand(replaced.saved === 1, 'The old driver saved a step in the shift of the new one.');
      demand(replaced.told.length === 1, 'Lucy heard of a step that was refused.');
      trial.keep();

      const failed = await tryShift('Step 2 could not be written.', { inSecondStep: refuseSteps });
      demand(
        !failed.hasRunAhead,
        'The save failed, and the driver carried on as if it had worked.',
      );
      trial.keep();
    },
  );
}
