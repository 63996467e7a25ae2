import type { Breach } from '../results.ts';
import type { Lab } from './lab.ts';

/** One claim about a hand-in, and the experiment that tests it. */
export interface Check {
  id: string;
  rules: string[];
  claim: string;
  points: number;
  /** The central promise that this check tests. Until it passes, the mark is held to 70. */
  promise?: Breach;
  /** The check misuses the store on purpose, so a wrong file here does not count as harm. */
  seesNoHarm?: boolean;
  /** What a store does to pass. It is shown when no cause is known, so it must not guess one. */
  hint: string;
  /** Where to read, such as a page and a heading in it. Default: the contract. */
  read?: string;
  /**
   * A simpler check that this one builds on. When both fail, this one is reported as blocked.
   * It still runs, so a prerequisite never costs a mark.
   */
  needs?: string;
  /** Spends its time waiting on a clock, so it starts first, in an extra lane, and overlaps the rest. */
  waits?: boolean;
  /** Passes by returning. Fails by throwing a `CheckFailure`, or by letting a `Thrown` out. */
  run(lab: Lab): Promise<void>;
}

export interface Step {
  title: string;
  checks: Check[];
}

/** A pattern for an error's text, and the advice to give when a store throws that error. */
export type KnownMistake = [pattern: RegExp, advice: string];

export interface Assignment {
  number: number;
  title: string;
  /** The page that lists its rules. */
  contract: string;
  /** The learner's file, and the class it exports. */
  fileName: string;
  exportName: string;
  /** A module of the checker's that runs beside the hand-in, such as the store that it builds on. */
  support?: string;
  /** What the hand-in may import, beyond the usual. The first is loaded before any of its code runs. */
  packages?: string[];
  steps: Step[];
  /** Tried before the mistakes that every chapter shares. */
  mistakes?: KnownMistake[];
  /** For work that is done alone. The advice is the check's own, and the harness suggests no repair. */
  hintsOnly?: boolean;
  /** A hand-in known to be wrong, a check it must pass and a check it must fail. */
  control: { file: string; description: string; passes: string; fails: string };
  /** The check that shows a torn state under `--without-transaction`, if a call can tear at all. */
  tornStateCheck?: string;
  /** Only for an assignment that was loaded from an educator's folder. */
  origin?: Origin;
}

/** An educator's assignment, bundled, so that a sandbox can load it without the folder. */
export interface Source {
  code: string;
  map: string;
  /** The text of its contract. */
  contract?: string;
}

export interface Origin {
  folder: string;
  source: Source;
  /** If it is a built-in chapter with checks added: their ids. Learners are not given those. */
  added?: string[];
}

/** The assignments that are graded together, in order. */
export type Course = readonly Assignment[];

/** Without a `number`, it is the first of its course. */
export function defineAssignment(
  assignment: Omit<Assignment, 'number'> & { number?: number },
): Assignment {
  return { number: 1, ...assignment };
}

export interface NumberedCheck extends Check {
  chapter: number;
  step: number;
  read: string;
  mistakes?: KnownMistake[];
  hintsOnly?: boolean;
}

export function checksOf(assignment: Assignment): NumberedCheck[] {
  const { number, contract, steps, mistakes, hintsOnly } = assignment;
  return steps.flatMap(({ checks }, index) =>
    checks.map((check) => ({
      ...check,
      read: check.read ?? contract,
      chapter: number,
      step: index + 1,
      mistakes,
      hintsOnly,
    })),
  );
}

/** A problem of the educator's own goes by its title, as it is no chapter of the course. */
export const ownTitleOf = ({ title, origin }: Assignment): string | undefined =>
  origin && !origin.added ? title : undefined;

/** The id of a check about one method: `crash-in` and `recordStock` make `crash-in-record-stock`. */
export function idFor(prefix: string, method: string): string {
  return `${prefix}-${method.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
}
