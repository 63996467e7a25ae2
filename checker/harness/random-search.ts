import * as fc from 'fast-check';
import { CheckFailure, Stopped } from './failures.ts';
import type { Lab } from './lab.ts';
import { Thrown } from './remote.ts';

/** Plays seeded random stories. A failure is shrunk, then played again to fail the check. */
export async function searchForFailure<Story>(
  lab: Lab,
  stories: fc.Arbitrary<Story>,
  count: number,
  play: (lab: Lab, story: Story) => Promise<void>,
): Promise<void> {
  // A hang would take seconds to repeat for each smaller story, so it ends the search as it is.
  let fatal: { error: unknown } | undefined;
  const property = fc.asyncProperty(stories, async (story) => {
    if (fatal) return;
    await play(lab, story).catch((error: unknown) => {
      if (error instanceof Thrown || (error instanceof CheckFailure && !(error instanceof Stopped)))
        throw error;
      fatal = { error };
    });
  });
  const { counterexample } = await fc.check(property, {
    seed: lab.seed,
    numRuns: count,
    unbiased: true,
  });
  if (fatal) throw fatal.error;
  if (!counterexample) return;
  await play(lab, counterexample[0]);
  throw new CheckFailure('This story went wrong once, and right when it was played again.', {
    advice: 'Something in the store depends on chance, on the clock, or on a global variable.',
  });
}
