// Runs, steps and tasks from the seed. No two numbers in one run are alike, so a mix-up shows.
import type { Lab } from '../../index.ts';
import { upTo } from '../shared/edges.ts';
import type { Progress, Run, Step, Stored, Task } from './model.ts';

export const TASKS: Task[] = [
  { name: 'fig', criteria: 'at least 6 tubs', status: 'open', attempts: 1 },
  { name: 'lemon', criteria: 'at least 4 tubs', status: 'done', attempts: 2 },
  { name: 'mint', criteria: 'at least 5 tubs', status: 'open', attempts: 0 },
];
export const ALL_DONE: Task[] = TASKS.map((task) => ({ ...task, status: 'done' }));

/** All but the last are done, and it is the last by name too. */
export function tasksNumbered(count: number): Task[] {
  return upTo(count).map((number) => ({
    name: `task ${String(number).padStart(4, '0')}`,
    criteria: 'one tub',
    status: number === count ? 'open' : 'done',
    attempts: number % 3,
  }));
}

export function stepNumbered(number: number, salt = 0): Step {
  return {
    action: ['plan', 'order', 'count'][(number + salt) % 3] as string,
    result: { tubs: number + salt },
    tokens: 900 - ((number * 37 + salt) % 400),
    durationMs: 20 + ((number * 13 + salt) % 70),
  };
}

export function progress(number: number, attempt?: Progress['attempt']): Progress {
  return {
    step: stepNumbered(number, 1),
    state: { next: number + 1 },
    ...(attempt && { attempt }),
  };
}

type Shape = Partial<Run> & { tasks?: Task[] };

function stored(id: string, salt: number, { tasks = TASKS, ...changes }: Shape): Stored {
  const run = {
    id,
    goal: `restock, day ${salt}`,
    status: 'running',
    shift: 4 + salt,
    stepCount: 2,
    state: { next: 3, owed: [] },
    ...changes,
  };
  const steps = Array.from({ length: run.stepCount }, (_, index) => stepNumbered(index + 1, salt));
  return { run, steps, tasks };
}

export interface Pair {
  id: string;
  shift: number;
  /** The run that a check is about, and a neighbour with its goal and its tasks, whose id begins with that run's. */
  file(shape?: Shape, neighbour?: Shape): [Stored, Stored];
}

export function drawPair(lab: Lab): Pair {
  const [id, salt] = [`r${1 + lab.draw(90)}`, lab.draw(20)];
  return {
    id,
    shift: 4 + salt,
    file: (shape = {}, neighbour = {}) => [
      stored(id, salt, shape),
      stored(`${id}0`, salt + 1, { goal: `restock, day ${salt}`, stepCount: 3, ...neighbour }),
    ],
  };
}
