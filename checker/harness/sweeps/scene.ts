// One hook, three kinds of fault. Each sweep in this folder visits every statement that a call
// runs, whatever those are, and so needs to know nothing about how the call is written.
import type { PausePoint, Statement } from '../../puppet/protocol.ts';
import { endingOf } from '../verdicts/expect.ts';
import { compare, hasOnlyGainedSchema, OBSERVED, sameFacts } from '../observing/facts.ts';
import type { Facts } from '../observing/facts.ts';
import { CheckFailure } from '../verdicts/failures.ts';
import type { Lab } from '../lab.ts';
import type { Observer } from '../observing/observer.ts';
import { TORN } from '../verdicts/promises.ts';
import { settle } from '../calls/remote.ts';
import type { Remote, Result } from '../calls/remote.ts';

export type Act = () => Promise<Remote>;

/** A call that is ready to be made, on a file of its own. */
export interface Scene {
  file: Observer;
  act: Act;
  /** The part of a file that must be alike whenever the scene is played. */
  factsOf(file: Observer): Facts;
  /** Fails the check unless an undisturbed call has done its job. */
  expectDone(result: Result): void;
  /** Carries on as the next process would: from each crash, and from a failure that was not undone. */
  afterwards?(file: Observer): Promise<void>;
}

export type Stage<S = Scene> = (lab: Lab) => Promise<S>;

/** What an undisturbed call runs, how it ends, and the file's two honest states. */
export interface DryRun {
  statements: Statement[];
  ending: string;
  before: Facts;
  after: Facts;
}

export async function dryRun(lab: Lab, scene: Scene, atEachPause?: () => void): Promise<DryRun> {
  const statements: Statement[] = [];
  const onStatement = (statement: Statement): void => {
    statements.push(statement);
    atEachPause?.();
  };
  const pauseAt: PausePoint | undefined = atEachPause && 'every';
  const before = scene.factsOf(scene.file);
  const result = await lab.puppet.with({ pauseAt, onStatement }, () => settle(scene.act()));
  scene.expectDone(result);
  const after = scene.factsOf(scene.file);
  if (statements.length === 0 && !sameFacts(before, after)) {
    throw new CheckFailure('The file changed, but not through a better-sqlite3 connection.');
  }
  return { statements, before, after, ending: endingOf(result) };
}

/** Makes a call, and finds its commit: however worded, the last statement begun in a transaction. */
export async function indexOfCommit(lab: Lab, act: () => Promise<unknown>): Promise<number> {
  let commit: number | undefined;
  const onStatement = ({ index, inTransaction }: Statement): void => {
    if (inTransaction) commit = index;
  };
  await lab.puppet.with({ onStatement }, act);
  if (commit === undefined)
    throw new CheckFailure('The call ran none of its SQL inside a transaction.');
  return commit;
}

export function expectWhole({ before, after }: DryRun, observed: Facts): void {
  if (sameFacts(observed, before) || sameFacts(observed, after)) return;
  throw new CheckFailure(
    'The file holds half a change: neither the state before the call nor the one after.',
    {
      comparison: compare({ before, after, [OBSERVED]: observed }),
      breach: hasOnlyGainedSchema(before, observed) ? undefined : TORN,
    },
  );
}
