// A right store that takes the write lock for every call. The wrong stores and the mutants are edits of it.
import type Database from 'better-sqlite3';

export type Connection = Database.Database;
export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

/** What this chapter needs of chapter 1's StateStore. */
export interface Store {
  migrate(owner: string, migrations: readonly { from: number; sql: string }[]): void;
  immediate<T>(work: (db: Connection) => T): T;
}

export const AGENT_STATUSES = ['running', 'paused', 'completed', 'failed'] as const;
export type AgentStatus = (typeof AGENT_STATUSES)[number];

export interface Run {
  id: string;
  goal: string;
  status: AgentStatus;
  /** Goes up at each resume. Only the driver of the latest shift may save a step. */
  shift: number;
  stepCount: number;
  state: Json;
}

export type Step = { action: string; result: Json; tokens: number; durationMs: number };
export type Task = { name: string; criteria: string; status: 'open' | 'done'; attempts: number };
export type Attempt = { task: string; passed: boolean };
export type Progress = { step: Step; state: Json; attempt?: Attempt };
export type Context = { run: Run; steps: Step[]; openTasks: Task[] };

// The same, as they come out of the file: JSON is still text, and a status could be anything.
type RunRow = Omit<Run, 'status' | 'state'> & { status: string; state: string };
type StepRow = Omit<Step, 'result'> & { result: string };

/** A refusal. docs/contract-2.md lists the codes. */
export class RunError extends Error {
  readonly code: string;
  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

const RUNS_TABLE = `CREATE TABLE runs (
  run_id TEXT PRIMARY KEY, goal TEXT NOT NULL, status TEXT NOT NULL,
  shift INTEGER NOT NULL, step_count INTEGER NOT NULL, state TEXT NOT NULL
) STRICT;`;

const TASKS_TABLE = `CREATE TABLE tasks (
  run_id TEXT NOT NULL REFERENCES runs, name TEXT NOT NULL,
  criteria TEXT NOT NULL, status TEXT NOT NULL, attempts INTEGER NOT NULL,
  PRIMARY KEY (run_id, name)
) STRICT;`;

const STEPS_TABLE = `CREATE TABLE steps (
  run_id TEXT NOT NULL REFERENCES runs, number INTEGER NOT NULL,
  action TEXT NOT NULL, result TEXT NOT NULL, tokens INTEGER NOT NULL, duration_ms INTEGER NOT NULL,
  PRIMARY KEY (run_id, number)
) STRICT;`;

function toRun(row: RunRow): Run {
  const status = AGENT_STATUSES.find((known) => known === row.status);
  if (!status) throw new RunError('UNKNOWN_STATUS', `run ${row.id} says "${row.status}"`);
  return { ...row, status, state: JSON.parse(row.state) };
}

function changeRun(db: Connection, id: string, change: (run: Run) => Run): Run {
  const changed = change(existingRun(db, id));
  writeRun(db, changed);
  return changed;
}

function addProgress(db: Connection, id: string, shift: number, progress: Progress): Run {
  return changeRun(db, id, (run) => {
    if (run.shift !== shift) throw new RunError('STALE_SHIFT', `shift ${shift} is over`);
    const stepCount = run.stepCount + 1;
    addStep(db, id, stepCount, progress.step);
    if (progress.attempt) countAttempt(db, id, progress.attempt);
    // The status stays as the file has it, so a pause that came in mid-step still stands.
    return { ...run, stepCount, state: progress.state };
  });
}

function resumed(run: Run): Run {
  expectStatus(run, 'paused', 'failed');
  return { ...run, status: 'running', shift: run.shift + 1 };
}

function completed(run: Run, open: Task[]): Run {
  expectStatus(run, 'running');
  if (open.length > 0) {
    throw new RunError('TASKS_OPEN', `still open: ${open.map((task) => task.name).join(', ')}`);
  }
  return { ...run, status: 'completed' };
}

function lastSteps(db: Connection, id: string, window: number): Step[] {
  const findSteps = db.prepare(`SELECT action, result, tokens, duration_ms AS durationMs
    FROM steps WHERE run_id = ? ORDER BY number DESC LIMIT ?`);
  return (findSteps.all(id, window) as StepRow[]).map(toStep).toReversed();
}

export class RunStore {
  private readonly store: Store;

  constructor(store: Store) {
    this.store = store;
    store.migrate('runs', [{ from: 0, sql: RUNS_TABLE + TASKS_TABLE + STEPS_TABLE }]);
  }

  ids(): string[] {
    return this.store.immediate(
      (db) => db.prepare('SELECT run_id FROM runs ORDER BY run_id').pluck().all() as string[],
    );
  }

  get(id: string): Run | undefined {
    return this.store.immediate((db) => readRun(db, id));
  }

  save(run: Run, tasks: readonly Task[] = []): void {
    this.store.immediate((db) => {
      writeRun(db, run);
      for (const task of tasks) addTask(db, run.id, task);
    });
  }

  update(id: string, change: (run: Run) => Run): Run {
    return this.store.immediate((db) => changeRun(db, id, change));
  }

  saveStep(id: string, shift: number, progress: Progress): Run {
    return this.store.immediate((db) => addProgress(db, id, shift, progress));
  }

  pause(id: string): Run {
    return this.update(id, paused);
  }

  resume(id: string): Run {
    return this.update(id, resumed);
  }

  complete(id: string): Run {
    return this.store.immediate((db) =>
      changeRun(db, id, (run) => completed(run, openTasks(db, id))),
    );
  }

  context(id: string, window: number): Context {
    return this.store.immediate((db) => ({
      run: existingRun(db, id),
      steps: lastSteps(db, id, window),
      openTasks: openTasks(db, id),
    }));
  }
}

function expectStatus(run: Run, ...allowed: AgentStatus[]): void {
  if (allowed.includes(run.status)) return;
  const message = `run ${run.id} is ${run.status}, and not ${allowed.join(' or ')}`;
  throw new RunError('IMPOSSIBLE_TRANSITION', message);
}

function paused(run: Run): Run {
  expectStatus(run, 'running');
  return { ...run, status: 'paused' };
}

function readRun(db: Connection, id: string): Run | undefined {
  const findRun = db.prepare(`SELECT run_id AS id, goal, status, shift,
    step_count AS stepCount, state FROM runs WHERE run_id = ?`);
  const row = findRun.get(id) as RunRow | undefined;
  return row && toRun(row);
}

function existingRun(db: Connection, id: string): Run {
  const run = readRun(db, id);
  if (!run) throw new RunError('UNKNOWN_RUN', `there is no run ${id}`);
  return run;
}

function writeRun(db: Connection, run: Run): void {
  const upsert = db.prepare(`INSERT INTO runs (run_id, goal, status, shift, step_count, state)
    VALUES (?, ?, ?, ?, ?, ?)
    ON CONFLICT (run_id) DO UPDATE SET goal = excluded.goal, status = excluded.status,
      shift = excluded.shift, step_count = excluded.step_count, state = excluded.state`);
  upsert.run(run.id, run.goal, run.status, run.shift, run.stepCount, JSON.stringify(run.state));
}

function addStep(db: Connection, id: string, number: number, step: Step): void {
  const insert = db.prepare(`INSERT INTO steps (run_id, number, action, result, tokens, duration_ms)
    VALUES (?, ?, ?, ?, ?, ?)`);
  insert.run(id, number, step.action, JSON.stringify(step.result), step.tokens, step.durationMs);
}

function toStep(row: StepRow): Step {
  return { ...row, result: JSON.parse(row.result) };
}

function addTask(db: Connection, id: string, task: Task): void {
  const insert = db.prepare(`INSERT INTO tasks (run_id, name, criteria, status, attempts)
    VALUES (?, ?, ?, ?, ?)`);
  insert.run(id, task.name, task.criteria, task.status, task.attempts);
}

function countAttempt(db: Connection, id: string, { task, passed }: Attempt): void {
  const update = db.prepare(`UPDATE tasks SET attempts = attempts + 1, status = ?
    WHERE run_id = ? AND name = ?`);
  update.run(passed ? 'done' : 'open', id, task);
}

function openTasks(db: Connection, id: string): Task[] {
  const findTasks = db.prepare(`SELECT name, criteria, status, attempts FROM tasks
    WHERE run_id = ? AND status != 'done' ORDER BY name`);
  return findTasks.all(id) as Task[];
}
