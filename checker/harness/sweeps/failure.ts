import type { Fault, Statement } from '../../puppet/protocol.ts';
import { firstKeyword } from '../../puppet/sql-text.ts';
import { endingOf, ensure } from '../verdicts/expect.ts';
import { expectFacts, sameFacts } from '../observing/facts.ts';
import type { Lab } from '../lab.ts';
import { FALSE_SUCCESS } from '../verdicts/promises.ts';
import { settle, Thrown } from '../calls/remote.ts';
import type { Result } from '../calls/remote.ts';
import { dryRun, expectWhole } from './scene.ts';
import type { Act, DryRun, Scene, Stage } from './scene.ts';

const DISK_ERROR: Fault = { code: 'SQLITE_IOERR', message: 'disk I/O error' };
export const LOCKED: Fault = { code: 'SQLITE_BUSY', message: 'database is locked' };
export const DISK_FULL: Fault = {
  code: 'SQLITE_FULL',
  message: 'database or disk is full',
  rollsBack: true,
};

export function failAtStatement(lab: Lab, act: Act, target: number, fault: Fault): Promise<Result> {
  const onStatement = ({ index }: Statement): Fault | undefined => {
    if (index !== target) return undefined;
    const aftermath = fault.rollsBack ? ', and SQLite rolls back by itself' : '';
    lab.story.add('fault', `the checker fails the next statement${aftermath}`);
    return fault;
  };
  return lab.puppet.with({ pauseAt: target, onStatement }, () => settle(act()));
}

async function expectHonest(lab: Lab, scene: Scene, run: DryRun, result: Result): Promise<void> {
  const observed = scene.factsOf(scene.file);
  if (!(result instanceof Thrown)) {
    expectFacts(run.after, observed, "The call reported a success that the file doesn't show.", {
      breach: FALSE_SUCCESS,
    });
    const ending = endingOf(result);
    ensure(ending === run.ending, `Undisturbed, the call ${run.ending}. This time it ${ending}.`, {
      breach: FALSE_SUCCESS,
    });
    scene.file.expectNoLock();
    return scene.afterwards?.(scene.file);
  }
  expectWhole(run, observed);
  scene.file.expectNoLock();
  if (!sameFacts(observed, run.before)) return scene.afterwards?.(scene.file);
  lab.note('The fault has passed, and the same call is made again.');
  scene.expectDone(await settle(scene.act()));
}

/** For a call that runs too many statements to try each. If it runs fewer, it simply has to succeed. */
export async function failOneStatement(lab: Lab, stage: Stage, index: number): Promise<void> {
  const run = await dryRun(lab, await stage(lab));
  const scene = await stage(lab);
  await expectHonest(lab, scene, run, await failAtStatement(lab, scene.act, index, DISK_ERROR));
}

export async function failEveryStatement(lab: Lab, stage: Stage): Promise<void> {
  const run = await dryRun(lab, await stage(lab));
  const commit = run.statements.findLast(({ inTransaction }) => inTransaction);
  for (const { index, sql, inTransaction } of run.statements) {
    // The contract asks nothing about a failing ROLLBACK, so the sweep ends where undoing starts.
    if (firstKeyword(sql) === 'ROLLBACK') return;
    // A store is likelier to excuse a busy file than a broken disk, so try that too where it can arise.
    const mayBeBusy = !inTransaction || index === commit?.index;
    for (const fault of mayBeBusy ? [DISK_ERROR, LOCKED] : [DISK_ERROR]) {
      const scene = await stage(lab);
      await expectHonest(lab, scene, run, await failAtStatement(lab, scene.act, index, fault));
    }
  }
}
