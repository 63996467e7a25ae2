import { HandInError } from '../../hand-in/problem.ts';
import { knownMistakeIn } from '../advice/known-mistakes.ts';
import type { NumberedCheck } from '../assignment.ts';
import { MachineFault } from '../verdicts/failures.ts';
import type { Lane } from './lane.ts';
import { runCheck } from './run-check.ts';

const NO_DETAILS = { rules: [], claim: '', points: 0, hint: '', read: '', chapter: 0, step: 0 };

/** Runs the hand-in's top level once, so that a file that can't load is reported once. */
export async function expectToLoad(lane: Lane, exportName: string): Promise<void> {
  let classes: string[] = [];
  const check: NumberedCheck = {
    ...NO_DETAILS,
    id: 'loads',
    run: async ({ puppet }) => void (classes = await puppet.load()),
  };
  const { verdict } = await runCheck({ check, lane, seed: 0, keepsStopping: () => false });
  if (verdict.status === 'error') throw new MachineFault(verdict.message);
  if (verdict.status === 'failed') {
    const advice = knownMistakeIn(verdict.message)?.replace(/ …$/, '');
    throw new HandInError(verdict.message + (advice ? `. ${advice}` : ''), verdict.evidence?.at);
  }
  if (classes.includes(exportName)) return;
  const found = classes.includes('default') ? ', only a default export' : '';
  throw new HandInError(
    `There is no class exported as ${exportName}${found}. Declare it as "export class ${exportName}".`,
    lane.bundle.findLine(new RegExp(`class\\s+${exportName}|class\\s+\\w*Store\\b`, 'i')),
  );
}
