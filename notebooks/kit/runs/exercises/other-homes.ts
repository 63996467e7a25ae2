// State that is kept in plain files: a handoff, a project's notes, and commits.
import {
  existsSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { newRun, RESTOCK_TASKS, restockAgent } from '../../../../agent/runs/agent.js';
import { Dairy } from '../../../../agent/runs/dairy.js';
import { MemoryRuns } from '../../../../agent/runs/memory-runs.js';
import { scriptedPlanner } from '../../../../agent/runs/planner.js';
import type { Planner } from '../../../../agent/runs/planner.js';
import type { Context, Run, Task } from '../../../../agent/runs/run-store.js';
import { settle, show } from '../../ending.js';
import { demand, runExercise } from '../../exercises/trial.js';
import { newPath } from '../../scratch.js';
import { hasGit, newRepository, NO_GIT } from '../git.js';
import type { Git } from '../git.js';
import { longHistory } from '../samples.js';
import { runAsyncExercise } from './awaited.js';

type Start = { run: Run; tasks: readonly Task[] };

const MOST_STEPS = 30;
const MOST_HANDOFF_BYTES = 1000;
const newDay = (id: string): Start => ({ run: newRun(id), tasks: RESTOCK_TASKS });

/** Takes up to `steps` steps on a store of its own, and returns where that leaves the run. */
async function work(
  { run, tasks }: Start,
  dairy: Dairy,
  steps = MOST_STEPS,
  planner?: Planner,
): Promise<Context> {
  const runs = new MemoryRuns();
  runs.save(run, tasks);
  for (let taken = 1; taken <= steps; taken++) {
    const progress = await restockAgent(dairy, planner)(runs.context(run.id, 0));
    if (!progress) break;
    runs.saveStep(run.id, run.shift, progress);
    runs.update(run.id, (saved) => ({ ...saved, stepCount: run.stepCount + taken }));
  }
  return runs.context(run.id, MOST_STEPS);
}

export function handoffFile(
  handOff: (path: string, context: Context) => void,
  takeOver: (path: string) => Start,
): Promise<void> {
  return runAsyncExercise(
    'handoffFile',
    'Another agent finished from the file alone.',
    async (trial) => {
      const handoffs = [];
      for (const after of [1, 3, 5]) {
        const [dairy, written, path] = [new Dairy(':memory:'), newPath('.json'), newPath('.json')];
        const context = await work(newDay('monday'), dairy, after);
        handOff(written, { ...context, steps: [...longHistory(200), ...context.steps] });
        demand(existsSync(written), 'handOff wrote no file at the path that it was given.');
        renameSync(written, path); // The file travels, and nothing else does.
        await work({ run: context.run, tasks: context.openTasks }, dairy, 1);
        handoffs.push({ after, dairy, path });
      }
      for (const { after, dairy, path } of handoffs) {
        const start = takeOver(path);
        demand(
          Boolean(start?.run?.state && start.tasks),
          'takeOver has to return a whole run, and its tasks.',
        );
        const { run } = await work(start, dairy);
        const came = dairy
          .deliveries('monday')
          .map(({ sku, tubs }) => `${tubs} ${sku}`)
          .join(', ');
        trial.showLine(
          `The handoff was written after step ${after}, and its writer took one more step. In all, the dairy sent ${came}.`,
        );
        demand(
          dairy.count('monday', 'fig') <= 6 && dairy.count('monday', 'mint') <= 5,
          'Tubs came twice. The new agent did not know which calls were owed, or under which ids.',
        );
        demand(came === '4 fig, 4 mint, 1 mint', 'The new agent stopped with the job unfinished.');
        demand(
          run.stepCount === 8,
          'The new agent lost its place. Call ids are made from the number of the step, so they could repeat.',
        );
        demand(
          statSync(path).size <= MOST_HANDOFF_BYTES,
          `After a long run, the file is over ${MOST_HANDOFF_BYTES} bytes.`,
        );
        if (after === 1) trial.keep();
      }
      trial.keepLine(
        'Forgotten: the history, and the step taken after the file was written, which was taken again.',
      );
    },
  );
}

/** A planner that splits its orders, if a note tells it how much the van holds. */
function plannerWith(notes: string[]): Planner {
  const most = Number(/van holds only (\d+)/.exec(notes.join('\n'))?.[1] ?? Infinity);
  return async (context) =>
    (await scriptedPlanner(context)).flatMap((call) =>
      call.tool === 'order' && call.tubs > most
        ? [
            { ...call, tubs: most },
            { ...call, tubs: call.tubs - most },
          ]
        : [call],
    );
}

export function notesFile(
  readNotes: (path: string) => string[],
  addNote: (path: string, note: string) => void,
): Promise<void> {
  return runAsyncExercise('notesFile', "Monday's lesson outlived Monday's run.", async (trial) => {
    const [path, van, shut] = [newPath('.md'), 'The van holds only 4.', 'Shut on Sundays.'];
    function expectNotes(story: string, expected: string[], advice: string): string[] {
      const notes = trial.expectReturn(`${story}, readNotes`, () => readNotes(path));
      demand(isDeepStrictEqual(notes, expected), advice);
      return expected;
    }
    async function runDay(id: string, notes: string[]): Promise<void> {
      const { run } = await work(newDay(id), new Dairy(':memory:'), MOST_STEPS, plannerWith(notes));
      trial.keepLine(
        `The run ${id} began with the notes ${show(notes)}, and took ${run.stepCount} steps.`,
      );
    }
    const none = settle(() => readNotes(path));
    demand(
      isDeepStrictEqual(none, { returned: [] }),
      'On the first day there is no file, and that means no notes.',
    );
    await runDay('monday', []);
    addNote(path, van);
    demand(existsSync(path), 'The note is not in the file, so it will die with the process.');
    await runDay(
      'tuesday',
      expectNotes('After one note', [van], 'There should be that one note, and no blank one.'),
    );
    addNote(path, van);
    expectNotes(
      'After the same note again',
      [van],
      'A lesson that is learned every day would fill the file.',
    );
    writeFileSync(path, 'Ring before 9.');
    expectNotes('After Lucy rewrote the file', ['Ring before 9.'], "Lucy's edit was not seen.");
    addNote(path, shut);
    const notes = expectNotes(
      'After one more note',
      ['Ring before 9.', shut],
      "Lucy's line and the new note should both be there. Her editor left no line break at the end.",
    );
    await runDay('wednesday', notes);
    trial.keepLine(
      'Forgotten: the van. Lucy rewrote the file, and nothing records what it said before.',
    );
  });
}

function filesIn(folder: string): Record<string, string> {
  const names = readdirSync(folder).filter((name) => name !== '.git');
  return Object.fromEntries(
    names.sort().map((name) => [name, readFileSync(join(folder, name), 'utf8')]),
  );
}

export function gitCheckpoints(
  checkpoint: (git: Git, message: string) => void,
  rollBack: (git: Git) => void,
): void {
  runExercise('gitCheckpoints', 'A bad step was compared, and undone.', (trial) => {
    demand(hasGit(), NO_GIT);
    const { git, folder } = newRepository();
    const write = (name: string, text: string): void => writeFileSync(join(folder, name), text);
    write('menu.txt', 'fig');
    git('add', 'menu.txt');
    git('commit', '-m', 'Start');
    write('menu.txt', 'fig, mint');
    write('prices.txt', 'mint 300');
    const good = filesIn(folder);
    checkpoint(git, 'Add mint');
    demand(
      git('log', '--format=%s') === 'Add mint\nStart',
      'There should be one new commit, with the message given.',
    );
    trial.showLine(`After the checkpoint, git status says: ${git('status', '--short')}`);
    demand(git('status', '--short') === '', 'The commit left out some of what the step did.');

    write('menu.txt', 'sardine');
    write('sardines.txt', '9 tins');
    rmSync(join(folder, 'prices.txt'));
    trial.keepLine(`After a bad step, the folder held ${show(filesIn(folder))}.`);
    rollBack(git);
    trial.showLine(`After rollBack, it held ${show(filesIn(folder))}.`);
    const { 'sardines.txt': stray, ...rest } = filesIn(folder);
    demand(isDeepStrictEqual(rest, good), 'The files are not as they were at the last checkpoint.');
    demand(stray === undefined, 'A file that the bad step made is still there.');
    trial.keep();
    trial.keepLine(
      'Forgotten: the bad step. No commit records it, so the agent may well try sardines again.',
    );
  });
}
