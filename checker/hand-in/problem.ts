import type { Problem, SourceLine } from '../results.ts';

/** The hand-in can't be run. That is the learner's to fix, and no fault of the checker. */
export class HandInError extends Error {
  readonly problem: Problem;

  constructor(message: string, at?: SourceLine) {
    super(message);
    this.problem = { message, at };
  }
}
