import { isDeepStrictEqual } from 'node:util';
import { AGENT_STATUSES } from '../../../agent/runs/run-store.js';
import type { AgentStatus, Progress, Run, Step, Task } from '../../../agent/runs/run-store.js';
import { codeOf, show } from '../ending.js';
import { logStatements } from '../exercises/statement-log.js';
import { demand, demandPassed, tableHolds, runExercise } from '../exercises/trial.js';
import { newFile, withConnection } from '../scratch.js';
import type { Connection } from '../scratch.js';
import { rowsOf, readTables } from '../read-tables.js';
import { addStep, RUNS_TABLE } from '../supplied/run-parts.js';
import type { RunRow } from '../supplied/run-parts.js';
import { existingRun, FIGS_COUNTED, longHistory, mondaysRun, runRow } from './samples.js';

const monday = (file: string): Run => withConnection(file, (db) => existingRun(db, 'monday'));
const runThatIs = (status: AgentStatus): Run => monday(mondaysRun({ status }));
const ADD_TUESDAY = "INSERT INTO runs VALUES ('tuesday', 'restock', 'running', 3, 0, '{}')";
const rowThatIs = (status: string): RunRow =>
  withConnection(mondaysRun({ status }), (db) => runRow(db, 'monday'));

/** Runs `work` as the store would: in one transaction. */
function atomically<T>(file: string, work: (db: Connection) => T): () => T {
  return () => withConnection(file, (db) => db.transaction(() => work(db)).immediate());
}

export function stepsTable(sql: string): void {
  runExercise(
    'stepsTable',
    'Every step has a run, and a number of its own in that run.',
    (trial) => {
      const file = newFile(`${RUNS_TABLE} INSERT INTO runs VALUES
      ('monday', 'restock', 'running', 1, 1, '{}'), ('tuesday', 'restock', 'running', 1, 1, '{}'); ${sql}`);
      const isAccepted = (id: string, number: number, action = 'plan'): boolean => {
        const insert = `INSERT INTO steps (run_id, number, action, result, tokens, duration_ms)
        VALUES (?, ?, ?, 'null', 90, 40)`;
        const add = atomically(file, (db) => void db.prepare(insert).run(id, number, action));
        return 'returned' in trial.watch(`Adding step ${number} of ${id}`, file, add);
      };
      demand(
        isAccepted('monday', 1),
        "Keep the six columns. The foreign key's table is called runs.",
      );
      demand(isAccepted('monday', 2), 'A run has many steps, and only number tells them apart.');
      demand(isAccepted('tuesday', 1), 'Every run has a step 1, so number alone is not the key.');
      demand(!isAccepted('monday', 1), 'Monday now has two first steps. The table needs a key.');
      demand(
        !isAccepted('nobody', 1),
        'There is no such run, yet it has a step. run_id needs a foreign key.',
      );
      trial.keep();
      demand(
        !isAccepted('monday', 1, 'count fig'),
        'Monday now has two first steps. The key is run_id and number, and no other column.',
      );
      demand(
        !isAccepted('monday', 2.5),
        'There is a step 2.5. Keep STRICT after the closing bracket.',
      );
    },
  );
}

export function rowToRun(toRun: (row: RunRow) => Run): void {
  runExercise('rowToRun', 'Nothing gets in from the file without being looked at.', (trial) => {
    for (const status of AGENT_STATUSES) {
      const run = trial.expectReturn(`toRun(a row that says '${status}')`, () =>
        toRun(rowThatIs(status)),
      );
      demand(
        (run as Run | undefined)?.status === status,
        'The run should have the status of its row. find() gives the first word for which known === row.status.',
      );
      demand(
        isDeepStrictEqual(run, runThatIs(status)),
        'Keep every field, and parse the state from JSON.',
      );
    }
    for (const status of ['sleeping', 'RUNNING', 'run', 'length']) {
      const call = (): Run => toRun(rowThatIs(status));
      trial.expectRefusal(`toRun(a row that says '${status}')`, call, 'UNKNOWN_STATUS');
    }
    trial.keep();
  });
}

type ChangeRun = (db: Connection, id: string, change: (run: Run) => Run) => Run;

export function readChangeWrite(changeRun: ChangeRun): void {
  runExercise('readChangeWrite', 'The change starts from what the file holds now.', (trial) => {
    const file = mondaysRun({ status: 'paused' });
    const expected = { ...monday(file), goal: 'tidy up' };
    const given: Run[] = [];
    const tidy = (run: Run): Run => {
      given.push(run);
      return { ...run, goal: 'tidy up' };
    };
    const change = atomically(file, (db) => changeRun(db, 'monday', tidy));
    const returned = trial.expectToWork('A change of goal', file, change);
    demand(
      given.length < 2,
      'change was called twice. Call it once, and keep its result in a const.',
    );
    demand(
      isDeepStrictEqual(given[0]?.state, expected.state),
      'Call change with the run that existingRun(db, id) gives.',
    );
    demand(isDeepStrictEqual(monday(file), expected), 'Write the run that change returned.');
    demand(isDeepStrictEqual(returned, expected), 'Return the run that change returned.');
    trial.keep();
    withConnection(file, (db) => db.exec(ADD_TUESDAY));
    const another = atomically(file, (db) => changeRun(db, 'tuesday', tidy).id);
    demand(
      trial.expectToWork("The id after a change to Tuesday's run:", file, another) === 'tuesday',
      'That changed another run. Read the one that id names.',
    );
  });
}

type AddProgress = (db: Connection, id: string, shift: number, progress: Progress) => Run;

export function oneStep(addProgress: AddProgress): void {
  const save = (file: string, shift: number, progress = FIGS_COUNTED): (() => Run) =>
    atomically(file, (db) => addProgress(db, 'monday', shift, progress));
  runExercise('oneStep', 'The step, its task and its run moved together.', (trial) => {
    demandPassed('readChangeWrite', 'changeRun');
    const file = mondaysRun();
    const expected = { ...monday(file), stepCount: 2, state: FIGS_COUNTED.state };
    const ending = trial.watch('Saving the second step', file, save(file, 1));
    demand(
      !String(codeOf(ending)).includes('PRIMARYKEY'),
      'That number is taken. The new step is stepCount + 1.',
    );
    demand('returned' in ending, 'This step is from the right shift, and should be saved.');
    demand(
      rowsOf(readTables(file), 'steps')[1]?.[1] === 2,
      'Add the step, as number stepCount + 1.',
    );
    demand(
      isDeepStrictEqual(monday(file), expected),
      "Return the run with its new stepCount, and the progress's state.",
    );
    demand(
      tableHolds(file, 'tasks', ['monday', 'fig', 'at least 6', 'done', 1]),
      'Count the attempt, once.',
    );
    trial.keep();

    const failed = { ...FIGS_COUNTED, attempt: { task: 'fig', passed: false } };
    trial.expectToWork('Saving a failed attempt', file, save(file, 1, failed));
    demand(
      tableHolds(file, 'tasks', ['monday', 'fig', 'at least 6', 'open', 2]),
      'An attempt that fails counts too.',
    );

    const paused = mondaysRun({ status: 'paused' });
    const late = trial.watch(
      'Saving a step with no attempt, after a pause,',
      paused,
      save(paused, 1, { ...FIGS_COUNTED, attempt: undefined }),
    );
    demand('returned' in late, 'A late step is still saved, and not every step has an attempt.');
    demand(
      monday(paused).status === 'paused',
      'The late step undid the pause. Leave the status alone.',
    );
    for (const shift of [0, 2]) {
      const stale = trial.watch(`Saving a step from shift ${shift}`, file, save(file, shift));
      demand(
        codeOf(stale) === 'STALE_SHIFT',
        "The run is on shift 1. Throw a RunError with the code 'STALE_SHIFT'.",
      );
    }

    withConnection(file, (db) => db.exec(ADD_TUESDAY));
    const later = (state: Progress['state']): (() => Run) =>
      atomically(file, (db) => addProgress(db, 'tuesday', 3, { step: failed.step, state }));
    demand(
      'returned' in
        trial.watch("Saving a step of Tuesday's run, on shift 3,", file, later({ fig: 6 })),
      "This run is on shift 3, so the step should be saved. Use id, and compare shift with the run's own.",
    );
    const last = trial.expectToWork('Saving a state with no fig in it', file, later({ mint: 4 }));
    demand(
      isDeepStrictEqual((last as Run).state, { mint: 4 }),
      "The progress has the whole of the new state. Put it in place of the old one, and don't merge them.",
    );
  });
}

export function transitions(
  resumed: (run: Run) => Run,
  completed: (run: Run, open: Task[]) => Run,
): void {
  runExercise(
    'transitions',
    'Each resume is a new shift, and only the tasks say "done".',
    (trial) => {
      for (const status of AGENT_STATUSES) {
        const [story, call] = [
          `resumed(a ${status} run on shift 1)`,
          (): Run => resumed(runThatIs(status)),
        ];
        if (status === 'running' || status === 'completed') {
          trial.expectRefusal(story, call, 'IMPOSSIBLE_TRANSITION');
          continue;
        }
        const expected = { ...runThatIs('running'), shift: 2 };
        demand(
          isDeepStrictEqual(trial.expectReturn(story, call), expected),
          'It should be running, on shift 2.',
        );
      }
      trial.keep();
      const again = trial.expectReturn('resumed(a paused run on shift 4)', () =>
        resumed({ ...runThatIs('paused'), shift: 4 }),
      );
      demand((again as Run).shift === 5, 'Each resume adds 1 to the shift that the run was on.');
      const done = trial.expectReturn('completed(a running run, no open tasks)', () =>
        completed(runThatIs('running'), []),
      );
      demand(
        isDeepStrictEqual(done, runThatIs('completed')),
        "Only its status should change, to 'completed'.",
      );
      for (const status of ['paused', 'failed', 'completed'] as const) {
        const call = (): Run => completed(runThatIs(status), []);
        trial.expectRefusal(
          `completed(a ${status} run, no open tasks)`,
          call,
          'IMPOSSIBLE_TRANSITION',
        );
      }
      const mint: Task = { name: 'mint', criteria: 'at least 5', status: 'open', attempts: 1 };
      function expectRefusalWith(...open: Task[]): void {
        const story = `completed(a running run, ${open.map(({ name }) => name).join(' and ')} still open)`;
        trial.expectRefusal(story, () => completed(runThatIs('running'), open), 'TASKS_OPEN');
      }
      expectRefusalWith(mint);
      trial.keep();
      expectRefusalWith({ ...mint, name: 'fig' }, mint);
    },
  );
}

export function slidingWindow(
  lastSteps: (db: Connection, id: string, window: number) => Step[],
): void {
  runExercise('slidingWindow', 'Three rows, however long the run.', (trial) => {
    const file = mondaysRun({ steps: 200 });
    const ask = (id: string, window: number): { steps: Step[]; rows: number } =>
      withConnection(file, (db) => {
        const log = logStatements(db);
        return { steps: lastSteps(db, id, window), rows: log.rows };
      });
    const { steps, rows } = ask('monday', 3);
    demand(steps.length === 3, `Asked for 3 steps of 200, it returned ${steps.length}.`);
    trial.showLine(
      `It returned ${show(steps.map(({ result }) => result))}, and fetched ${rows} rows.`,
    );
    const expected = longHistory(200).slice(-3);
    demand(
      !isDeepStrictEqual([...steps].reverse(), expected),
      'Those are the right steps, but the oldest should come first.',
    );
    demand(
      !steps.some(({ result }) => String(result).startsWith('"')),
      'Each result is still JSON text. Keep the .map(toStep).',
    );
    demand(
      isDeepStrictEqual(steps, expected),
      'Those are not the last three. Sort with the newest first.',
    );
    demand(
      rows <= 3,
      'The old steps were all fetched, and then thrown away. Let LIMIT leave them out.',
    );
    demand(
      isDeepStrictEqual(ask('monday', 1).steps, expected.slice(-1)),
      'The window is not always 3. Pass it as a parameter.',
    );
    trial.keep();

    withConnection(file, (db) => {
      db.exec(ADD_TUESDAY);
      for (const number of [2, 1])
        addStep(db, 'tuesday', number, { ...FIGS_COUNTED.step, result: number });
    });
    const tuesdays = ask('tuesday', 3).steps.map(({ result }) => result);
    trial.showLine(`For Tuesday's run, which has steps 1 and 2, it returned ${show(tuesdays)}.`);
    demand(tuesdays.length === 2, "Some of those are another run's. Keep WHERE run_id = ?.");
    demand(
      isDeepStrictEqual(tuesdays, [1, 2]),
      'Rows may be stored in any order. Only number says which step came first.',
    );
  });
}
