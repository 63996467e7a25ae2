import type { Statement } from '../../puppet/protocol.ts';
import { ensure } from '../verdicts/expect.ts';
import { expectFacts } from '../observing/facts.ts';
import type { Lab } from '../lab.ts';
import type { Observer } from '../observing/observer.ts';
import { FALSE_SUCCESS } from '../verdicts/promises.ts';
import { dryRun, expectWhole } from './scene.ts';
import type { Act, Stage } from './scene.ts';

const DIES = 'suppose the process dies here';

/** One run is enough: at each pause, the files are copied as a crash would leave them. */
export async function crashAtEveryStatement(lab: Lab, stage: Stage): Promise<void> {
  const scene = await stage(lab);
  const images: { image: Observer; storyLength: number }[] = [];
  const run = await dryRun(lab, scene, () => {
    const image = scene.file.newCrashImage();
    if (image) images.push({ image, storyLength: lab.story.length });
  });
  for (const { image, storyLength } of images) {
    try {
      expectWhole(run, scene.factsOf(image));
    } catch (failure) {
      lab.story.breakOff(storyLength, DIES);
      throw failure;
    }
  }
  const last = { image: scene.file.crashImage(), storyLength: lab.story.length };
  lab.story.add('fault', DIES);
  expectFacts(
    run.after,
    scene.factsOf(last.image),
    'The call had returned, yet a crash undoes it.',
    {
      breach: FALSE_SUCCESS,
    },
  );
  // Backwards, because the story can only be cut shorter.
  for (const { image, storyLength } of [...images, last].toReversed()) {
    lab.story.breakOff(storyLength, DIES);
    await scene.afterwards?.(image);
  }
}

/** Makes a call, and really kills the process as it is about to run statement number `target`. */
export async function killAtStatement(lab: Lab, act: Act, target: number): Promise<void> {
  const { process } = lab.puppet;
  const killed = new Error('killed on purpose');
  const onStatement = ({ index }: Statement): void => {
    if (index !== target) return;
    lab.story.add('fault', 'the process is killed here, with SIGKILL');
    process.stop(killed);
    throw killed;
  };
  await lab.puppet.with({ pauseAt: target, onStatement }, act).catch((error: unknown) => {
    if (error !== killed) throw error;
  });
  ensure(!process.alive, 'The call ran fewer statements than it did the time before.');
  await process.gone;
}
