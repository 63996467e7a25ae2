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
  /** Runs the checks that Unit A prepares for, in place of `steps`. */
  asFarAs?: 'unit A';
  /** The name to keep the result under, for the hand-in. */
  keepAs?: string;
}

/** Unit A teaches all of steps 1 to 4, and these rules from the later steps. */
const UNIT_A = ['--step=1,2,3,4', '--rules=T1,T2,E1,E2,S1,S2'];

function runChecker(chapter: number, ...flags: string[]): DrawnReport {
  const path = chapter === 1 ? workspace.storeFile : learnersFolder();
  const { stdout, stderr } = spawnSync(
    process.execPath,
    [COMMAND, 'check', path, `--chapter=${chapter}`, '--json', '--html', ...flags],
    { cwd: ROOT, encoding: 'utf8', maxBuffer: Infinity, env: { ...process.env, INIT_CWD: ROOT } },
  );
  const report = stdout ? JSON.parse(stdout) : { error: stderr };
  if (report.error !== undefined) throw new Error(`The checker could not run. ${report.error}`);
  return report;
}

const viewOf = ({ html, text }: DrawnReport): View => ({ html: { markup: html }, text });

function show(view: View, keepAs: string | undefined, passed: boolean): void {
  if (keepAs) record(keepAs, () => ({ passed, shown: view.text }));
  display(view, keepAs ? { id: keepAs, passed } : undefined);
}

export const passesUnitA = (): boolean => runChecker(1, ...UNIT_A).passed;

export function checkStore({ chapter = 1, steps, asFarAs, keepAs }: Selection = {}): void {
  const stepFlags = steps ? [`--step=${steps.join(',')}`] : [];
  const report = runChecker(chapter, ...(asFarAs ? UNIT_A : stepFlags));
  show(viewOf(report), keepAs, report.passed);
}

const rollbackCheck = ({ checks }: DrawnReport): CheckResult | undefined =>
  checks.find(({ id }) => id === 'rollback-on-throw');

/** Checks the store with its transaction taken away. Returns the count that is left in the file. */
export function checkWithoutTransaction({ keepAs }: Pick<Selection, 'keepAs'> = {}): string {
  if (rollbackCheck(runChecker(1, '--step=5'))?.status !== 'passed') {
    const text = 'Your store has no working transaction to take away. Finish step 5 first.';
    show(note(text), keepAs, false);
    return NOTHING_YET;
  }
  const report = runChecker(1, '--step=5', '--without-transaction');
  const rows = rollbackCheck(report)?.evidence?.comparison?.rows;
  const count = rows?.find(({ differs }) => differs)?.cells.at(-1);
  show(viewOf(report), keepAs, count !== undefined);
  return count ?? 'no change';
}
