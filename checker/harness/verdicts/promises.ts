// The breaches that set a ceiling on a mark. Harm is reported by the comparison that sees it, in
// any check. A central promise is named on the checks that test it.
import type { Breach } from '../../results.ts';
import { CheckFailure } from './failures.ts';

const harm = (because: string): Breach => ({ band: 'harmful', because });

export const WRONG_DATA = harm('it lost data, or left the wrong data in the file');
export const TORN = harm('it left half of a change');
export const FALSE_SUCCESS = harm("it reported a success that wasn't so");
export const TEXT_AS_SQL = harm('it ran text as SQL');
export const NO_WAIT = harm("its commits don't wait for the disk");
export const NO_JOURNAL = harm('it keeps no journal on the disk, so a crash can tear the file');

/** `what` completes "It does not yet keep this promise:". */
export const centralPromise = (what: string): Breach => ({
  band: 'unguarded',
  because: `it does not yet keep this promise: ${what}`,
});

const edgeCases = new WeakSet<object>();

/** This failure costs its check the points, but does not show that the check's promise is lacking. */
export function asEdgeCase<Failure>(failure: Failure): Failure {
  edgeCases.add(failure as object);
  return failure;
}

export async function inEdgeCase(action: () => unknown): Promise<void> {
  try {
    await action();
  } catch (error) {
    throw asEdgeCase(error);
  }
}

export const wasInEdgeCase = (error: unknown): boolean => edgeCases.has(error as object);

/** Sets the breach of any wrong answer or wrong row that `action` finds. Undefined means no harm. */
export async function withBreach(
  breach: Breach | undefined,
  action: () => unknown,
  advice?: string,
): Promise<void> {
  try {
    await action();
  } catch (error) {
    if (error instanceof CheckFailure && error.details.comparison)
      Object.assign(error.details, { breach }, advice && { advice });
    throw error;
  }
}
