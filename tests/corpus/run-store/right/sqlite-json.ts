// Style: documents in, documents out. Each statement takes one JSON parameter and SQLite takes it
// apart; each answer is one JSON text that SQLite builds. Steps carry their own number.
const STATUSES = new Set(['running', 'paused', 'completed', 'failed']);

const DDL = `
  CREATE TABLE "runs" (
    "run_id" TEXT NOT NULL, "goal" TEXT NOT NULL, "status" TEXT NOT NULL,
    "shift" INT NOT NULL, "step_count" INT NOT NULL, "state" TEXT NOT NULL,
    CONSTRAINT runs_pk PRIMARY KEY ("run_id")) STRICT;
  CREATE TABLE "tasks" (
    "run_id" TEXT NOT NULL, "name" TEXT NOT NULL, "criteria" TEXT NOT NULL,
    "status" TEXT NOT NULL, "attempts" INT NOT NULL,
    CONSTRAINT tasks_pk PRIMARY KEY ("run_id", "name"),
    CONSTRAINT tasks_fk FOREIGN KEY ("run_id") REFERENCES "runs" ("run_id")) STRICT;
  CREATE TABLE "steps" (
    "run_id" TEXT NOT NULL, "number" INT NOT NULL, "action" TEXT NOT NULL,
    "result" TEXT NOT NULL, "tokens" INT NOT NULL, "duration_ms" INT NOT NULL,
    CONSTRAINT steps_pk PRIMARY KEY ("run_id", "number"),
    CONSTRAINT steps_fk FOREIGN KEY ("run_id") REFERENCES "runs" ("run_id")) STRICT;
  CREATE INDEX tasks_by_status ON "tasks" ("run_id", "status");`;

const RUN = `json_object('id', r.run_id, 'goal', r.goal, 'status', r.status, 'shift', r.shift,
  'stepCount', r.step_count, 'state', json(r.state))`;

const ASK = {
  ids: 'SELECT json_group_array(run_id) FROM runs',
  run: `SELECT json_object('run', ${RUN}) FROM runs r WHERE r.run_id = $doc ->> 'id'`,
  context: `
    WITH recent AS (
      SELECT * FROM steps WHERE run_id = $doc ->> 'id' ORDER BY number DESC LIMIT $doc ->> 'window')
    SELECT json_object(
      'run', ${RUN},
      'steps', json((
        SELECT json_group_array(json_object('number', number, 'action', action,
          'result', json(result), 'tokens', tokens, 'durationMs', duration_ms) ORDER BY number)
        FROM recent)),
      'openTasks', json((
        SELECT json_group_array(json_object('name', t.name, 'criteria', t.criteria,
          'status', t.status, 'attempts', t.attempts))
        FROM tasks t WHERE t.run_id = r.run_id AND t.status = 'open')))
    FROM runs r WHERE r.run_id = $doc ->> 'id'`,
};

const TELL = {
  run: `
    INSERT INTO runs (run_id, goal, status, shift, step_count, state)
    VALUES ($doc ->> 'id', $doc ->> 'goal', $doc ->> 'status', $doc ->> 'shift',
      $doc ->> 'stepCount', $doc -> 'state')
    ON CONFLICT (run_id) DO UPDATE SET goal = excluded.goal, status = excluded.status,
      shift = excluded.shift, step_count = excluded.step_count, state = excluded.state`,
  tasks: `
    INSERT INTO tasks (run_id, name, criteria, status, attempts)
    SELECT $doc ->> 'id', value ->> 'name', value ->> 'criteria', value ->> 'status',
      value ->> 'attempts'
    FROM json_each($doc, '$.tasks')`,
  step: `
    INSERT INTO steps (run_id, number, action, result, tokens, duration_ms)
    VALUES ($doc ->> 'id', $doc ->> 'number', $doc ->> '$.step.action', $doc -> '$.step.result',
      $doc ->> '$.step.tokens', $doc ->> '$.step.durationMs')`,
  // Without an attempt the name is NULL, which matches no task.
  attempt: `
    UPDATE tasks SET attempts = attempts + 1,
      status = CASE WHEN $doc ->> '$.attempt.passed' THEN 'done' ELSE 'open' END
    WHERE run_id = $doc ->> 'id' AND name = $doc ->> '$.attempt.task'`,
};

function refuse(code) {
  const error = new Error(code.toLowerCase().replace('_', ' '));
  error.code = code;
  throw error;
}

function tell(db, sql, doc) {
  db.prepare(sql).run({ doc: JSON.stringify(doc) });
}

/** The answer about one run, with its status checked, or undefined if there is no such run. */
function ask(db, sql, doc) {
  const text = db
    .prepare(sql)
    .pluck()
    .get({ doc: JSON.stringify(doc) });
  if (text === undefined) return undefined;
  const answer = JSON.parse(text);
  return STATUSES.has(answer.run.status) ? answer : refuse('UNKNOWN_STATUS');
}

function revise(store, id, patch) {
  return store.immediate((db) => {
    const { run } = ask(db, ASK.run, { id }) ?? refuse('UNKNOWN_RUN');
    const fields = patch(run, db);
    tell(db, TELL.run, { ...run, ...fields });
    return ask(db, ASK.run, { id }).run;
  });
}

function expectStatus(run, ...allowed) {
  if (!allowed.includes(run.status)) refuse('IMPOSSIBLE_TRANSITION');
}

export class RunStore {
  constructor(private readonly store) {
    store.migrate('runs', [{ from: 0, sql: DDL }]);
  }

  ids = () => JSON.parse(this.store.immediate((db) => db.prepare(ASK.ids).pluck().get()));

  get = (id) => this.store.immediate((db) => ask(db, ASK.run, { id }))?.run;

  save = (run, tasks = []) => {
    this.store.immediate((db) => {
      tell(db, TELL.run, run);
      tell(db, TELL.tasks, { id: run.id, tasks });
    });
  };

  update = (id, change) => revise(this.store, id, (run) => change(run));

  saveStep = (id, shift, { step, state, attempt }) =>
    revise(this.store, id, (run, db) => {
      if (run.shift !== shift) refuse('STALE_SHIFT');
      const number = run.stepCount + 1;
      tell(db, TELL.step, { id, number, step });
      tell(db, TELL.attempt, { id, attempt });
      return { stepCount: number, state };
    });

  pause = (id) =>
    revise(this.store, id, (run) => {
      expectStatus(run, 'running');
      return { status: 'paused' };
    });

  resume = (id) =>
    revise(this.store, id, (run) => {
      expectStatus(run, 'paused', 'failed');
      return { status: 'running', shift: run.shift + 1 };
    });

  complete = (id) =>
    revise(this.store, id, (run, db) => {
      expectStatus(run, 'running');
      if (ask(db, ASK.context, { id, window: 0 }).openTasks.length > 0) refuse('TASKS_OPEN');
      return { status: 'completed' };
    });

  context = (id, window) =>
    this.store.immediate((db) => ask(db, ASK.context, { id, window })) ?? refuse('UNKNOWN_RUN');
}
