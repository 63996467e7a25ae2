// Four real servers in turn, each started by the learner's function. The first is killed in mid-step.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { send } from '../../../../agent/runs/client.js';
import type { Answer } from '../../../../agent/runs/client.js';
import { settle } from '../../ending.js';
import { demand, runAsyncExercise } from '../../exercises/trial.js';
import { readTables, rowsOf } from '../../read-tables.js';
import { newFolder, withConnection } from '../../scratch.js';
import { tablesView } from '../../views/tables.js';
import { note } from '../../views/view.js';
import { inBrief, scriptFor, serving, untilStopped } from '../server.js';
import type { OpenRuns } from '../server.js';

const MORE_RUNS = `INSERT INTO runs (run_id, goal, status, shift, step_count, state) VALUES
  ('friday', 'tidy', 'sleeping', 1, 0, '{}'), ('saturday', 'tidy', 'running', 1, 0, '{}'),
  ('sunday', 'tidy', 'failed', 1, 0, '{}')`;

const NO_ROOM = `UPDATE runs SET status = 'running' WHERE run_id = 'saturday';
  CREATE TRIGGER no_insert BEFORE INSERT ON runs BEGIN SELECT RAISE(ABORT, 'no room'); END;
  CREATE TRIGGER no_update BEFORE UPDATE ON runs BEGIN SELECT RAISE(ABORT, 'no room'); END`;

function whyNotStarted(stderr: string): string {
  if (/is not defined/.test(stderr))
    return `It said: ${stderr.trim()} In the server's process, the notebook's names don't exist.`;
  if (/unable to open database file/.test(stderr))
    return 'SQLite could not open the path that it was given. data is a folder, and a database is a file.';
  return `It said: ${stderr}`;
}

/** The learner names the file, so it is known by what it holds. */
function runsFileIn(data: string): string {
  const file = readdirSync(data, { recursive: true, encoding: 'utf8' })
    .filter((name) => !/-(wal|shm)$/.test(name))
    .map((name) => join(data, name))
    .find((path) => {
      const runs = settle(() => rowsOf(readTables(path), 'runs').length);
      return 'returned' in runs && runs.returned;
    });
  demand(file !== undefined, 'No database in the folder data holds the run.');
  return file;
}

export function serverStart(openRuns: OpenRuns): Promise<void> {
  return runAsyncExercise(
    'serverStart',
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
        const statusOf = async (id: string): Promise<string | undefined> => {
          const answer = await ask(port, 'GET', `/runs/${id}`);
          return answer.run?.status ?? answer.error?.code;
        };
        demand((await statusOf('friday')) === 'UNKNOWN_STATUS', 'The sleeping run was changed.');
        demand((await statusOf('saturday')) === 'paused', "Saturday's run was not paused.");
        demand((await statusOf('sunday')) === 'failed', 'The failed run was changed.');
      }
      await start('first', launch, 2);
      await start('second', resume);
      const file = runsFileIn(data);
      withConnection(file, (db) => db.exec(MORE_RUNS));
      log(
        'Another program adds three runs: friday is sleeping, saturday running and sunday failed.',
      );
      await start('third', lookAgain);
      withConnection(file, (db) => db.exec(NO_ROOM));
      log("Saturday's run is left running again, and the file refuses every write to a run.");
      await serving({ store, data }, async () =>
        demand(
          false,
          'The fourth server started, though a run with no driver could not be paused. Was that error caught, and not thrown again?',
        ),
      );
      log('The fourth server refuses to start.');
      trial.keep();
      trial.keep(tablesView(readTables(join(data, 'dairy.db'))));
    },
  );
}
