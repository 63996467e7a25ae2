// The agent maps one state to the next. It keeps nothing between steps, and runs no SQL.
import { OPENING_STOCK } from './dairy.js';
import type { Dairy } from './dairy.js';
import { describeCall, scriptedPlanner, tokensIn, tubsWanted } from './planner.js';
import type { AgentState, OwedCall, Planner } from './planner.js';
import type { Attempt, Context, Json, Progress, Run, Task } from './run-store.js';

/** Takes one step. It resolves to nothing when it believes that the run is finished. */
export type Agent = (context: Context) => Promise<Progress | undefined>;

type Move = { action: string; result: Json; state: AgentState; tokens?: number; attempt?: Attempt };

export const RESTOCK_TASKS: readonly Task[] = [
  { name: 'fig', criteria: 'at least 6 tubs in the freezer', status: 'open', attempts: 0 },
  { name: 'mint', criteria: 'at least 5 tubs in the freezer', status: 'open', attempts: 0 },
];

export function newRun(id: string, goal = 'Restock the freezer'): Run {
  const state: AgentState = { owed: [], shelf: OPENING_STOCK };
  return { id, goal, status: 'running', shift: 1, stepCount: 0, state };
}

async function plan(context: Context, planner: Planner): Promise<Move | undefined> {
  const { run, steps, openTasks } = context;
  const calls = await planner(context);
  if (calls.length === 0) return undefined;
  // Each call gets its id now, and is saved with it before the call is ever made.
  const owed = calls.map((call, index) => ({
    ...call,
    id: `${run.id}/${run.stepCount + 1}.${index + 1}`,
  }));
  const prompt = [
    run.goal,
    run.state,
    openTasks,
    steps.map(({ action, result }) => [action, result]),
  ];
  const state = { ...(run.state as AgentState), owed };
  return { action: 'plan', result: `${calls.length} calls`, state, tokens: tokensIn(prompt) };
}

function callTool({ run, openTasks }: Context, dairy: Dairy, call: OwedCall): Move {
  const { owed, shelf } = run.state as AgentState;
  const [action, state] = [describeCall(call), { owed: owed.slice(1), shelf }];
  if (call.tool === 'order') return { action, result: `${dairy.order(run.id, call)} came`, state };

  const tubs = dairy.count(run.id, call.sku);
  const task = openTasks.find(({ name }) => name === call.sku);
  return {
    action,
    result: `${tubs} tubs`,
    state: { ...state, shelf: { ...shelf, [call.sku]: tubs } },
    // The freezer decides whether a task is done. The planner is not asked.
    attempt: task && { task: task.name, passed: tubs >= tubsWanted(task) },
  };
}

export function restockAgent(dairy: Dairy, planner = scriptedPlanner): Agent {
  return async (context) => {
    const start = Date.now();
    const [next] = (context.run.state as AgentState).owed;
    const move = next ? callTool(context, dairy, next) : await plan(context, planner);
    if (!move) return undefined;
    const { action, result, tokens = 0, state, attempt } = move;
    const durationMs = Math.max(Date.now() - start, 0);
    return { step: { action, result, tokens, durationMs }, state, attempt };
  };
}
