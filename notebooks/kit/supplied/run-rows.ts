// For cells: the same helpers, under the same names, that learner/run-store.ts supplies.
import { Refusal as RunError } from '../../../agent/refusal.js';
import type { Attempt, Run, Step } from '../../../agent/runs/run-store.js';
import type { Connection } from '../scratch.js';

export type RunRow = Omit<Run, 'status' | 'state'> & { status: string; state: string };
export type StepRow = Omit<Step, 'result'> & { result: string };

export function runRow(db: Connection, id: string): RunRow {
  const sql = `SELECT run_id AS id, goal, status, shift, step_count AS stepCount, state
    FROM runs WHERE run_id = ?`;
  const row = db.prepare(sql).get(id) as RunRow | undefined;
  if (!row) throw new RunError('UNKNOWN_RUN', `there is no run ${id}`);
  return row;
}

/** In your file this goes through your toRun(). Here it takes the status on trust. */
export function existingRun(db: Connection, id: string): Run {
  const row = runRow(db, id);
  return { ...row, state: JSON.parse(row.state) } as Run;
}

export function writeRun(db: Connection, run: Run): void {
  const sql =
    'UPDATE runs SET goal = ?, status = ?, shift = ?, step_count = ?, state = ? WHERE run_id = ?';
  db.prepare(sql).run(
    run.goal,
    run.status,
    run.shift,
    run.stepCount,
    JSON.stringify(run.state),
    run.id,
  );
}

export function addStep(db: Connection, id: string, number: number, step: Step): void {
  const insert = db.prepare('INSERT INTO steps VALUES (?, ?, ?, ?, ?, ?)');
  insert.run(id, number, step.action, JSON.stringify(step.result), step.tokens, step.durationMs);
}

export function toStep(row: StepRow): Step {
  return { ...row, result: JSON.parse(row.result) };
}

export function countAttempt(db: Connection, id: string, { task, passed }: Attempt): void {
  const sql = 'UPDATE tasks SET attempts = attempts + 1, status = ? WHERE run_id = ? AND name = ?';
  db.prepare(sql).run(passed ? 'done' : 'open', id, task);
}
