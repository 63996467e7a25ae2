// Two texts for people, written from the store. The server never reads them back.
import { blankControlCharacters } from '../text.js';
import { describeCall } from './planner.js';
import type { AgentState } from './planner.js';
import type { Context, Run, Step } from './run-store.js';

export function owedBy({ state }: Run): string {
  return ((state as AgentState | null)?.owed ?? []).map(describeCall).join(', ') || 'nothing';
}

function stepLine({ action, result }: Step, number: number): string {
  const outcome = typeof result === 'string' ? result : JSON.stringify(result);
  return blankControlCharacters(`${String(number).padStart(3)}  ${action.padEnd(13)} ${outcome}`);
}

/** What happened: a line for each step of the context. */
export function progressLog({ run, steps }: Context): string[] {
  return steps.map((step, index) => stepLine(step, run.stepCount - steps.length + index + 1));
}

/** Where things stand, for whoever takes over. */
export function handoffNote({ run, openTasks }: Context): string {
  const tasks = openTasks.map(
    ({ name, criteria, attempts }) => `${name}: ${criteria} (tried ${attempts}×)`,
  );
  return [
    `Run ${run.id} is ${run.status}, after step ${run.stepCount}.`,
    `Goal: ${run.goal}`,
    `Still open: ${tasks.join('; ') || 'nothing'}`,
    `Still owed: ${owedBy(run)}`,
  ]
    .map(blankControlCharacters)
    .join('\n');
}
