import { CheckFailure } from '../verdicts/failures.ts';
import type { FailureDetails } from '../verdicts/failures.ts';
import { Thrown } from '../calls/remote.ts';

/** Adds advice that only the check can give, because it knows what it put in the file. */
export async function withAdvice<T>(
  action: Promise<T>,
  causeOf: (seen: FailureDetails) => string | false | undefined,
): Promise<T> {
  try {
    return await action;
  } catch (error) {
    const failure = error instanceof Thrown ? error.asFailure() : error;
    if (failure instanceof CheckFailure)
      failure.details.advice ??= causeOf(failure.details) || undefined;
    throw failure;
  }
}

/** The advice for a call that refused with `code`, where it had to succeed. */
export const ifRefused =
  (code: string, advice: string) =>
  ({ thrown }: FailureDetails): string | false =>
    Boolean(thrown?.text.endsWith(`[${code}]`)) && advice;
