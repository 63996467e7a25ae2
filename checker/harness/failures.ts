// The ways a check ends early through the hand-in's doing. Any other exception is the checker's.
import type { Site } from '../hand-in/bundle.ts';
import type { Comparison } from '../results.ts';

export interface FailureDetails {
  advice?: string;
  comparison?: Comparison;
  site?: Site;
}

/** The hand-in did something that the contract rules out. */
export class CheckFailure extends Error {
  readonly details: FailureDetails;

  constructor(message: string, details: FailureDetails = {}) {
    super(message);
    this.details = details;
  }
}

/** The hand-in's process ended, or had to be ended. The message completes "readStock() …". */
export class Stopped extends CheckFailure {
  /** The innermost call that was under way. */
  method?: string;
}

/** The check needs a method that has only ever stopped its process. */
export class Blocked extends Error {
  constructor(method: string) {
    super(`Needs ${method}, which has twice failed to come back.`);
  }
}
