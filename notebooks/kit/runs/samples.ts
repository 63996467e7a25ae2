// Files for chapter 2's experiments to start from.
import type { Progress, Step } from '../../../agent/runs/run-store.js';
import { newFile, withConnection } from '../scratch.js';
import { addStep } from '../supplied/run-rows.js';

export const RUNS_TABLE = `CREATE TABLE runs (run_id TEXT PRIMARY KEY, goal TEXT NOT NULL,
  status TEXT NOT NULL, shift INTEGER NOT NULL, step_count INTEGER NOT NULL, state TEXT NOT NULL) STRICT;`;
const OTHER_TABLES = `
  CREATE TABLE tasks (run_id TEXT NOT NULL REFERENCES runs, name TEXT NOT NULL, criteria TEXT NOT NULL,
    status TEXT NOT NULL, attempts INTEGER NOT NULL, PRIMARY KEY (run_id, name)) STRICT;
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
  const file = newFile(RUNS_TABLE + OTHER_TABLES);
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
