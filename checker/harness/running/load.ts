import { HandInError } from '../../hand-in/problem.ts';
import type { Trouble } from '../../puppet/protocol.ts';
import { knownMistakeIn } from '../advice/known-mistakes.ts';
import { MachineFault } from '../verdicts/failures.ts';
import { asFailure } from '../verdicts/judge.ts';
import type { Lane } from './lane.ts';
import { Puppet } from '../calls/puppet.ts';
import { Story } from '../calls/story.ts';

/** As in a check, a crash or a full disk counts only if it happens twice on a healthy machine. */
async function classesOf(lane: Lane, isSecondTry = false): Promise<string[]> {
  const troubles: Trouble[] = [];
  const listener = {
    calling() {},
    cameBack() {},
    printed() {},
    troubled: (news: Trouble) => troubles.push(news),
  };
  try {
    return await new Puppet(lane, new Story(), listener).load();
  } catch (error) {
    const fault = troubles.find(({ isCertain }) => isCertain);
    const failure = asFailure(error);
    if (fault || !failure) throw fault ? new MachineFault(fault.message) : error;
    if (troubles.length === 0) lane.pool.expectWritable();
    else lane.pool.expectRoom();
    if (troubles.length > 0 && !isSecondTry) return classesOf(lane, true);
    const advice = knownMistakeIn(failure.message)?.replace(/ …$/, '');
    throw new HandInError(
      failure.message + (advice ? `. ${advice}` : ''),
      lane.bundle.lineAt(failure.details.site),
    );
  }
}

/** Runs the hand-in's top level once, so that a file that can't load is reported once. */
export async function expectToLoad(lane: Lane, exportName: string): Promise<void> {
  const classes = await classesOf(lane);
  if (classes.includes(exportName)) return;
  const found = classes.includes('default') ? ', only a default export' : '';
  throw new HandInError(
    `There is no class exported as ${exportName}${found}. Declare it as "export class ${exportName}".`,
    lane.bundle.findLine(new RegExp(`class\\s+${exportName}|class\\s+\\w*Store\\b`, 'i')),
  );
}
