// Files for chapter 2's experiments to start from, and a way to read their runs.
import type { Progress, Run, Step } from '../../../agent/runs/run-store.js';
import { newFile, withConnection } from '../scratch.js';
import type { Connection } from '../scratch.js';
import { addStep, RunError, RUNS_TABLE, TASKS_TABLE } from '../supplied/run-parts.js';
import type { RunRow } from '../supplied/run-parts.js';

const STEPS_TABLE = `
  CREATE TABLE steps (run_id TEXT NOT NULL REFERENCES runs, number INTEGER NOT NULL, action TEXT NOT NULL,
    result TEXT NOT NULL, tokens INTEGER NOT NULL, duration_ms INTEGER NOT NULL, PRIMARY KEY (run_id, number)) STRICT;`;

const step = (action: string, result: string, tokens = 0): Step => ({
  action,
  result,
  tokens,
  durationMs: 40,
});

/** The second step of Monday's run: it counts the figs, and finds enough. */
export const FIGS_COUNTED: Progress = {
  step: step('count fig', '6 tubs'),
  state: { fig: 6 },
  attempt: { task: 'fig', passed: true },
};

/** A dull history, with one thing in it worth remembering, at step 7. */
export function longHistory(length: number): Step[] {
  return Array.from({ length }, (_, index) =>
    index === 6
      ? step('order 5 mint', 'FAILED: the van holds only 4')
      : step('count fig', `${index + 1} tubs`),
  );
}

/** A new file in which the run "monday" has taken one step, or a longer history of them. */
export function mondaysRun({ status = 'running', steps = 1 } = {}): string {
  const file = newFile(RUNS_TABLE + TASKS_TABLE + STEPS_TABLE);
  withConnection(file, (db) => {
    db.exec('BEGIN');
    db.prepare(`INSERT INTO runs VALUES ('monday', 'restock', ?, 1, ?, '{"fig":2}')`).run(
      status,
      steps,
    );
    db.exec("INSERT INTO tasks VALUES ('monday', 'fig', 'at least 6', 'open', 0)");
    const history = steps === 1 ? [step('order 4 fig', '4 came')] : longHistory(steps);
    for (const [index, each] of history.entries()) addStep(db, 'monday', index + 1, each);
    db.exec('COMMIT');
  });
  return file;
}

export function runRow(db: Connection, id: string): RunRow {
  const sql = `SELECT run_id AS id, goal, status, shift, step_count AS stepCount, state
    FROM runs WHERE run_id = ?`;
  const row = db.prepare(sql).get(id) as RunRow | undefined;
  if (!row) throw new RunError('UNKNOWN_RUN', `there is no run ${id}`);
  return row;
}

/** The starter's existingRun() needs the learner's toRun(). This one doesn't check the status. */
export function existingRun(db: Connection, id: string): Run {
  const row = runRow(db, id);
  return { ...row, state: JSON.parse(row.state) } as Run;
}
