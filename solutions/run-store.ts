import type Database from 'better-sqlite3';

export type Connection = Database.Database;
export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

/** What this chapter needs of a StateStore. */
export interface Store {
  migrate(owner: string, migrations: readonly { from: number; sql: string }[]): void;
  immediate<T>(work: (db: Connection) => T): T;
  read<T>(work: (db: Connection) => T): T;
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
export type Progress = { step: Step; state: Json; attempt?: { task: string; passed: boolean } };
export type Context = { run: Run; steps: Step[]; openTasks: Task[] };

/** A refusal. docs/contract-2.md lists the codes. */
export class RunError extends Error {
  readonly code: string;
  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

// In a row, JSON is still text and a status could be anything.
export type RunRow = Omit<Run, 'status' | 'state'> & { status: string; state: string };
export type StepRow = Omit<Step, 'result'> & { result: string };

export const toRunRow = (run: Run): RunRow => ({ ...run, state: JSON.stringify(run.state) });
export const toStepRow = (step: Step): StepRow => ({
  ...step,
  result: JSON.stringify(step.result),
});
export const toStep = (row: StepRow): Step => ({ ...row, result: JSON.parse(row.result) });
export function toRun(row: RunRow, status: AgentStatus): Run {
  return { ...row, status, state: JSON.parse(row.state) };
}

// A primary key is also an index, so SQLite finds a run's last steps without reading the others.
const TABLES = `
  CREATE TABLE runs (
    run_id TEXT PRIMARY KEY, goal TEXT NOT NULL, status TEXT NOT NULL,
    shift INTEGER NOT NULL, step_count INTEGER NOT NULL, state TEXT NOT NULL
  ) STRICT;
  CREATE TABLE tasks (
    run_id TEXT NOT NULL REFERENCES runs, name TEXT NOT NULL,
    criteria TEXT NOT NULL, status TEXT NOT NULL, attempts INTEGER NOT NULL,
    PRIMARY KEY (run_id, name)
  ) STRICT;
  CREATE TABLE steps (
    run_id TEXT NOT NULL REFERENCES runs, number INTEGER NOT NULL, action TEXT NOT NULL,
    result TEXT NOT NULL, tokens INTEGER NOT NULL, duration_ms INTEGER NOT NULL,
    PRIMARY KEY (run_id, number)
  ) STRICT;`;

/** Each call is one transaction: read() if it only looks, and immediate() if it may write. */
export class RunStore {
  private readonly store: Store;

  constructor(store: Store) {
    this.store = store;
    store.migrate('runs', [{ from: 0, sql: TABLES }]);
  }

  save(run: Run, tasks: readonly Task[] = []): void {
    // A run that was saved without its tasks would have nothing open, and could complete at once.
    this.store.immediate((db) => {
      writeRun(db, run); // First, because each task's foreign key refers to it.
      const addTask = db.prepare(`INSERT INTO tasks (run_id, name, criteria, status, attempts)
        VALUES (:id, :name, :criteria, :status, :attempts)`);
      for (const task of tasks) addTask.run({ ...task, id: run.id });
    });
  }

  get(id: string): Run | undefined {
    return this.store.read((db) => findRun(db, id));
  }

  ids(): string[] {
    return this.store.read((db) => {
      const listIds = db.prepare('SELECT run_id FROM runs ORDER BY run_id');
      return listIds.pluck().all() as string[];
    });
  }

  update(id: string, change: (run: Run) => Run): Run {
    // The write lock is taken before the read. get() and then save() would lose a rival's update.
    return this.store.immediate((db) => {
      const changed = change(existingRun(db, id));
      writeRun(db, changed);
      return changed;
    });
  }

  saveStep(id: string, shift: number, { step, state, attempt }: Progress): Run {
    return this.store.immediate((db) => {
      const run = existingRun(db, id);
      // The shift is a fencing token. It is compared under the lock, so no resume can slip in.
      if (run.shift !== shift) throw new RunError('STALE_SHIFT', `shift ${shift} is over`);

      // The status stays as the file has it, so a pause that came in mid-step still stands.
      const advanced = { ...run, stepCount: run.stepCount + 1, state };
      writeRun(db, advanced);
      const addStep = db.prepare(`INSERT INTO steps
        (run_id, number, action, result, tokens, duration_ms)
        VALUES (:id, :number, :action, :result, :tokens, :durationMs)`);
      addStep.run({ ...toStepRow(step), id, number: advanced.stepCount });
      if (attempt) {
        const countAttempt = db.prepare(`UPDATE tasks SET attempts = attempts + 1, status = ?
          WHERE run_id = ? AND name = ?`);
        countAttempt.run(attempt.passed ? 'done' : 'open', id, attempt.task);
      }
      return advanced;
    });
  }

  pause(id: string): Run {
    return this.update(id, (run) => {
      expectStatus(run, 'running');
      return { ...run, status: 'paused' };
    });
  }

  resume(id: string): Run {
    // The status is tested inside update(), so the second of two resumes finds the run running.
    return this.update(id, (run) => {
      expectStatus(run, 'paused', 'failed');
      return { ...run, status: 'running', shift: run.shift + 1 };
    });
  }

  complete(id: string): Run {
    // The tasks are read under the lock too. Otherwise one could reopen just before the write.
    return this.store.immediate((db) => {
      const run = existingRun(db, id);
      expectStatus(run, 'running');
      const open = openTasks(db, id).map((task) => task.name);
      if (open.length > 0) throw new RunError('TASKS_OPEN', `still open: ${open.join(', ')}`);
      const completed: Run = { ...run, status: 'completed' };
      writeRun(db, completed);
      return completed;
    });
  }

  context(id: string, window: number): Context {
    // One transaction for all three queries, so that they describe the same moment.
    return this.store.read((db) => {
      const run = existingRun(db, id);
      // LIMIT keeps the rows that come first, so ask for the newest first and turn them round.
      const lastSteps = db.prepare(`SELECT action, result, tokens, duration_ms AS durationMs
        FROM steps WHERE run_id = ? ORDER BY number DESC LIMIT ?`);
      const steps = (lastSteps.all(id, window) as StepRow[]).map(toStep).reverse();
      return { run, steps, openTasks: openTasks(db, id) };
    });
  }
}

// Transactions don't nest, so the queries that methods share take the caller's connection.

function findRun(db: Connection, id: string): Run | undefined {
  const findRow = db.prepare(`SELECT run_id AS id, goal, status, shift,
    step_count AS stepCount, state FROM runs WHERE run_id = ?`);
  const row = findRow.get(id) as RunRow | undefined;
  if (!row) return undefined;
  // A cast would check nothing, and any program may have written this row.
  const status = AGENT_STATUSES.find((known) => known === row.status);
  if (!status) throw new RunError('UNKNOWN_STATUS', `run ${id} says "${row.status}"`);
  return toRun(row, status);
}

function existingRun(db: Connection, id: string): Run {
  const run = findRun(db, id);
  if (!run) throw new RunError('UNKNOWN_RUN', `there is no run ${id}`);
  return run;
}

function writeRun(db: Connection, run: Run): void {
  // Not REPLACE, which deletes the old row first. Any ON DELETE CASCADE would follow that delete.
  const upsert = db.prepare(`INSERT INTO runs (run_id, goal, status, shift, step_count, state)
    VALUES (:id, :goal, :status, :shift, :stepCount, :state)
    ON CONFLICT (run_id) DO UPDATE SET goal = :goal, status = :status, shift = :shift,
      step_count = :stepCount, state = :state`);
  upsert.run(toRunRow(run));
}

function openTasks(db: Connection, id: string): Task[] {
  const listOpen = db.prepare(`SELECT name, criteria, status, attempts FROM tasks
    WHERE run_id = ? AND status = 'open' ORDER BY name`);
  return listOpen.all(id) as Task[];
}

function expectStatus(run: Run, ...allowed: AgentStatus[]): void {
  if (allowed.includes(run.status)) return;
  const message = `run ${run.id} is ${run.status}, and not ${allowed.join(' or ')}`;
  throw new RunError('IMPOSSIBLE_TRANSITION', message);
}
