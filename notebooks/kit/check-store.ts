// Runs the real checker as a command, and draws its JSON.
import { spawnSync } from 'node:child_process';
import { NOTHING_YET, record } from './journal.js';
import { isPassed, reportView } from './views/report.js';
import type { Check, Report } from './views/report.js';
import { display, note } from './views/view.js';
import type { View } from './views/view.js';
import { COMMAND, learnersFolder, ROOT, workspace } from './workspace.js';

export interface Selection {
  /** Without this, chapter 1. */
  chapter?: number;
  /** Without this, the whole chapter. */
  steps?: number[];
  /** Leaves out what only Unit B teaches. */
  asFarAs?: 'unit A';
  /** The name to keep the result under, for the hand-in. */
  keepAs?: string;
}

/** Unit A teaches all of steps 1 to 4, and these rules from the later steps. */
const UNIT_A_RULES = ['T1', 'T2', 'E1', 'E2', 'S1', 'S2'];
const TEAR = 'rollback-on-throw';

function isInUnitA({ step, rules }: Check): boolean {
  return step <= 4 || rules.every((rule) => UNIT_A_RULES.includes(rule));
}

function runChecker(chapter: number, ...flags: string[]): Report {
  const path = chapter === 1 ? workspace.storeFile : learnersFolder();
  const { stdout, stderr } = spawnSync(
    process.execPath,
    [COMMAND, 'check', path, `--chapter=${chapter}`, '--json', ...flags],
    { cwd: ROOT, encoding: 'utf8', maxBuffer: Infinity, env: { ...process.env, INIT_CWD: ROOT } },
  );
  const report = stdout ? (JSON.parse(stdout) as Report & { error?: string }) : { error: stderr };
  if (report.error !== undefined) throw new Error(`The checker could not run. ${report.error}`);
  return report as Report;
}

export const passesUnitA = (): boolean =>
  runChecker(1, '--step=1,2,3,4,5,6').checks.filter(isInUnitA).every(isPassed);

function show(view: View, keepAs: string | undefined, passed: boolean): void {
  if (keepAs) record(keepAs, () => ({ passed, shown: view.text }));
  display(view, keepAs ? { id: keepAs, passed } : undefined);
}

export function checkStore({ chapter = 1, steps, asFarAs, keepAs }: Selection = {}): void {
  const whole = runChecker(chapter, ...(steps ? [`--step=${steps.join(',')}`] : []));
  if (!asFarAs) return show(reportView(whole), keepAs, whole.checks.every(isPassed));

  const checks = whole.checks.filter(isInUnitA);
  const shortfall = checks.find((check) => !isPassed(check));
  // A blocked check has no story of its own to tell.
  const failed = [...checks, ...whole.checks].find(({ status }) => status === 'failed');
  const first = shortfall && (failed ?? shortfall);
  show(
    reportView({ ...whole, checks, first, fixFirst: undefined, held: undefined }),
    keepAs,
    !shortfall,
  );
}

const tearIn = ({ checks }: Report): Check | undefined => checks.find(({ id }) => id === TEAR);

/** The learner's own negative control. It returns what the observer saw of the count. */
export function checkWithoutTransaction({ keepAs }: Pick<Selection, 'keepAs'> = {}): string {
  if (tearIn(runChecker(1, '--step', '5'))?.status !== 'passed') {
    show(
      note('Your store has no working transaction to take away. Finish step 5 first.'),
      keepAs,
      false,
    );
    return NOTHING_YET;
  }
  const report = runChecker(1, '--step', '5', '--without-transaction');
  const first = tearIn(report);
  const count = first?.evidence?.comparison?.rows.find(({ differs }) => differs)?.cells.at(-1);
  show(reportView({ ...report, first }), keepAs, count !== undefined);
  return count ?? 'no change';
}
