// Random stories for a RunStore. After every move, the whole file is compared with the model.
import * as fc from 'fast-check';
import type { Lab } from '../../index.ts';
import type { Json } from '../shared/json.ts';
import { movesOf } from '../shared/random-moves.ts';
import { idIn, outcomeOf, STATUSES } from './model.ts';
import type { Call, Stored } from './model.ts';
import { Runs } from './runs.ts';

// Few ids and names, so that moves keep running into one another. Every text may hold an apostrophe.
const id = fc.constantFrom("r1's", "r1's", "r1's", "r1's", "R1's", 'r1');
const text = fc.constantFrom("Lucy's", "Lucy's", "lucy's", 'fig', '');
const number = fc.constantFrom(1, 0, 2, 2 ** 31);
const json = fc.constantFrom<Json>(
  { next: 1, owed: ['fig'] },
  { next: 2 },
  null,
  0,
  "Lucy's",
  { next: null },
  [],
);
const status = fc.constantFrom('running', 'running', ...STATUSES);

const run = fc.record({
  id,
  goal: text,
  status,
  shift: number,
  stepCount: fc.constant(0),
  state: json,
});
const task = fc.record({
  name: text,
  criteria: text,
  status: fc.constantFrom('done', 'open'),
  attempts: number,
});
const tasks = fc.uniqueArray(task, { maxLength: 3, selector: ({ name }) => name });
const step = fc.record({ action: text, result: json, tokens: number, durationMs: number });
const attempt = fc.record({ task: text, passed: fc.boolean() });
const progress = fc.record({ step, state: json, attempt }, { requiredKeys: ['step', 'state'] });
const changes = fc.record({ goal: text, status, shift: number, state: json }, { requiredKeys: [] });

/** A step's shift is counted from the run's own, so 0 is the right one. */
const call: fc.Arbitrary<Call> = fc.oneof(
  { weight: 1, arbitrary: fc.tuple(fc.constant('ids')) },
  { weight: 5, arbitrary: fc.tuple(fc.constantFrom('get', 'pause', 'resume', 'complete'), id) },
  { weight: 2, arbitrary: fc.tuple(fc.constant('save'), run, tasks) },
  { weight: 2, arbitrary: fc.tuple(fc.constant('update'), id, changes) },
  {
    weight: 5,
    arbitrary: fc.tuple(fc.constant('saveStep'), id, fc.constantFrom(0, 0, 0, 1), progress),
  },
  { weight: 3, arbitrary: fc.tuple(fc.constant('context'), id, fc.constantFrom(1, 0, 2, 9)) },
);

const move = fc.record({
  call,
  by: fc.constantFrom('store', 'store', 'store', 'store', 'store', 'rival', 'rival', 'new store'),
});
const opening = fc.uniqueArray(fc.record({ run, tasks, steps: fc.array(step, { maxLength: 3 }) }), {
  selector: (stored) => stored.run.id,
  minLength: 2,
  maxLength: 3,
});

export const stories = fc.record({
  tables: fc.constantFrom('contract', 'contract', 'own'),
  opening,
  moves: movesOf(move, 40),
});

type Story = typeof stories extends fc.Arbitrary<infer Value> ? Value : never;

/** Fits a call to the file. Undefined if the contract does not say what comes of it. */
function asked(drawn: Call, holds: Stored[]): Call | undefined {
  const known = holds.find((stored) => stored.run.id === idIn(drawn));
  if (!known) return drawn;
  const has = (name?: string): boolean => known.tasks.some((each) => each.name === name);
  const { shift, stepCount, status: now } = known.run;
  switch (drawn[0]) {
    case 'save':
      return ['save', { ...drawn[1], stepCount }, drawn[2]?.filter(({ name }) => !has(name))];
    case 'saveStep': {
      const { attempt: tried, ...rest } = drawn[3];
      if (now === 'completed' || now === 'failed') return undefined;
      return ['saveStep', drawn[1], shift + drawn[2], has(tried?.task) ? drawn[3] : rest];
    }
    case 'complete':
      return now !== 'running' && known.tasks.some((each) => each.status === 'open')
        ? undefined
        : drawn;
    default:
      return drawn;
  }
}

export async function play(lab: Lab, story: Story): Promise<void> {
  // fast-check's records have no prototype, and the store's answers do.
  const { tables, opening: stored, moves } = structuredClone(story);
  const holds = stored.map((each) => ({
    ...each,
    run: { ...each.run, stepCount: each.steps.length },
  }));
  const runs = await Runs.open(lab, holds, tables);
  for (const { call: drawn, by } of moves) {
    const next = asked(drawn, runs.holds);
    if (!next) continue;
    if (by === 'new store') await runs.reopen('reopened');
    if (by === 'rival') runs.put(outcomeOf(runs.holds, next).after);
    else await runs.play(next);
  }
}
