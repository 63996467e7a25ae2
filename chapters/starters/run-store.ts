// Your RunStore. Replace each "Not built yet", and run `npm run check -- --chapter 2` to see what
// comes next. Add any functions that you like. The rules, such as R1, are in docs/contract-2.md.
// That page also shows the tables' keys, so choose your own before you open it.
import type Database from 'better-sqlite3';

export type Connection = Database.Database;
export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

/** What this chapter needs of a StateStore. Unit C adds read() to yours. */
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

// Every column is here, and no key. Which rows must each table refuse (R2)?
export const TABLES = `
  CREATE TABLE runs (
    run_id TEXT NOT NULL, goal TEXT NOT NULL, status TEXT NOT NULL,
    shift INTEGER NOT NULL, step_count INTEGER NOT NULL, state TEXT NOT NULL
  ) STRICT;
  CREATE TABLE tasks (
    run_id TEXT NOT NULL, name TEXT NOT NULL,
    criteria TEXT NOT NULL, status TEXT NOT NULL, attempts INTEGER NOT NULL
  ) STRICT;
  CREATE TABLE steps (
    run_id TEXT NOT NULL, number INTEGER NOT NULL, action TEXT NOT NULL,
    result TEXT NOT NULL, tokens INTEGER NOT NULL, duration_ms INTEGER NOT NULL
  ) STRICT;`;

export class RunStore {
  private readonly store: Store;

  /** Afterwards the file has the tables of owner `runs`, at schema version 1 (R1, R2). */
  constructor(store: Store) {
    this.store = store;
    throw new Error('Not built yet: the constructor (checker step 1)');
  }

  /** Creates or overwrites the run, and adds the tasks: all of that, or none (R3). */
  save(run: Run, tasks: readonly Task[] = []): void {
    throw new Error('Not built yet: save (checker step 2)');
  }

  /** The run as the file holds it now. An unknown status is refused (R4, R5). */
  get(id: string): Run | undefined {
    throw new Error('Not built yet: get (checker step 2)');
  }

  /** Every run's id (R4). */
  ids(): string[] {
    throw new Error('Not built yet: ids (checker step 2)');
  }

  /** Stores what `change` makes of the run, and undoes nobody else's write (R6, R7). */
  update(id: string, change: (run: Run) => Run): Run {
    throw new Error('Not built yet: update (checker step 3)');
  }

  /** The step, its attempt and its run always agree. Another shift is refused (P1 to P4). */
  saveStep(id: string, shift: number, progress: Progress): Run {
    throw new Error('Not built yet: saveStep (checker step 4)');
  }

  /** From running to paused (L1). */
  pause(id: string): Run {
    throw new Error('Not built yet: pause (checker step 5)');
  }

  /** From paused or failed to running, on a new shift (L2). */
  resume(id: string): Run {
    throw new Error('Not built yet: resume (checker step 5)');
  }

  /** From running to completed, and never while a task is open (L3). */
  complete(id: string): Run {
    throw new Error('Not built yet: complete (checker step 5)');
  }

  /** The run, its last `window` steps and its open tasks, as of one moment (C1, C2). */
  context(id: string, window: number): Context {
    throw new Error('Not built yet: context (checker step 6)');
  }
}
