// State that is kept in plain files: a handoff, a project's notes, and commits.
import {
  appendFileSync,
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
import { describeEnding, settle, show } from '../../ending.js';
import { demand, runAsyncExercise, runExercise } from '../../exercises/trial.js';
import { newPath } from '../../scratch.js';
import { hasGit, newRepository, NO_GIT } from '../git.js';
import type { Git } from '../git.js';
import { longHistory } from '../samples.js';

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

function expectHeadline(path: string, { run, openTasks }: Context): void {
  const [headline = ''] = readFileSync(path, 'utf8').split('\n');
  demand(!headline.includes('{'), 'The first line is for Lucy, who would rather not read JSON.');
  for (const name of [run.id, ...openTasks.map((task) => task.name)])
    demand(headline.includes(name), `The first line should mention ${name}.`);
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
        expectHeadline(written, context);
        appendFileSync(written, '\nLucy: {well done}\n');
        renameSync(written, path); // The file travels, and nothing else does.
        await work({ run: context.run, tasks: context.openTasks }, dairy, 1);
        handoffs.push({ after, dairy, path });
      }
      for (const { after, dairy, path } of handoffs) {
        const taking = settle(() => takeOver(path));
        trial.showLine(`After Lucy had added a line, takeOver ${describeEnding(taking)}`);
        demand(
          'returned' in taking,
          "takeOver could not read the file. Is it reading Lucy's part?",
        );
        const start = taking.returned as Start | undefined;
        demand(
          start?.run?.state !== undefined && Array.isArray(start.tasks),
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
          "The new agent lost its place. Call ids are made from the run's stepCount, so they could repeat.",
        );
        demand(
          statSync(path).size <= MOST_HANDOFF_BYTES,
          `With 200 steps in the context, the file is over ${MOST_HANDOFF_BYTES} bytes.`,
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

export function notesWithRemarks(
  readNotes: (path: string) => string[],
  addNote: (path: string, note: string) => void,
): Promise<void> {
  return runAsyncExercise(
    'notesWithRemarks',
    "Monday's lesson outlived Monday's run.",
    async (trial) => {
      const [path, van, shut] = [newPath('.md'), 'The van holds only 4.', 'Shut on Sundays.'];
      function expectNotes(story: string, expected: string[], advice: string): string[] {
        const notes = trial.expectReturn(`${story}, readNotes`, () => readNotes(path));
        demand(isDeepStrictEqual(notes, expected), advice);
        return expected;
      }
      async function runDay(id: string, notes: string[]): Promise<void> {
        const { run } = await work(
          newDay(id),
          new Dairy(':memory:'),
          MOST_STEPS,
          plannerWith(notes),
        );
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
      const remarks = `# The dairy\nRing before 9.\n\n# Not true since May: ${shut}\n`;
      writeFileSync(path, remarks);
      expectNotes(
        'After Lucy added remarks and a blank line',
        ['Ring before 9.'],
        'A remark is not a note, and nor is a blank line.',
      );
      addNote(path, shut);
      expectNotes(
        'After a note that a remark mentions',
        notes,
        'Only a remark said that, so it should have been added as a note.',
      );
      trial.showLine(`The file says ${show(readFileSync(path, 'utf8'))}`);
      demand(
        readFileSync(path, 'utf8').includes(remarks.trimEnd()),
        "Adding a note has lost Lucy's remarks, or her layout.",
      );
      writeFileSync(path, remarks.replaceAll('\n', '\r\n'));
      expectNotes(
        'After Lucy saved the file on Windows',
        ['Ring before 9.'],
        'Her editor ends each line with \\r\\n, and that is no part of a note.',
      );
      const french = Buffer.from('# Crème brûlée sells well.\n', 'latin1');
      writeFileSync(path, french);
      addNote(path, shut);
      trial.showLine("Lucy's editor saved an accent in a way of its own. Then a note was added.");
      demand(
        readFileSync(path).includes(french),
        'Her text was read and written back, and that changed it. Leave what she wrote where it is.',
      );
      await runDay('wednesday', notes);
      trial.keepLine(
        'Forgotten: the van. Lucy rewrote the file, and nothing records what it said before.',
      );
    },
  );
}

function filesIn(folder: string): Record<string, string> {
  const names = readdirSync(folder).filter((name) => name !== '.git');
  return Object.fromEntries(
    names.sort().map((name) => [name, readFileSync(join(folder, name), 'utf8')]),
  );
}

export function folderCheckpoints(
  checkpoint: (git: Git, message: string) => string,
  goBack: (git: Git, id: string) => void,
): void {
  runExercise('folderCheckpoints', 'A bad step was undone, and is still on record.', (trial) => {
    demand(hasGit(), NO_GIT);
    const { git, folder } = newRepository();
    const write = (name: string, text: string): void => writeFileSync(join(folder, name), text);
    function save(message: string): { id: string; files: Record<string, string> } {
      const files = filesIn(folder);
      const id = checkpoint(git, message);
      const left = git('status', '--short');
      trial.showLine(`After the checkpoint "${message}", git status says: ${left || 'nothing'}`);
      demand(left === '', 'Some of what the step did has not been committed.');
      demand(
        'returned' in settle(() => git('cat-file', '-e', `${id}^{commit}`)),
        `checkpoint returned ${show(id)}, which is not the id of a commit.`,
      );
      return { id, files };
    }
    function expectBack(story: string, { id, files }: ReturnType<typeof save>): void {
      trial.expectReturn(`Going back to ${story}`, () => goBack(git, id));
      const { 'till.log': till, ...rest } = filesIn(folder);
      trial.showLine(`Back at ${story}, the folder held ${show(filesIn(folder))}.`);
      demand(till === '3 cones', "Lucy's till log is ignored by git, and was not left alone.");
      const stray = Object.keys(rest).find((name) => !(name in files));
      demand(!stray, `${stray} was made after that checkpoint, and is still there.`);
      demand(isDeepStrictEqual(rest, files), 'The files are not as they were at that checkpoint.');
      trial.keep();
    }
    write('.gitignore', '*.log');
    write('menu.txt', 'fig');
    git('add', '--all');
    git('commit', '-m', 'Start');
    write('menu.txt', 'fig, mint');
    write('prices.txt', 'mint 300');
    const mint = save('Add mint');
    const idle = settle(() => checkpoint(git, 'Think'));
    trial.showLine(`With nothing changed, checkpoint ${describeEnding(idle)}`);
    demand('returned' in idle, 'A step may change nothing, and its checkpoint has to work too.');
    write('limes.txt', 'lime 250');
    const lime = save('Add lime');

    write('till.log', '3 cones');
    write('menu.txt', 'anchovy');
    write('sardines.txt', '9 tins');
    rmSync(join(folder, 'prices.txt'));
    expectBack('the mint', mint);
    const history = git('log', '--all', '--patch');
    demand(history.includes('lime 250'), 'A later checkpoint is missing from the log.');
    demand(
      history.includes('anchovy') && history.includes('9 tins'),
      'Some of what the bad step wrote is in no commit, so nobody can see what went wrong.',
    );
    expectBack('the lime', lime);

    write('.gitignore', '*.tmp');
    const unignored = settle(() => goBack(git, mint.id));
    trial.showLine(`After a bad step rewrote .gitignore, goBack ${describeEnding(unignored)}`);
    demand(
      filesIn(folder)['till.log'] === '3 cones',
      "The bad step made git stop ignoring Lucy's till log, and going back deleted it.",
    );
    trial.keepLine('Forgotten: the ignored files, and every effect outside the folder.');
  });
}
