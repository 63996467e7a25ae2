import type Database from 'better-sqlite3';

export type Connection = Database.Database;
export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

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
export type Attempt = { task: string; passed: boolean };

// The same, as they come out of the file: JSON is still text, and a status could be anything.
export type RunRow = Omit<Run, 'status' | 'state'> & { status: string; state: string };
export type StepRow = Omit<Step, 'result'> & { result: string };

/** A refusal. docs/contract-2.md lists the codes. */
export class RunError extends Error {
  readonly code: string;
  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

export const RUNS_TABLE = `CREATE TABLE runs (
  run_id TEXT PRIMARY KEY, goal TEXT NOT NULL, status TEXT NOT NULL,
  shift INTEGER NOT NULL, step_count INTEGER NOT NULL, state TEXT NOT NULL
) STRICT;`;

export const TASKS_TABLE = `CREATE TABLE tasks (
  run_id TEXT NOT NULL REFERENCES runs, name TEXT NOT NULL,
  criteria TEXT NOT NULL, status TEXT NOT NULL, attempts INTEGER NOT NULL,
  PRIMARY KEY (run_id, name)
) STRICT;`;

export function expectStatus(run: Run, ...allowed: AgentStatus[]): void {
  if (allowed.includes(run.status)) return;
  const message = `run ${run.id} is ${run.status}, and not ${allowed.join(' or ')}`;
  throw new RunError('IMPOSSIBLE_TRANSITION', message);
}

export function writeRun(db: Connection, run: Run): void {
  const upsert = db.prepare(`INSERT INTO runs (run_id, goal, status, shift, step_count, state)
    VALUES (?, ?, ?, ?, ?, ?)
    ON CONFLICT (run_id) DO UPDATE SET goal = excluded.goal, status = excluded.status,
      shift = excluded.shift, step_count = excluded.step_count, state = excluded.state`);
  upsert.run(run.id, run.goal, run.status, run.shift, run.stepCount, JSON.stringify(run.state));
}

export function addStep(db: Connection, id: string, number: number, step: Step): void {
  const insert = db.prepare(`INSERT INTO steps (run_id, number, action, result, tokens, duration_ms)
    VALUES (?, ?, ?, ?, ?, ?)`);
  insert.run(id, number, step.action, JSON.stringify(step.result), step.tokens, step.durationMs);
}

export function toStep(row: StepRow): Step {
  return { ...row, result: JSON.parse(row.result) };
}

export function countAttempt(db: Connection, id: string, { task, passed }: Attempt): void {
  const update = db.prepare(`UPDATE tasks SET attempts = attempts + 1, status = ?
    WHERE run_id = ? AND name = ?`);
  update.run(passed ? 'done' : 'open', id, task);
}
