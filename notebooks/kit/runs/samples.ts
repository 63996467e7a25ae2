// Files for chapter 2's experiments to start from.
import type { Progress, Step } from '../../../agent/runs/run-store.js';
import { newFile, withConnection } from '../scratch.js';

/** The tables of docs/contract-2.md. */
const TABLES = `
  CREATE TABLE runs (run_id TEXT PRIMARY KEY, goal TEXT NOT NULL, status TEXT NOT NULL,
    shift INTEGER NOT NULL, step_count INTEGER NOT NULL, state TEXT NOT NULL) STRICT;
  CREATE TABLE tasks (run_id TEXT NOT NULL REFERENCES runs, name TEXT NOT NULL, criteria TEXT NOT NULL,
    status TEXT NOT NULL, attempts INTEGER NOT NULL, PRIMARY KEY (run_id, name)) STRICT;
  CREATE TABLE steps (run_id TEXT NOT NULL REFERENCES runs, number INTEGER NOT NULL, action TEXT NOT NULL,
    result TEXT NOT NULL, tokens INTEGER NOT NULL, duration_ms INTEGER NOT NULL, PRIMARY KEY (run_id, number)) STRICT;`;

const walFile = (sql: string): string =>
  newFile(`PRAGMA journal_mode = WAL; BEGIN; ${sql}; COMMIT`);

/** A new file with the three tables, in which `sql` has been run. */
export const runsFile = (sql: string): string => walFile(TABLES + sql);

export function step(action: string, result: string): Step {
  return { action, result, tokens: 0, durationMs: 40 };
}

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
  const file = runsFile(`
    INSERT INTO runs VALUES ('monday', 'restock', 'running', 1, 0, '{"fig":2}');
    INSERT INTO tasks VALUES ('monday', 'fig', 'at least 6', 'open', 0)`);
  const history = steps === 1 ? [step('order 4 fig', '4 came')] : longHistory(steps);
  withConnection(file, (db) => {
    db.exec('BEGIN');
    db.prepare('UPDATE runs SET status = ?, step_count = ?').run(status, steps);
    const insert = db.prepare("INSERT INTO steps VALUES ('monday', ?, ?, json_quote(?), 0, 40)");
    for (const [index, { action, result }] of history.entries())
      insert.run(index + 1, action, result);
    db.exec('COMMIT');
  });
  return file;
}

/** The case that the lessons work through: Lucy's ice-cream cakes, and their layers. */
export function cakeShop(): string {
  return walFile(`
    CREATE TABLE cakes (cake_id TEXT PRIMARY KEY, message TEXT NOT NULL, pence INTEGER NOT NULL) STRICT;
    CREATE TABLE layers (cake_id TEXT NOT NULL REFERENCES cakes, height INTEGER NOT NULL,
      flavour TEXT NOT NULL, PRIMARY KEY (cake_id, height)) STRICT;
    INSERT INTO cakes VALUES ('ada', 'Happy birthday', 900);
    INSERT INTO layers VALUES ('ada', 1, 'fig'), ('ada', 2, 'mint'), ('ada', 3, 'mint choc')`);
}
