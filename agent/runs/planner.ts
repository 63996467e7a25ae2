// Where a real model would go. The planner here is a script, so the course needs no key or network.
import type { Context, Task } from './run-store.js';

export type ToolCall =
  { tool: 'order'; sku: string; tubs: number } | { tool: 'count'; sku: string };
export type OwedCall = ToolCall & { id: string };
/** The calls that are planned and not yet made, and each flavour's latest count. */
export type AgentState = { owed: OwedCall[]; shelf: Record<string, number> };

/** An empty list means "I think we are finished". */
export type Planner = (context: Context) => Promise<ToolCall[]>;

export function tubsWanted({ criteria }: Task): number {
  return Number(/at least (\d+)/.exec(criteria)?.[1]);
}

export const scriptedPlanner: Planner = async ({ run, openTasks }) => {
  const { shelf } = run.state as AgentState;
  const byName = [...openTasks].sort((left, right) => (left.name < right.name ? -1 : 1));
  return byName.flatMap((task): ToolCall[] => [
    { tool: 'order', sku: task.name, tubs: tubsWanted(task) - (shelf[task.name] ?? 0) },
    { tool: 'count', sku: task.name },
  ]);
};

export function describeCall(call: ToolCall): string {
  return call.tool === 'order' ? `order ${call.tubs} ${call.sku}` : `count ${call.sku}`;
}

/** A rule of thumb: a token is about four characters. */
export function tokensIn(value: unknown): number {
  return Math.ceil(JSON.stringify(value).length / 4);
}
