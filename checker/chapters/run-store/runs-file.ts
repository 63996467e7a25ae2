// Reads and writes the run store's three tables, as the observer.
import { addFact, show, WRONG_DATA } from '../../index.ts';
import type { Connection, Facts } from '../../index.ts';
import { DatabaseFile, NOT_AS_IT_SHOULD_BE } from '../shared/database-file.ts';
import { showPayload } from '../shared/json.ts';
import { insertInto, tablesOf } from '../shared/on-a-store.ts';
import type { Reader } from '../shared/on-a-store.ts';
import type { Stored } from './model.ts';
import { RUNS } from './schema.ts';
import type { Table } from './schema.ts';

/** Each row's values are in the order of the contract's columns. */
type Rows = Record<Table, unknown[][]>;
const TABLES: Table[] = ['runs', 'tasks', 'steps'];

export function rowsOf(file: readonly Stored[]): Rows {
  return {
    runs: file.map(({ run }) => {
      return [run.id, run.goal, run.status, run.shift, run.stepCount, JSON.stringify(run.state)];
    }),
    tasks: file.flatMap(({ run, tasks }) =>
      tasks.map((task) => [run.id, task.name, task.criteria, task.status, task.attempts]),
    ),
    steps: file.flatMap(({ run, steps }) =>
      steps.map(({ action, result, tokens, durationMs }, index) => {
        return [run.id, index + 1, action, JSON.stringify(result), tokens, durationMs];
      }),
    ),
  };
}

function factsOf({ runs, tasks, steps }: Rows): Facts {
  const facts: Facts = new Map();
  for (const [id, goal, status, shift, stepCount, state] of runs) {
    const cells = { goal, status, shift, step_count: stepCount };
    for (const [column, value] of Object.entries(cells))
      addFact(facts, `${column} of ${show(id)}`, show(value));
    addFact(facts, `state of ${show(id)}`, showPayload(state));
  }
  for (const [id, name, criteria, status, attempts] of tasks) {
    const value = `${show(status)}, attempts ${show(attempts)}, ${show(criteria)}`;
    addFact(facts, `task ${show(name)} of ${show(id)}`, value);
  }
  for (const [id, number, action, result, tokens, duration] of steps) {
    const value = `${show(action)}, ${showPayload(result)}, ${show(tokens)} tokens, ${show(duration)} ms`;
    addFact(facts, `step ${show(number)} of ${show(id)}`, value);
  }
  return facts;
}

export function expectedFacts(file: readonly Stored[]): Facts {
  return factsOf(rowsOf(file));
}

export function observedFacts(file: Reader): Facts {
  const [runs = [], tasks = [], steps = []] = tablesOf(RUNS, file);
  return factsOf({ runs, tasks, steps });
}

/** Newest first, so that the order of insertion is no guide to the order of the steps. */
export function replaceRows(db: Connection, file: readonly Stored[]): void {
  db.run('DELETE FROM steps; DELETE FROM tasks; DELETE FROM runs');
  const rows = rowsOf(file);
  for (const table of TABLES) db.runForEach(insertInto(RUNS, table), rows[table].toReversed());
}

function describe({ run, steps, tasks }: Stored): string {
  const open = tasks.filter(({ status }) => status === 'open').length;
  return `run ${show(run.id)} (${show(run.status)}, shift ${run.shift}, ${steps.length} steps, ${open} of ${tasks.length} tasks open)`;
}

export class RunsFile extends DatabaseFile {
  /** Makes the tables hold exactly this, as another program might. */
  put(file: readonly Stored[]): void {
    const summary = file.length > 3 ? `${file.length} runs` : file.map(describe).join(' and ');
    this.lab.note(`The observer stores ${summary}.`);
    this.transaction((db) => replaceRows(db, file));
  }

  expect(file: readonly Stored[], message = NOT_AS_IT_SHOULD_BE): void {
    this.expectRows(expectedFacts(file), observedFacts(this), message, WRONG_DATA);
  }
}
