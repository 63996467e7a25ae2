import type { Lab } from './lab.ts';

/** One claim about a hand-in, and the experiment that tests it. */
export interface Check {
  id: string;
  rules: string[];
  claim: string;
  points: number;
  /** The likely cause of a failure, for when the experiment has nothing more exact to say. */
  hint: string;
  /** Where to read: a page of this project and a heading in it. */
  read: string;
  /**
   * A simpler check that this one builds on. When both fail, this one is reported as blocked.
   * It still runs, so a prerequisite never costs a mark.
   */
  needs?: string;
  /** Spends its time waiting on a clock, so it gets a process to itself and overlaps the rest. */
  waits?: boolean;
  /** Passes by returning. Fails by throwing a `CheckFailure`, or by letting a `Thrown` out. */
  run(lab: Lab): Promise<void>;
}

export interface Step {
  title: string;
  checks: Check[];
}

export interface Chapter {
  number: number;
  /** The learner's file, and the class it exports. */
  fileName: string;
  exportName: string;
  steps: Step[];
  /** A hand-in known to be wrong, a check it must pass and a check it must fail. */
  control: { file: string; description: string; passes: string; fails: string };
  /** The check that shows a torn state under `--without-transaction`. */
  tornStateCheck: string;
}

export interface NumberedCheck extends Check {
  step: number;
}

export function checksOf(chapter: Chapter): NumberedCheck[] {
  return chapter.steps.flatMap(({ checks }, index) =>
    checks.map((check) => ({ ...check, step: index + 1 })),
  );
}
