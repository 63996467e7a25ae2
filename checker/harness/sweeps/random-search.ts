import type { Arbitrary } from 'fast-check';
import { TooCostly } from '../observing/connection.ts';
import { CheckFailure, Stopped } from '../verdicts/failures.ts';
import type { Lab } from '../lab.ts';
import { Thrown } from '../calls/remote.ts';

/** Whatever had to be stopped would take seconds to repeat for each smaller story. */
function isWorthShrinking(error: unknown): boolean {
  if (error instanceof Stopped || error instanceof TooCostly) return false;
  return error instanceof Thrown || error instanceof CheckFailure;
}

/** Plays seeded random stories. A failure is shrunk, then played again to fail the check. */
export async function searchForFailure<Story>(
  lab: Lab,
  stories: Arbitrary<Story>,
  count: number,
  play: (lab: Lab, story: Story) => Promise<void>,
): Promise<void> {
  const fc = await import('fast-check'); // Slow to load, and most steps don't need it.
  let fatal: { error: unknown } | undefined;
  const property = fc.asyncProperty(stories, async (story) => {
    if (fatal) return;
    await play(lab, story).catch((error: unknown) => {
      if (isWorthShrinking(error)) throw error;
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
