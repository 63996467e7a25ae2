// Style: the constructor keeps the connection from its first immediate() and prepares every statement
// once. Writes go through immediate(). Reads take no write lock: context() reads one snapshot, and
// leaves a cursor over the steps as soon as the window is full.
const TABLES = [
  `CREATE TABLE IF NOT EXISTS runs (
    run_id TEXT PRIMARY KEY, goal TEXT NOT NULL, status TEXT NOT NULL,
    shift INTEGER NOT NULL, step_count INTEGER NOT NULL, state TEXT NOT NULL) STRICT`,
  `CREATE TABLE IF NOT EXISTS tasks (
    run_id TEXT NOT NULL REFERENCES runs DEFERRABLE INITIALLY DEFERRED, name TEXT NOT NULL,
    criteria TEXT NOT NULL, status TEXT NOT NULL, attempts INTEGER NOT NULL,
    PRIMARY KEY (run_id, name)) STRICT`,
  `CREATE TABLE IF NOT EXISTS steps (
    run_id TEXT NOT NULL REFERENCES runs DEFERRABLE INITIALLY DEFERRED, number INTEGER NOT NULL,
    action TEXT NOT NULL, result TEXT NOT NULL, tokens INTEGER NOT NULL,
    duration_ms INTEGER NOT NULL, PRIMARY KEY (run_id, number DESC)) STRICT`,
];

/** For each status, where each verb leads. A verb that isn't listed is impossible. */
const MACHINE = new Map([
  ['running', { pause: 'paused', complete: 'completed' }],
  ['paused', { resume: 'running' }],
  ['failed', { resume: 'running' }],
  ['completed', {}],
]);

class Refusal extends Error {
  constructor(
    readonly code: string,
    readonly runId: string,
  ) {
    super(`run ${JSON.stringify(runId)} refused with ${code}`);
  }
}

function prepareAll(db) {
  return {
    ids: db.prepare('SELECT run_id FROM runs').pluck(),
    run: db
      .prepare('SELECT goal, status, shift, step_count, state FROM runs WHERE run_id = ?')
      .raw(),
    putRun: db.prepare(`
      INSERT INTO runs (run_id, goal, status, shift, step_count, state) VALUES (?, ?, ?, ?, ?, ?)
      ON CONFLICT (run_id) DO UPDATE SET goal = excluded.goal, status = excluded.status,
        shift = excluded.shift, step_count = excluded.step_count, state = excluded.state`),
    move: db.prepare('UPDATE runs SET status = ?, shift = ? WHERE run_id = ?'),
    putTask: db.prepare(`
      INSERT OR REPLACE INTO tasks (run_id, name, criteria, status, attempts)
      VALUES (?, ?, ?, ?, ?)`),
    attempt: db.prepare(
      'UPDATE tasks SET status = ?, attempts = attempts + 1 WHERE run_id = ? AND name = ?',
    ),
    openTasks: db.prepare(
      `SELECT name, criteria, status, attempts FROM tasks WHERE run_id = ? AND status <> 'done'`,
    ),
    addStep: db.prepare(`
      INSERT INTO steps (run_id, number, action, result, tokens, duration_ms)
      VALUES (?, ?, ?, ?, ?, ?)`),
    newestFirst: db
      .prepare(
        'SELECT action, result, tokens, duration_ms FROM steps WHERE run_id = ? ORDER BY number DESC',
      )
      .raw(),
  };
}

export class RunStore {
  readonly #store;
  readonly #sql;
  readonly #snapshot;

  constructor(store) {
    store.migrate('runs', [{ from: 0, sql: TABLES.join(';\n') }]);
    const db = store.immediate((connection) => connection);
    this.#store = store;
    this.#sql = prepareAll(db);
    this.#snapshot = db.transaction((read) => read()).deferred;
  }

  ids() {
    return this.#sql.ids.all();
  }

  get(id) {
    const row = this.#sql.run.get(id);
    if (!row) return undefined;
    const [goal, status, shift, stepCount, state] = row;
    if (!MACHINE.has(status)) throw new Refusal('UNKNOWN_STATUS', id);
    return { id, goal, status, shift, stepCount, state: JSON.parse(state) };
  }

  save(run, tasks = []) {
    this.#store.immediate(() => {
      this.#put(run);
      for (const { name, criteria, status, attempts } of tasks) {
        this.#sql.putTask.run(run.id, name, criteria, status, attempts);
      }
    });
  }

  update(id, change) {
    return this.#store.immediate(() => this.#put(change(this.#require(id))));
  }

  saveStep(id, shift, { step, state, attempt }) {
    return this.update(id, (run) => {
      if (shift !== run.shift) throw new Refusal('STALE_SHIFT', id);
      const stepCount = run.stepCount + 1;
      const { action, result, tokens, durationMs } = step;
      this.#sql.addStep.run(id, stepCount, action, JSON.stringify(result), tokens, durationMs);
      if (attempt) this.#sql.attempt.run(attempt.passed ? 'done' : 'open', id, attempt.task);
      return { ...run, stepCount, state };
    });
  }

  pause(id) {
    return this.#move(id, 'pause');
  }

  resume(id) {
    return this.#move(id, 'resume');
  }

  complete(id) {
    return this.#move(id, 'complete');
  }

  context(id, window) {
    return this.#snapshot(() => ({
      run: this.#require(id),
      steps: this.#lastSteps(id, window),
      openTasks: this.#sql.openTasks.all(id),
    }));
  }

  #require(id) {
    const run = this.get(id);
    if (!run) throw new Refusal('UNKNOWN_RUN', id);
    return run;
  }

  #put({ id, goal, status, shift, stepCount, state }) {
    const text = JSON.stringify(state);
    this.#sql.putRun.run(id, goal, status, shift, stepCount, text);
    return { id, goal, status, shift, stepCount, state: JSON.parse(text) };
  }

  #move(id, verb) {
    return this.#store.immediate(() => {
      const run = this.#require(id);
      const status = MACHINE.get(run.status)[verb];
      if (!status) throw new Refusal('IMPOSSIBLE_TRANSITION', id);
      if (verb === 'complete' && this.#sql.openTasks.get(id)) throw new Refusal('TASKS_OPEN', id);
      const shift = verb === 'resume' ? run.shift + 1 : run.shift;
      this.#sql.move.run(status, shift, id);
      return { ...run, status, shift };
    });
  }

  #lastSteps(id, window) {
    const steps = [];
    if (window === 0) return steps;
    for (const [action, result, tokens, durationMs] of this.#sql.newestFirst.iterate(id)) {
      steps.unshift({ action, result: JSON.parse(result), tokens, durationMs });
      if (steps.length === window) break;
    }
    return steps;
  }
}
