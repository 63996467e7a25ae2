import { HandInError } from '../hand-in/problem.ts';
import { adviceFor } from './known-mistakes.ts';
import type { Lane } from './lane.ts';
import { Puppet } from './puppet.ts';
import { asFailure } from './run-check.ts';
import { Story } from './story.ts';

const NOBODY = { calling() {}, cameBack() {}, printed() {} };

/** Runs the hand-in's top level once, so that a file that can't load is reported once. */
export async function expectToLoad(lane: Lane, exportName: string): Promise<void> {
  const classes = await new Puppet(lane, new Story(), NOBODY).load().catch((error: unknown) => {
    const failure = asFailure(error);
    if (!failure) throw error;
    const { bundle } = lane;
    const advice = failure.message.includes('exercise is not defined')
      ? `. ${adviceFor(failure.message)}`
      : '';
    throw new HandInError(failure.message + advice, bundle.lineAt(failure.details.site));
  });
  if (classes.includes(exportName)) return;
  const found = classes.includes('default') ? ', only a default export' : '';
  throw new HandInError(
    `There is no class exported as ${exportName}${found}. Declare it as "export class ${exportName}".`,
    lane.bundle.findLine(new RegExp(`class\\s+${exportName}|class\\s+\\w*Store\\b`, 'i')),
  );
}
