// Three real servers in turn, each started by the learner's function. The first is killed in mid-step.
import { join } from 'node:path';
import { send } from '../../../../agent/runs/client.js';
import type { Answer } from '../../../../agent/runs/client.js';
import { demand } from '../../exercises/trial.js';
import { readTables } from '../../read-tables.js';
import { newFolder } from '../../scratch.js';
import { tablesView } from '../../views/tables.js';
import { note } from '../../views/view.js';
import { inBrief, scriptFor, serving, untilStopped } from '../server.js';
import type { OpenRuns } from '../server.js';
import { runAsyncExercise } from './awaited.js';

function whyNotStarted(stderr: string): string {
  return /is not defined/.test(stderr)
    ? "Your function runs in the server's process, where the notebook's names don't exist."
    : `It said: ${stderr}`;
}

export function ownServer(openRuns: OpenRuns): Promise<void> {
  return runAsyncExercise(
    'ownServer',
    'Killed in mid-order, and no tub came twice.',
    async (trial) => {
      const [store, data, story] = [scriptFor(openRuns), newFolder(), [] as string[]];
      function log(line: string): void {
        story.push(line);
        trial.latest = note(story.join('\n'));
      }
      async function start(
        name: string,
        use: (port: number) => Promise<void>,
        crashAt = 0,
      ): Promise<void> {
        let hasStarted = false;
        const stderr = await serving({ store, data, crashAt }, (port) => {
          hasStarted = true;
          log(`The ${name} server has started.`);
          return use(port);
        });
        demand(hasStarted, `The ${name} server could not start. ${whyNotStarted(stderr)}`);
      }
      async function ask(
        port: number,
        method: string,
        path: string,
        body?: object,
      ): Promise<Answer> {
        const { status, answer } = await send(port, method, path, body);
        log(`  ${method} ${path} → ${status} ${inBrief(answer)}`);
        return answer;
      }

      async function launch(port: number): Promise<void> {
        const { run } = await ask(port, 'POST', '/runs', { id: 'monday' });
        demand(
          run !== undefined,
          'The server could not launch a run on what your function returned.',
        );
        const last = await untilStopped(port, 'monday');
        demand(
          !last,
          `The run stopped early (${last && inBrief(last)}). Do your stores pass their checks?`,
        );
        log('  It is killed in step 2, just after ringing the dairy.');
      }
      async function resume(port: number): Promise<void> {
        const { run } = await ask(port, 'GET', '/runs/monday');
        demand(run?.stepCount === 1, 'The run did not outlive the process that launched it.');
        demand(
          run.status !== 'running',
          "The run says that it is running, but it has no driver and can't be resumed.",
        );
        demand(run.status === 'paused', 'The run that was left running should be paused.');
        await ask(port, 'POST', '/runs/monday/resume');
        await untilStopped(port, 'monday');
        const last = await ask(port, 'GET', '/runs/monday');
        demand(
          last.run?.status === 'completed',
          'The resumed run did not finish. Does your RunStore get 100?',
        );
      }
      async function lookAgain(port: number): Promise<void> {
        const { run } = await ask(port, 'GET', '/runs/monday');
        demand(run?.status === 'completed', 'Starting a server changed a run that had finished.');
      }
      await start('first', launch, 2);
      await start('second', resume);
      await start('third', lookAgain);
      trial.keep();
      trial.keep(tablesView(readTables(join(data, 'dairy.db'))));
    },
  );
}
