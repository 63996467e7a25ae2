// The ways a check ends early. Any exception that is not a `CheckFailure`, a `Blocked` or a `Thrown`
// is no fault of the hand-in's, and leaves the run without a mark.
import type { Site } from '../../hand-in/bundle.ts';
import type { Breach, Comparison } from '../../results.ts';

export interface FailureDetails {
  /** The cause, where the evidence shows it. */
  advice?: string;
  comparison?: Comparison;
  site?: Site;
  /** What the failure shows beyond its check: the harm that was seen. */
  breach?: Breach;
  /** For a call that threw. `isWanted` says that it had to throw, but something else. */
  thrown?: { text: string; isWanted: boolean };
  /** For a call that returned the wrong value. */
  values?: { expected: unknown; returned: unknown };
  /** A full disk would look the same, so it counts only if it happens again with room to spare. */
  mayBeTheMachine?: boolean;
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

/** Something went wrong before the hand-in's code ran, or outside it. */
export class MachineFault extends Error {
  override toString(): string {
    return this.message;
  }
}
