// A rival that is the hand-in's own code, for a check that doesn't know how to write to its tables.
import { settle, Thrown } from '../calls/remote.ts';
import type { Result } from '../calls/remote.ts';
import type { Lab } from '../lab.ts';
import type { Connection } from '../observing/connection.ts';
import { endingOf } from '../verdicts/expect.ts';
import { rivalAtEveryStatement } from './rival.ts';
import type { Aftermath } from './rival.ts';
import type { Act, Scene, Stage } from './scene.ts';

export interface RaceScene extends Scene {
  /** A call on a second object, which has its own connection to the same file. It may not be async. */
  rival: Act;
}

async function inTurn(scene: RaceScene, first: 'yours' | 'rival'): Promise<Aftermath> {
  const early = first === 'rival' ? await settle(scene.rival()) : undefined;
  // A rival that never changes anything would race with nothing.
  if (early instanceof Thrown) throw early;
  const yours = await settle(scene.act());
  if (!early) scene.expectDone(yours);
  const rival = early ?? (await settle(scene.rival()));
  return { yours: endingOf(yours), rival: endingOf(rival), facts: scene.factsOf(scene.file) };
}

/** Runs `rival` while another call stands still. Undefined if that call's lock keeps it out. */
export async function getInIfFree(
  lab: Lab,
  file: Scene['file'],
  rival: Act,
): Promise<Result | undefined> {
  if (!file.attempt('BEGIN EXCLUSIVE; ROLLBACK')) return undefined;
  lab.story.add('fault', 'another program gets in');
  return lab.puppet.with({ pauseAt: undefined, onStatement: undefined }, () => settle(rival()));
}

/** The rival runs in the puppet, so it can't wait for a call that is standing still. `queue` waits in its place. */
async function letRivalIn(
  lab: Lab,
  { file, rival }: RaceScene,
  queue: Connection,
): Promise<string | undefined> {
  const wasWaiting = queue.inTransaction;
  queue.releaseLocks();
  const result = await getInIfFree(lab, file, rival);
  if (result) return endingOf(result);
  // With a rollback journal, a writer can begin beside a reader, and then waits for it to finish.
  queue.run('BEGIN IMMEDIATE');
  if (!wasWaiting) lab.story.add('fault', 'another program takes the write lock');
  return undefined;
}

/** The two calls are first made in each order. Wherever the rival then gets in, they have to end as in one of those. */
export async function raceAtEveryStatement(lab: Lab, stage: Stage<RaceScene>): Promise<void> {
  const yoursFirst = await inTurn(await stage(lab), 'yours');
  const rivalFirst = await inTurn(await stage(lab), 'rival');
  await rivalAtEveryStatement(lab, async () => {
    const scene = await stage(lab);
    const queue = lab.connect(scene.file.path);
    return {
      act: () => scene.act(),
      rival: { write: () => letRivalIn(lab, scene, queue) },
      observe: () => scene.factsOf(scene.file),
      yoursFirst,
      rivalFirst,
    };
  });
}
