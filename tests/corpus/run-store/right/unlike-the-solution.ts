// One small gateway object per transaction; narrow UPDATEs; every answer is read back from the file.
import type Database from 'better-sqlite3';

type Json = null | boolean | number | string | Json[] | { [key: string]: Json };
export const AGENT_STATUSES = ['running', 'paused', 'completed', 'failed'] as const;
type AgentStatus = (typeof AGENT_STATUSES)[number];
interface Run {
  id: string;
  goal: string;
  status: AgentStatus;
  shift: number;
  stepCount: number;
  state: Json;
}
interface Step {
  action: string;
  result: Json;
  tokens: number;
  durationMs: number;
}
interface Task {
  name: string;
  criteria: string;
  status: 'open' | 'done';
  attempts: number;
}
interface Progress {
  step: Step;
  state: Json;
  attempt?: { task: string; passed: boolean };
}
interface StateStore {
  migrate(owner: string, migrations: readonly { from: number; sql: string }[]): void;
  immediate<T>(work: (db: Database.Database) => T): T;
}

const SCHEMA = `
  create table runs (
    state text not null, step_count int not null check (step_count >= 0), shift int not null check (shift >= 0),
    status text not null, goal text not null, run_id text not null primary key) without rowid;
  create table steps (
    number int not null, duration_ms int not null, tokens int not null, result text not null, action text not null,
    run_id text not null references runs (run_id) on delete cascade, primary key (run_id, number)) without rowid;
  create table tasks (
    name text not null, attempts int not null check (attempts >= 0),
    status text not null check (status in ('open', 'done')), criteria text not null,
    run_id text not null references runs (run_id) on delete cascade, primary key (name, run_id)) without rowid;
  create index tasks_still_open on tasks (run_id) where status = 'open';`;

function refuse(code: string): never {
  throw Object.assign(new Error(`refused: ${code}`), { code });
}
const encode = (value: Json) => JSON.stringify(value, null, 1);

class Gateway {
  #db: Database.Database;
  #id: string;
  constructor(db: Database.Database, id: string) {
    this.#db = db;
    this.#id = id;
  }
  write(sql: string, values: object = {}): number {
    return this.#db.prepare(sql).run({ ...values, id: this.#id }).changes;
  }
  rows(sql: string, values: object = {}): unknown[][] {
    return this.#db
      .prepare(sql)
      .raw()
      .all({ ...values, id: this.#id }) as unknown[][];
  }
  find(): Run | undefined {
    const [row] = this.rows(
      'select goal, status, shift, step_count, state from runs where run_id = :id',
    );
    if (!row) return undefined;
    const [goal, status, shift, stepCount, state] = row;
    if (!AGENT_STATUSES.includes(status)) refuse('UNKNOWN_STATUS');
    return { id: this.#id, goal, status, shift, stepCount, state: JSON.parse(state) };
  }
  need(...from: AgentStatus[]): Run {
    const run = this.find() ?? refuse('UNKNOWN_RUN');
    return from.length === 0 || from.includes(run.status) ? run : refuse('IMPOSSIBLE_TRANSITION');
  }
  put({ goal, status, shift, stepCount, state }: Run): void {
    const values = { goal, status, shift, stepCount, state: encode(state) };
    if (
      this.write(
        `update runs set (goal, status, shift, step_count, state)
      = (:goal, :status, :shift, :stepCount, :state) where run_id = :id`,
        values,
      )
    )
      return;
    this.write(
      `insert into runs (run_id, goal, status, shift, step_count, state)
      values (:id, :goal, :status, :shift, :stepCount, :state)`,
      values,
    );
  }
}

export class RunStore {
  #store: StateStore;

  constructor(store: StateStore) {
    store.migrate('runs', [{ from: 0, sql: SCHEMA }]);
    this.#store = store;
  }

  #with<T>(id: string, work: (run: Gateway) => T): T {
    return this.#store.immediate((db) => work(new Gateway(db, id)));
  }

  #alter(id: string, work: (run: Gateway) => void): Run {
    return this.#with(id, (g) => {
      work(g);
      return g.need();
    });
  }

  ids(): string[] {
    return this.#store.immediate(
      (db) => db.prepare('select run_id from runs order by 1 desc').pluck().all() as string[],
    );
  }

  get(id: string): Run | undefined {
    return this.#with(id, (g) => g.find());
  }

  save(run: Run, tasks?: readonly Task[]): void {
    this.#with(run.id, (g) => {
      g.put(run);
      for (const { name, criteria, status, attempts } of tasks ?? []) {
        g.write(
          `replace into tasks (run_id, name, criteria, status, attempts)
          values (:id, :name, :criteria, :status, :attempts)`,
          { name, criteria, status, attempts },
        );
      }
    });
  }

  update(id: string, change: (run: Run) => Run): Run {
    return this.#alter(id, (g) => g.put(change(g.need())));
  }

  saveStep(id: string, shift: number, { step, state, attempt }: Progress): Run {
    return this.#alter(id, (g) => {
      g.need();
      const moved = g.write(
        `update runs set step_count = step_count + 1, state = :state
        where run_id = :id and shift = :shift`,
        { shift, state: encode(state) },
      );
      if (!moved) refuse('STALE_SHIFT');
      if (attempt) {
        g.write(
          `update tasks set status = iif(:passed, 'done', 'open'), attempts = 1 + attempts
          where name = :task and run_id = :id`,
          { task: attempt.task, passed: Number(attempt.passed) },
        );
      }
      g.write(
        `insert into steps (run_id, number, action, result, tokens, duration_ms)
        select run_id, step_count, :action, :result, :tokens, :ms from runs where run_id = :id`,
        {
          action: step.action,
          result: encode(step.result),
          tokens: step.tokens,
          ms: step.durationMs,
        },
      );
    });
  }

  pause(id: string): Run {
    return this.#alter(id, (g) => {
      g.need('running');
      g.write("update runs set status = 'paused' where run_id = :id");
    });
  }

  resume(id: string): Run {
    return this.#alter(id, (g) => {
      g.need('failed', 'paused');
      g.write("update runs set status = 'running', shift = shift + 1 where run_id = :id");
    });
  }

  complete(id: string): Run {
    return this.#alter(id, (g) => {
      g.need('running');
      const moved = g.write(`update runs set status = 'completed' where run_id = :id
        and not exists (select 1 from tasks t where t.run_id = :id and t.status = 'open')`);
      if (!moved) refuse('TASKS_OPEN');
    });
  }

  context(id: string, window: number): { run: Run; steps: Step[]; openTasks: Task[] } {
    return this.#with(id, (g) => {
      const run = g.need();
      const openTasks = g
        .rows(
          "select name, criteria, attempts from tasks where run_id = :id and status = 'open' order by name desc",
        )
        .map(([name, criteria, attempts]): Task => ({ name, criteria, status: 'open', attempts }));
      const steps = g
        .rows(
          `select action, result, tokens, duration_ms from steps
          where run_id = :id and number > :after order by number`,
          { after: run.stepCount - window },
        )
        .map(([action, result, tokens, durationMs]): Step => ({
          action,
          result: JSON.parse(result),
          tokens,
          durationMs,
        }));
      return { run, steps, openTasks };
    });
  }
}
