import { HandInError } from '../hand-in/problem.ts';
import type { Trouble } from '../puppet/protocol.ts';
import { knownMistakeIn } from './advice/known-mistakes.ts';
import { MachineFault } from './failures.ts';
import { asFailure } from './judge.ts';
import type { Lane } from './lane.ts';
import { Puppet } from './puppet.ts';
import { Story } from './story.ts';

/** Runs the hand-in's top level once, so that a file that can't load is reported once. */
export async function expectToLoad(lane: Lane, exportName: string): Promise<void> {
  let fault: MachineFault | undefined;
  const troubled = ({ message, isCertain }: Trouble): void => {
    if (isCertain) fault = new MachineFault(message);
  };
  const listener = { calling() {}, cameBack() {}, printed() {}, troubled };
  const classes = await new Puppet(lane, new Story(), listener).load().catch((error: unknown) => {
    const failure = asFailure(error);
    if (fault || !failure) throw fault ?? error;
    lane.pool.expectWritable();
    const { bundle } = lane;
    const advice = knownMistakeIn(failure.message);
    throw new HandInError(
      failure.message + (advice ? `. ${advice}` : ''),
      bundle.lineAt(failure.details.site),
    );
  });
  if (classes.includes(exportName)) return;
  const found = classes.includes('default') ? ', only a default export' : '';
  throw new HandInError(
    `There is no class exported as ${exportName}${found}. Declare it as "export class ${exportName}".`,
    lane.bundle.findLine(new RegExp(`class\\s+${exportName}|class\\s+\\w*Store\\b`, 'i')),
  );
}
