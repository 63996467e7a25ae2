// The contract's central promises.
import { centralPromise, CheckFailure } from '../../index.ts';
import type { Check } from '../../index.ts';

export const PROMISES = {
  writes: centralPromise('a write that the rules allow goes through'),
  ids: centralPromise('a retry is called a duplicate, and another write under its id is refused'),
  figures: centralPromise('the takings and a sale that is looked up agree with the views'),
  lastYear: centralPromise("last year's rows are carried over"),
  future: centralPromise('a newer file is refused'),
};

/** Whichever check meets this failure, it shows that the promise is lacking. */
export async function promising(
  promise: keyof typeof PROMISES,
  expectation: Promise<unknown>,
): Promise<void> {
  await expectation.catch((error: unknown) => {
    if (error instanceof CheckFailure) error.details.breach ??= PROMISES[promise];
    throw error;
  });
}

/** For a corner of the contract. A till that stumbles only there keeps its promises, though harm is still harm. */
export const forPoints =
  (run: Check['run']): Check['run'] =>
  (lab) =>
    run(lab).catch((error: unknown) => {
      if (error instanceof CheckFailure && error.details.breach?.band === 'unguarded')
        error.details.breach = undefined;
      throw error;
    });
