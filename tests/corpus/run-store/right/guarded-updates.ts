// Style: each change is an UPDATE whose WHERE clause holds the rule and whose RETURNING gives the
// answer. The run is read only to explain why no row matched, and in update(), which has to.
const KNOWN = `status IN ('running', 'paused', 'completed', 'failed')`;
const FIELDS = 'run_id AS id, goal, status, shift, step_count AS stepCount, state';

const SCHEMA = `
  CREATE TABLE runs (
    run_id TEXT PRIMARY KEY, goal TEXT NOT NULL, status TEXT NOT NULL,
    shift INTEGER NOT NULL, step_count INTEGER NOT NULL, state TEXT NOT NULL
  ) STRICT, WITHOUT ROWID;
  CREATE TABLE tasks (
    run_id TEXT NOT NULL, name TEXT NOT NULL, criteria TEXT NOT NULL,
    status TEXT NOT NULL, attempts INTEGER NOT NULL,
    PRIMARY KEY (run_id, name),
    FOREIGN KEY (run_id) REFERENCES runs (run_id) ON DELETE RESTRICT
  ) STRICT, WITHOUT ROWID;
  CREATE TABLE steps (
    run_id TEXT NOT NULL, number INTEGER NOT NULL, action TEXT NOT NULL, result TEXT NOT NULL,
    tokens INTEGER NOT NULL, duration_ms INTEGER NOT NULL,
    PRIMARY KEY (run_id, number),
    FOREIGN KEY (run_id) REFERENCES runs (run_id) ON DELETE RESTRICT
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX open_tasks ON tasks (run_id) WHERE status = 'open';`;

const refusal = (code, id) => Object.assign(new Error(`${code}: ${id}`), { code });
const decode = (row) => ({ ...row, state: JSON.parse(row.state) });
const encode = (run) => ({ ...run, state: JSON.stringify(run.state) });

function find(db, id) {
  const row = db.prepare(`SELECT ${FIELDS}, ${KNOWN} AS known FROM runs WHERE run_id = ?`).get(id);
  if (!row) return undefined;
  const { known, ...run } = row;
  if (!known) throw refusal('UNKNOWN_STATUS', id);
  return decode(run);
}

function mustFind(db, id) {
  const run = find(db, id);
  if (!run) throw refusal('UNKNOWN_RUN', id);
  return run;
}

/** Updates the run if `guard` holds. If not, `blame` looks at the run and names the refusal. */
function guarded(db, { set, guard, values, blame = (_run) => 'IMPOSSIBLE_TRANSITION' }) {
  const row = db
    .prepare(`UPDATE runs SET ${set} WHERE run_id = @id AND ${guard} RETURNING ${FIELDS}`)
    .get(values);
  if (row) return decode(row);
  throw refusal(blame(mustFind(db, values.id)), values.id);
}

export class RunStore {
  #store;

  constructor(store) {
    store.migrate('runs', [{ from: 0, sql: SCHEMA }]);
    this.#store = store;
  }

  ids() {
    return this.#store.immediate((db) =>
      db.prepare('SELECT run_id FROM runs ORDER BY run_id DESC').pluck().all(),
    );
  }

  get(id) {
    return this.#store.immediate((db) => find(db, id));
  }

  save(run, tasks = []) {
    this.#store.immediate((db) => {
      db.prepare(
        `INSERT INTO runs (run_id, goal, status, shift, step_count, state)
         VALUES (@id, @goal, @status, @shift, @stepCount, @state)
         ON CONFLICT DO UPDATE SET (goal, status, shift, step_count, state) =
           (@goal, @status, @shift, @stepCount, @state)`,
      ).run(encode(run));
      const addTask = db.prepare(
        `INSERT INTO tasks (run_id, name, criteria, status, attempts)
         VALUES (?, @name, @criteria, @status, @attempts)`,
      );
      for (const task of tasks) addTask.run(run.id, { ...task });
    });
  }

  update(id, change) {
    return this.#store.immediate((db) =>
      guarded(db, {
        set: 'goal = @goal, status = @status, shift = @shift, step_count = @stepCount, state = @state',
        guard: KNOWN,
        values: encode(change(mustFind(db, id))),
      }),
    );
  }

  saveStep(id, shift, { step, state, attempt }) {
    return this.#store.immediate((db) => {
      const run = guarded(db, {
        set: 'step_count = step_count + 1, state = @state',
        guard: `shift = @shift AND ${KNOWN}`,
        values: { id, shift, state: JSON.stringify(state) },
        blame: () => 'STALE_SHIFT',
      });
      db.prepare(
        `INSERT INTO steps (run_id, number, action, result, tokens, duration_ms)
         SELECT run_id, step_count, @action, @result, @tokens, @durationMs
         FROM runs WHERE run_id = @id`,
      ).run({ ...step, id, result: JSON.stringify(step.result) });
      if (attempt) {
        db.prepare(
          `UPDATE tasks SET attempts = attempts + 1, status = iif(?, 'done', 'open')
           WHERE (run_id, name) = (?, ?)`,
        ).run(Number(attempt.passed), id, attempt.task);
      }
      return run;
    });
  }

  pause(id) {
    return this.#store.immediate((db) =>
      guarded(db, { set: `status = 'paused'`, guard: `status = 'running'`, values: { id } }),
    );
  }

  resume(id) {
    return this.#store.immediate((db) =>
      guarded(db, {
        set: `status = 'running', shift = shift + 1`,
        guard: `status IN ('paused', 'failed')`,
        values: { id },
      }),
    );
  }

  complete(id) {
    return this.#store.immediate((db) =>
      guarded(db, {
        set: `status = 'completed'`,
        guard: `status = 'running' AND NOT EXISTS (
          SELECT 1 FROM tasks WHERE tasks.run_id = runs.run_id AND tasks.status = 'open')`,
        values: { id },
        blame: (run) => (run.status === 'running' ? 'TASKS_OPEN' : 'IMPOSSIBLE_TRANSITION'),
      }),
    );
  }

  context(id, window) {
    return this.#store.immediate((db) => {
      const run = mustFind(db, id);
      const steps = db
        .prepare(
          `SELECT action, result, tokens, duration_ms AS durationMs FROM steps
           WHERE run_id = ? AND number > ? ORDER BY number`,
        )
        .all(id, run.stepCount - window);
      for (const step of steps) step.result = JSON.parse(step.result);
      const openTasks = db
        .prepare(
          `SELECT name, criteria, status, attempts FROM tasks
           WHERE run_id = ? AND status = 'open' ORDER BY attempts DESC, name DESC`,
        )
        .all(id);
      return { run, steps, openTasks };
    });
  }
}
