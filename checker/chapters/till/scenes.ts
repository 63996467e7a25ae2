// Calls that are ready to be interrupted, or raced.
import { isDeepStrictEqual } from 'node:util';
import {
  CheckFailure,
  ensure,
  getInIfFree,
  raceAtEveryStatement,
  settle,
  Thrown,
} from '../../index.ts';
import type { Lab, Remote, Scene, Stage } from '../../index.ts';
import { isRead } from './model.ts';
import type { Call, Read, Write } from './model.ts';
import type { Samples } from './samples.ts';
import { Tills } from './tills.ts';

const REFUSALS = ['INVALID', 'ID_CONFLICT', 'NOT_ENOUGH', 'NOT_SOLD', 'OVER_REFUND'];
/** The rush ends, so that a till which reads again until nothing has changed can finish. */
const MOST_RIVALS = 40;

function sceneOf(tills: Tills, call: Call): Scene {
  const before = tills.done;
  return {
    file: tills.file,
    act: () => tills.make(call, 'till'),
    factsOf: (file) => tills.observe(file),
    expectDone(result) {
      if (!isRead(call)) tills.judge(call, result);
      else if (result instanceof Thrown) throw result;
    },
    async afterwards(file) {
      if (isRead(call)) return;
      const next = new Tills(file, before);
      await next.use('next');
      next.judge(call, await next.make(call));
    },
  };
}

export const calling =
  (opening: Write[], call: Call): Stage =>
  async (lab) =>
    sceneOf(await Tills.after(lab, opening), call);

/** For a call that the rules allow, so that any refusal is a failed statement in disguise. */
export const allowed =
  (opening: Write[], call: Call, flavour: string): Stage =>
  async (lab) => {
    const tills = await Tills.after(lab, opening);
    if (isRead(call)) {
      // An earlier answer is one that the call might fall back on.
      await tills.make(call);
      await tills.play(['refund', 'r2', 's1', flavour, 1]);
    }
    const scene = sceneOf(tills, call);
    async function act(): Promise<Remote> {
      const result = await settle(scene.act());
      if (!(result instanceof Thrown)) return result;
      ensure(
        !REFUSALS.includes(result.code ?? ''),
        `The call was refused with ${result.code}, which is not so.`,
      );
      throw result;
    }
    return { ...scene, act };
  };

/** A lesser failure must not hide harm that a later trial would see. It is played again, for its story. */
export async function expectAll(trials: (() => Promise<void>)[]): Promise<void> {
  const lesser: typeof trials = [];
  for (const trial of trials)
    await trial().catch((error: unknown) => {
      const failure = error instanceof Thrown ? error.asFailure() : error;
      // Its subclasses are for code that had to be stopped, which is slow to meet twice.
      if ((failure as object).constructor !== CheckFailure) throw error;
      const { breach } = (failure as CheckFailure).details;
      if (breach?.band === 'harmful') throw error;
      if (breach) lesser.unshift(trial);
      else lesser.push(trial);
    });
  for (const trial of lesser) await trial();
  ensure(lesser.length === 0, 'A call went wrong once, and right when it was made again.');
}

/** Gives the last one's answer. */
async function makeEach(tills: Tills, writes: Write[]): Promise<Remote> {
  for (const write of writes.slice(0, -1)) await tills.make(write);
  return tills.make(writes.at(-1) as Write);
}

export async function race(
  lab: Lab,
  opening: Write[],
  yours: Call,
  ...theirs: Write[]
): Promise<void> {
  await Tills.open(lab, ...opening, yours, ...theirs);
  await raceAtEveryStatement(lab, async () => {
    const tills = await Tills.after(lab, opening);
    await tills.use('rival');
    return { ...sceneOf(tills, yours), rival: () => makeEach(tills, theirs) };
  });
}

/** Another till gets in at every chance during one read. A till may give up and throw, but not mix two moments. */
export async function readInARush(lab: Lab, samples: Samples, read: Read): Promise<void> {
  const lines = samples.lines.slice(0, 2).map((line) => ({ ...line, tubs: MOST_RIVALS }));
  const tills = await Tills.after(lab, [
    ...lines.map(({ sku }): Write => ['receive', sku, 'shop', sku, 2 * MOST_RIVALS]),
    ['sell', 'large', 'shop', lines],
  ]);
  await tills.use('rival');
  const moments = [tills.answerTo(read)];
  let rivalsError: Thrown | undefined;
  async function letRivalIn(): Promise<undefined> {
    const round = moments.length;
    if (round > MOST_RIVALS || rivalsError) return;
    // The takings end as they began, so a mixture of two moments can't pass for a third.
    const writes: Write[] = [
      ['sell', `s${round}`, 'shop', lines.map((line) => ({ ...line, tubs: 1 }))],
      ...lines.map(({ sku }): Write => ['refund', `${sku}${round}`, 'large', sku, 1]),
    ];
    const result = await getInIfFree(lab, tills.file, () => makeEach(tills, writes));
    if (result instanceof Thrown) rivalsError = result;
    else if (result) {
      tills.done = [...tills.done, ...writes];
      moments.push(tills.answerTo(read));
    }
  }
  const answer = await lab.puppet.with({ pauseAt: 'every', onStatement: letRivalIn }, () =>
    settle(tills.make(read, 'till')),
  );
  if (rivalsError) throw rivalsError;
  ensure(
    answer instanceof Thrown || moments.some((moment) => isDeepStrictEqual(moment, answer.data)),
    `Another till got in ${moments.length - 1} times, and at no moment was that the answer.`,
  );
}
