// One hook, three kinds of fault. Each sweep visits every statement that a call runs, whatever
// those statements are, and so needs to know nothing about how the call is written.
import type { Fault, Statement } from '../puppet/protocol.ts';
import { firstKeyword } from '../puppet/sql-text.ts';
import { Refused } from './connection.ts';
import { endingOf } from './expect.ts';
import { compare, expectFacts, OBSERVED, sameFacts } from './facts.ts';
import type { Facts } from './facts.ts';
import { CheckFailure } from './failures.ts';
import type { Lab } from './lab.ts';
import type { Observer } from './observer.ts';
import { settle, Thrown } from './remote.ts';
import type { Remote, Result } from './remote.ts';

/** A call that is ready to be made, on a file of its own. */
export interface Scene {
  file: Observer;
  act(): Promise<Remote>;
  /** The part of a file that must be alike whenever the scene is played. */
  factsOf(file: Observer): Facts;
  /** Fails the check unless an undisturbed call has done its job. */
  expectDone(result: Result): void;
}

export type Stage<S = Scene> = (lab: Lab) => Promise<S>;

export const DISK_ERROR: Fault = { code: 'SQLITE_IOERR', message: 'disk I/O error' };
export const LOCKED: Fault = { code: 'SQLITE_BUSY', message: 'database is locked' };

type AtStatement = (index: number, statement: Statement) => Fault | void;

export function play(
  lab: Lab,
  act: () => Promise<Remote>,
  atStatement: AtStatement,
): Promise<Result> {
  let index = 0;
  return lab.puppet.with({ onPause: (statement) => atStatement(index++, statement) }, () =>
    settle(act()),
  );
}

/** Plays a scene undisturbed, to learn its statements and its two honest states. */
export async function dryRun(
  lab: Lab,
  scene: Scene,
  atStatement: () => void = () => {},
): Promise<DryRun> {
  const statements: Statement[] = [];
  const before = scene.factsOf(scene.file);
  const result = await play(lab, scene.act, (_index, statement) => {
    statements.push(statement);
    atStatement();
  });
  scene.expectDone(result);
  const after = scene.factsOf(scene.file);
  if (statements.length === 0 && !sameFacts(before, after)) {
    throw new CheckFailure('The file changed, but not through a better-sqlite3 connection.');
  }
  return { statements, before, after, ending: endingOf(result) };
}

export interface DryRun {
  statements: Statement[];
  before: Facts;
  after: Facts;
  ending: string;
}

export function expectWhole({ before, after }: DryRun, observed: Facts): void {
  if (sameFacts(observed, before) || sameFacts(observed, after)) return;
  throw new CheckFailure(
    'The file holds half a change: neither the state before the call nor the one after.',
    {
      comparison: compare({ before, after, [OBSERVED]: observed }),
    },
  );
}

export async function crashAtEveryStatement(lab: Lab, stage: Stage): Promise<void> {
  const scene = await stage(lab);
  const images: { image: Observer; storyLength: number }[] = [];
  const run = await dryRun(lab, scene, () => {
    images.push({ image: scene.file.crashImage(), storyLength: lab.story.length });
  });
  for (const { image, storyLength } of images) {
    try {
      expectWhole(run, scene.factsOf(image));
    } catch (failure) {
      lab.story.breakOff(storyLength, 'suppose the process dies here');
      throw failure;
    }
  }
  lab.story.add('fault', 'suppose the process dies here');
  expectFacts(
    run.after,
    scene.factsOf(scene.file.crashImage()),
    'The call had returned, yet a crash undoes it.',
  );
}

export async function failEveryStatement(
  lab: Lab,
  stage: Stage,
  faults = [DISK_ERROR],
): Promise<void> {
  const run = await dryRun(lab, await stage(lab));
  // The contract asks nothing about a failing ROLLBACK, so the sweep stops where undoing starts.
  const undoing = run.statements.findIndex(({ sql }) => firstKeyword(sql) === 'ROLLBACK');
  const count = undoing >= 0 ? undoing : run.statements.length;

  for (const fault of faults) {
    for (let target = 0; target < count; target++) {
      const scene = await stage(lab);
      const result = await play(lab, scene.act, (index) => {
        if (index !== target) return undefined;
        lab.story.add('fault', 'the checker makes the next statement fail');
        return fault;
      });
      scene.file.expectNoLock();
      const observed = scene.factsOf(scene.file);
      if (!(result instanceof Thrown)) {
        expectFacts(run.after, observed, "The call reported a success that the file doesn't show.");
        if (endingOf(result) === run.ending) continue;
        throw new CheckFailure(
          `The call ${endingOf(result)}, where it would otherwise have ${run.ending.replace(/^threw/, 'thrown')}.`,
        );
      }
      expectWhole(run, observed);
      if (!sameFacts(observed, run.before)) continue;
      lab.note('The fault has passed, and the same call is made again.');
      scene.expectDone(await settle(scene.act()));
    }
  }
}

/** Two calls that want the same file, and the endings they would have one after the other. */
export interface Race {
  act(): Promise<Remote>;
  rival: { description: string; write(): string };
  factsOf(): Facts;
  orders: Record<'yours first' | 'rival first', { yours: string; rival: string; facts: Facts }>;
}

function withCalls(yours: string, rival: string, facts: Facts): Facts {
  return new Map([['your call', yours], ["the rival's", rival], ...facts]);
}

function tryRival(lab: Lab, { rival }: Race): string | undefined {
  try {
    const ending = rival.write();
    lab.story.add('fault', `another program ${rival.description}`);
    return ending;
  } catch (error) {
    if (error instanceof Refused && error.code.startsWith('SQLITE_BUSY')) return undefined;
    throw error;
  }
}

/**
 * A rival that is refused changes nothing, so it simply tries again at the next statement. A new
 * run is needed only after it has got in. In the last run it never does, and goes second.
 */
export async function rivalAtEveryStatement(lab: Lab, stage: Stage<Race>): Promise<void> {
  for (let from: number | undefined = 0; from !== undefined;) {
    const race = await stage(lab);
    const start: number = from;
    let rival: string | undefined;
    from = undefined;
    const result = await play(lab, race.act, (index) => {
      if (rival !== undefined || index < start) return;
      rival = tryRival(lab, race);
      if (rival !== undefined) from = index + 1;
    });
    rival ??= tryRival(lab, race) ?? 'is still locked out';

    const observed = withCalls(endingOf(result), rival, race.factsOf());
    const orders = Object.entries(race.orders).map(
      ([name, order]) => [name, withCalls(order.yours, order.rival, order.facts)] as const,
    );
    if (orders.some(([, facts]) => sameFacts(facts, observed))) continue;
    throw new CheckFailure('The two calls ended in a way that neither order of them would give.', {
      comparison: compare({ ...Object.fromEntries(orders), [OBSERVED]: observed }),
      site: result instanceof Thrown ? result.thrown.value.site : undefined,
    });
  }
}
