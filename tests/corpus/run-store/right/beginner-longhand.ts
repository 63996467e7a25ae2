// Style: plain long-hand. The tables have CHECK constraints, ON DELETE CASCADE and a column order of
// their own. Rows come from SELECT *, tasks are filtered in JavaScript, and each write is read back.
const AGENT_STATUSES = ['running', 'paused', 'completed', 'failed'];

class RunError extends Error {
  code;

  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

const CREATE_TABLES = `
  create table runs (
    run_id text not null primary key,
    status text not null check (status in ('running', 'paused', 'completed', 'failed')),
    goal text not null,
    state text not null check (json_valid(state)),
    step_count integer not null default 0 check (step_count >= 0),
    shift integer not null check (shift >= 0)
  ) strict;

  create table steps (
    number integer not null check (number >= 1),
    run_id text not null references runs (run_id) on delete cascade,
    action text not null,
    tokens integer not null check (tokens >= 0),
    duration_ms integer not null check (duration_ms >= 0),
    result text not null check (json_valid(result)),
    primary key (run_id, number)
  ) strict;

  create table tasks (
    name text not null,
    run_id text not null references runs (run_id) on delete cascade,
    status text not null default 'open' check (status in ('open', 'done')),
    attempts integer not null default 0 check (attempts >= 0),
    criteria text not null,
    primary key (run_id, name)
  ) strict;
`;

function readRun(db, id) {
  const row = db.prepare('select * from runs where run_id = ?').get(id);
  if (row === undefined) {
    return undefined;
  }
  if (!AGENT_STATUSES.includes(row.status)) {
    throw new RunError('UNKNOWN_STATUS', 'I do not know the status ' + row.status);
  }
  return {
    id: row.run_id,
    goal: row.goal,
    status: row.status,
    shift: row.shift,
    stepCount: row.step_count,
    state: JSON.parse(row.state),
  };
}

function readRunOrThrow(db, id) {
  const run = readRun(db, id);
  if (run === undefined) {
    throw new RunError('UNKNOWN_RUN', 'There is no run called ' + id);
  }
  return run;
}

function overwriteRun(db, run) {
  db.prepare(
    'update runs set goal = ?, status = ?, shift = ?, step_count = ?, state = ? where run_id = ?',
  ).run(run.goal, run.status, run.shift, run.stepCount, JSON.stringify(run.state), run.id);
}

function readOpenTasks(db, id) {
  const rows = db.prepare('select * from tasks where run_id = ?').all(id);
  const openTasks = [];
  for (const row of rows) {
    if (row.status === 'open') {
      openTasks.push(row);
    }
  }
  return openTasks;
}

export class RunStore {
  store;

  constructor(store) {
    this.store = store;
    this.store.migrate('runs', [{ from: 0, sql: CREATE_TABLES }]);
  }

  ids() {
    const ids = [];
    this.store.immediate((db) => {
      const rows = db.prepare('select * from runs').all();
      for (const row of rows) {
        ids.push(row.run_id);
      }
    });
    return ids;
  }

  get(id) {
    return this.store.immediate((db) => {
      return readRun(db, id);
    });
  }

  save(run, tasks) {
    this.store.immediate((db) => {
      const found = db.prepare('select count(*) as n from runs where run_id = ?').get(run.id);
      if (found.n === 0) {
        db.prepare(
          'insert into runs (run_id, goal, status, shift, step_count, state) values (?, ?, ?, ?, ?, ?)',
        ).run(run.id, run.goal, run.status, run.shift, run.stepCount, JSON.stringify(run.state));
      } else {
        overwriteRun(db, run);
      }
      if (tasks !== undefined) {
        for (const task of tasks) {
          db.prepare(
            'insert into tasks (run_id, name, criteria, status, attempts) values (?, ?, ?, ?, ?)',
          ).run(run.id, task.name, task.criteria, task.status, task.attempts);
        }
      }
    });
  }

  update(id, change) {
    return this.store.immediate((db) => {
      const before = readRunOrThrow(db, id);
      const after = change(before);
      overwriteRun(db, after);
      return readRunOrThrow(db, id);
    });
  }

  saveStep(id, shift, progress) {
    return this.store.immediate((db) => {
      const run = readRunOrThrow(db, id);
      if (run.shift !== shift) {
        throw new RunError('STALE_SHIFT', 'This run is now on shift ' + run.shift);
      }

      if (progress.attempt !== undefined) {
        const name = progress.attempt.task;
        const task = db.prepare('select * from tasks where run_id = ? and name = ?').get(id, name);
        if (task === undefined) {
          throw new Error('There is no task called ' + name);
        }
        let status = 'open';
        if (progress.attempt.passed) {
          status = 'done';
        }
        db.prepare('update tasks set attempts = ?, status = ? where run_id = ? and name = ?').run(
          task.attempts + 1,
          status,
          id,
          name,
        );
      }

      const number = run.stepCount + 1;
      const step = progress.step;
      db.prepare(
        'insert into steps (run_id, number, action, result, tokens, duration_ms) values (?, ?, ?, ?, ?, ?)',
      ).run(id, number, step.action, JSON.stringify(step.result), step.tokens, step.durationMs);
      db.prepare('update runs set step_count = ? where run_id = ?').run(number, id);
      db.prepare('update runs set state = ? where run_id = ?').run(
        JSON.stringify(progress.state),
        id,
      );
      return readRunOrThrow(db, id);
    });
  }

  pause(id) {
    return this.store.immediate((db) => {
      const run = readRunOrThrow(db, id);
      if (run.status !== 'running') {
        throw new RunError('IMPOSSIBLE_TRANSITION', 'Cannot pause a run that is ' + run.status);
      }
      db.prepare("update runs set status = 'paused' where run_id = ?").run(id);
      return readRunOrThrow(db, id);
    });
  }

  resume(id) {
    return this.store.immediate((db) => {
      const run = readRunOrThrow(db, id);
      if (run.status !== 'paused' && run.status !== 'failed') {
        throw new RunError('IMPOSSIBLE_TRANSITION', 'Cannot resume a run that is ' + run.status);
      }
      db.prepare("update runs set status = 'running' where run_id = ?").run(id);
      db.prepare('update runs set shift = ? where run_id = ?').run(run.shift + 1, id);
      return readRunOrThrow(db, id);
    });
  }

  complete(id) {
    return this.store.immediate((db) => {
      const run = readRunOrThrow(db, id);
      if (readOpenTasks(db, id).length > 0) {
        throw new RunError('TASKS_OPEN', 'Some tasks are still open');
      }
      if (run.status !== 'running') {
        throw new RunError('IMPOSSIBLE_TRANSITION', 'Cannot complete a run that is ' + run.status);
      }
      db.prepare("update runs set status = 'completed' where run_id = ?").run(id);
      return readRunOrThrow(db, id);
    });
  }

  context(id, window) {
    return this.store.immediate((db) => {
      const run = readRunOrThrow(db, id);
      let first = run.stepCount - window + 1;
      if (first < 1) {
        first = 1;
      }
      const steps = [];
      for (let number = first; number <= run.stepCount; number++) {
        const row = db
          .prepare('select * from steps where run_id = ? and number = ?')
          .get(id, number);
        if (row !== undefined) {
          steps.push({
            action: row.action,
            result: JSON.parse(row.result),
            tokens: row.tokens,
            durationMs: row.duration_ms,
          });
        }
      }
      return { run: run, steps: steps, openTasks: readOpenTasks(db, id) };
    });
  }
}
