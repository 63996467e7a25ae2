// How a call ended. A cell that throws forgets its variables, so expected errors are caught here.
import { inspect } from 'node:util';

export type Ending = { returned: unknown } | { threw: unknown };

export function show(value: unknown): string {
  return inspect(value, { depth: 6, compact: true, breakLength: Infinity });
}

export function settle(action: () => unknown): Ending {
  try {
    return { returned: action() };
  } catch (error) {
    return { threw: error };
  }
}

export async function settleAsync(action: () => Promise<unknown>): Promise<Ending> {
  try {
    return { returned: await action() };
  } catch (error) {
    return { threw: error };
  }
}

export function codeOf(ending: Ending): unknown {
  return 'threw' in ending ? (ending.threw as { code?: unknown } | undefined)?.code : undefined;
}

export function describeEnding(ending: Ending): string {
  if ('returned' in ending) {
    return ending.returned === undefined
      ? 'returned normally'
      : `returned ${show(ending.returned)}`;
  }
  const { threw } = ending;
  if (!(threw instanceof Error)) return `threw ${show(threw)}`;
  return `threw ${codeOf(ending) ?? threw.name}: ${threw.message}`;
}

/** Runs `action`, and gives back a few words on what it returned or threw. */
export function attempt(action: () => unknown): string {
  return describeEnding(settle(action));
}
