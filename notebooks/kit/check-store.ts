// Runs the real checker as a command, and shows what it drew.
import { spawnSync } from 'node:child_process';
import type { CheckResult, DrawnReport } from '../../checker/results.js';
import { NOTHING_YET, record } from './journal.js';
import { display, note } from './views/view.js';
import type { View } from './views/view.js';
import { COMMAND, learnersFolder, ROOT, workspace } from './workspace.js';

export interface Selection {
  /** Without this, chapter 1. */
  chapter?: number;
  /** Without this, the whole chapter. */
  steps?: number[];
  /** Adds the checks that test no rule of the contract but these. */
  rules?: string[];
  /** Runs the checks that Unit A prepares for, in place of `steps`. */
  asFarAs?: 'unit A';
  /** The name to keep the result under, for the hand-in. */
  keepAs?: string;
}

/** Unit A teaches all of checker steps 1 to 4, and these rules from the later ones. */
const UNIT_A = ['--step=1,2,3,4', '--rules=T1,T2,E1,E2,S1,S2'];

export function checkPath(path: string, ...flags: string[]): DrawnReport {
  const { stdout, stderr } = spawnSync(
    process.execPath,
    [COMMAND, 'check', path, '--json', '--html', ...flags],
    { cwd: ROOT, encoding: 'utf8', maxBuffer: Infinity, env: { ...process.env, INIT_CWD: ROOT } },
  );
  const report = stdout ? JSON.parse(stdout) : { error: stderr };
  if (report.error !== undefined) throw new Error(`The checker could not run. ${report.error}`);
  return report;
}

function runChecker(chapter: number, ...flags: string[]): DrawnReport {
  const path = chapter === 1 ? workspace.storeFile : learnersFolder();
  return checkPath(path, `--chapter=${chapter}`, ...flags);
}

export const viewOf = ({ html, text }: DrawnReport): View => ({ html: { markup: html }, text });

function show(view: View, keepAs: string | undefined, passed: boolean): void {
  if (keepAs) record(keepAs, () => ({ passed, shown: view.text }));
  display(view, keepAs ? { id: keepAs, passed } : undefined);
}

export const passesUnitA = (): boolean => runChecker(1, ...UNIT_A).passed;

export function checkStore({ chapter = 1, steps, rules, asFarAs, keepAs }: Selection = {}): void {
  const flags = [
    ...(steps ? [`--step=${steps.join(',')}`] : []),
    ...(rules ? [`--rules=${rules.join(',')}`] : []),
  ];
  const report = runChecker(chapter, ...(asFarAs ? UNIT_A : flags));
  show(viewOf(report), keepAs, report.passed);
}

const rollbackCheck = ({ checks }: DrawnReport): CheckResult | undefined =>
  checks.find(({ id }) => id === 'rollback-on-throw');

export const rollsBack = (report: DrawnReport): boolean =>
  rollbackCheck(report)?.status === 'passed';

/** The count that the observer found after work threw, if it is not the one from before. */
export function tornCount(report: DrawnReport): string | undefined {
  const rows = rollbackCheck(report)?.evidence?.comparison?.rows;
  return rows?.find(({ differs }) => differs)?.cells.at(-1);
}

/** Checks the store with its transaction taken away. Returns the count that is left in the file. */
export function checkWithoutTransaction({ keepAs }: Pick<Selection, 'keepAs'> = {}): string {
  if (!rollsBack(runChecker(1, '--step=5'))) {
    const text = 'Your store has no working transaction to take away. Finish checker step 5 first.';
    show(note(text), keepAs, false);
    return NOTHING_YET;
  }
  const report = runChecker(1, '--step=5', '--without-transaction');
  const count = tornCount(report);
  show(viewOf(report), keepAs, count !== undefined);
  return count ?? 'no change';
}
