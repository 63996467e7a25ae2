// The report of one run. It is plain data: the JSON output is exactly this, and every other view
// is drawn from it. The notebooks' kit imports these types, so this file has no imports of its own.

export const REPORT_FORMAT = 1;

export type Status = 'passed' | 'failed' | 'blocked' | 'error';

export interface SourceLine {
  file: string;
  line: number;
  text: string;
}

/** One thing that happened. The lines inside a call have a `depth` one greater than the call's. */
export interface StoryLine {
  kind: 'call' | 'ending' | 'sql' | 'note' | 'fault';
  depth: number;
  text: string;
  /** For SQL: the learner's line that ran it. It has none when the check's own work ran it. */
  at?: SourceLine;
  /** For SQL: the code it failed with. */
  error?: string;
}

/** Expected values beside observed ones. The last column is what was observed. */
export interface Comparison {
  columns: string[];
  rows: { label: string; cells: string[]; differs: boolean }[];
  rowsLeftOut: number;
}

export interface Evidence {
  story: StoryLine[];
  comparison?: Comparison;
  at?: SourceLine;
  advice: string;
  read: string;
}

/** `harmful`: the store did harm in ordinary use. `unguarded`: it lacks a central promise. */
export type Band = 'harmful' | 'unguarded';

/** Why a store can't be trusted. */
export interface Breach {
  band: Band;
  /** Completes "held to 50, because…". */
  because: string;
}

export interface CheckResult {
  id: string;
  chapter: number;
  step: number;
  rules: string[];
  claim: string;
  status: Status;
  score: number;
  maxScore: number;
  message: string;
  /** The most serious promise that this check shows to be broken, if any. */
  breach?: Breach;
  /** When `breach` is harmful: the central promise that this check tests, which is broken too. */
  lesserBreach?: Breach;
  evidence?: Evidence;
  /** The start of what the learner's code printed during this check. */
  printed?: string;
}

/** Why a hand-in could not be run at all. */
export interface Problem {
  message: string;
  at?: SourceLine;
}

export interface Mark {
  /** The lower of `points` and `ceiling`. */
  score: number;
  maxScore: number;
  /** What the checks that passed are worth. */
  points: number;
  /** The most that a store with `brokenPromise` can score. Without one, it is `maxScore`. */
  ceiling: number;
  /** The most serious breach, and the id of the check that shows it. */
  brokenPromise?: Breach & { check: string };
  /** Where the ceiling is below the points: "92 points, held to 50, because…". */
  held?: string;
  /** The id of the check to fix first, when any has failed. */
  fixFirst?: string;
}

export interface Report extends Mark {
  format: typeof REPORT_FORMAT;
  passed: boolean;
  seed: number;
  chapter: number;
  /** Only for an educator's own problem, whose `chapter` is always 1. */
  title?: string;
  file: string;
  withoutTransaction: boolean;
  steps: { step: number; title: string }[];
  problem?: Problem;
  /** Where to go on, once a whole chapter has been passed. */
  next?: { chapter: number; title: string; fileName: string };
  /** Whether the checks caught a store that is known to be wrong. If not, there is no mark. */
  control: { caught: boolean; message: string };
  checks: CheckResult[];
}

/** What `check --json --html` prints: the report, and its two drawings. */
export interface DrawnReport extends Report {
  html: string;
  text: string;
}

/** The check that `markOf` chose to show first, if any fell short. */
export const checkToFixFirst = ({ checks, fixFirst }: Report): CheckResult | undefined =>
  checks.find(({ id }) => id === fixFirst);

export function exitStatus(report: Report): 0 | 1 | 2 {
  if (report.checks.some((check) => check.status === 'error')) return 2;
  return report.passed ? 0 : 1;
}
