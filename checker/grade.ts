// From a file to a report.
import { bundle, bundleOwn } from './hand-in/bundle.ts';
import { displayPath } from './hand-in/locate.ts';
import { HandInError } from './hand-in/problem.ts';
import { checksOf, ownTitleOf } from './harness/assignment.ts';
import type { Assignment, Course, NumberedCheck } from './harness/assignment.ts';
import { runControl } from './harness/running/control.ts';
import type { Verdict } from './harness/verdicts/judge.ts';
import { openLane } from './harness/running/lane.ts';
import type { Setting } from './harness/running/lane.ts';
import { expectToLoad } from './harness/running/load.ts';
import type { Pool } from './harness/processes/pool.ts';
import { runChecks } from './harness/running/run-checks.ts';
import { CEILINGS, markOf } from './mark.ts';
import { REPORT_FORMAT } from './results.ts';
import type { CheckResult, Problem, Report } from './results.ts';

export const DEFAULT_SEED = 7;
export const LARGEST_SEED = 2 ** 32 - 1;

const NOTHING_TO_MEND =
  'This is what your transaction prevents, and the checker has noticed. There is nothing to mend, and this run is not your mark.';

export interface Job {
  file: string;
  chapter: Assignment;
  /** For the report to name the next chapter. */
  course?: Course;
  checks: readonly NumberedCheck[];
  /** The checks were chosen by step. Even if they are all there, no ceiling applies. */
  isByStep?: boolean;
  seed: number;
  withoutTransaction: boolean;
  /** The project's folder. */
  root: string;
  /** Paths in the report are relative to this folder. */
  cwd: string;
  /** For a class, which runs the negative control once and not once for each student. */
  control?: Report['control'];
  /** The chapter's support, already bundled, for where the project's files are out of reach. */
  support?: string;
  /** Fewer lanes take longer and compute less, which pays when many runs share the cores. */
  mostLanes?: number;
  /** Called with each path that the verdict depends on, before it is read. */
  consult?: (path: string) => void;
}

async function examine(
  job: Job,
  pool: Pool,
  setting: Setting,
): Promise<{ verdicts: Verdict[]; problem?: Problem }> {
  try {
    const lane = openLane(
      pool,
      await bundle(job.file, { ...job, packages: setting.packages }),
      setting,
    );
    await expectToLoad(lane, job.chapter.exportName);
    return { verdicts: await runChecks(job.checks, lane, job.seed, job.mostLanes) };
  } catch (error) {
    if (!(error instanceof HandInError)) throw error;
    const { problem } = error;
    const where = problem.at ? `${problem.at.file}:${problem.at.line}: ` : '';
    const verdicts = job.checks.map((_check, index): Verdict =>
      index === 0
        ? { status: 'failed', message: where + problem.message }
        : { status: 'blocked', message: 'Needs a file that loads.' },
    );
    return { verdicts, problem };
  }
}

function toResults({ chapter, checks }: Job, verdicts: Verdict[]): CheckResult[] {
  const fellShort = new Set(
    checks.filter((_, index) => verdicts[index]?.status !== 'passed').map(({ id }) => id),
  );
  return checks.map(({ id, step, rules, claim, points, needs, promise }, index) => {
    const verdict = verdicts[index] as Verdict;
    const score = verdict.status === 'passed' ? points : 0;
    const result = {
      id,
      chapter: chapter.number,
      step,
      rules,
      claim,
      score,
      maxScore: points,
      ...(verdict.status === 'blocked' && { breach: promise }),
      ...verdict,
    };
    if (verdict.status !== 'failed' || !needs || !fellShort.has(needs)) return result;
    const message = `This builds on a check that doesn't pass yet: "${checks.find((each) => each.id === needs)?.claim}".`;
    // A check that sets the ceiling keeps its evidence, so that the learner can see why.
    if (verdict.breach?.band === 'harmful') return result;
    if (verdict.breach && verdict.evidence?.comparison)
      return { ...result, status: 'blocked', message: `${message} ${verdict.message}` };
    return { ...result, status: 'blocked', message, evidence: undefined };
  });
}

function nextAfter({ chapter, course }: Job): Report['next'] {
  const next = course?.find(({ number }) => number === chapter.number + 1);
  return next && { chapter: next.number, title: next.title, fileName: next.fileName };
}

export async function supportOf(
  { support, packages }: Assignment,
  root: string,
): Promise<string | undefined> {
  return support && (await bundleOwn(root, support, packages)).code;
}

export async function grade(job: Job, pool: Pool): Promise<Report> {
  const { chapter, seed, withoutTransaction } = job;
  const support = job.support ?? (await supportOf(chapter, job.root));
  const setting = { support, packages: chapter.packages ?? [], withoutTransaction };
  const [{ verdicts, problem }, control] = await Promise.all([
    examine(job, pool, setting),
    job.control ?? runControl(chapter, job.root, pool, seed, setting),
  ]);
  const untrusted: Verdict = {
    status: 'error',
    message: `The negative control failed. ${control.message}`,
  };
  const checks = toResults(job, control.caught ? verdicts : verdicts.map(() => untrusted));

  const isWhole = checks.length === checksOf(chapter).length;
  const mark = markOf(
    checks,
    isWhole && !job.isByStep && !withoutTransaction ? CEILINGS : undefined,
    withoutTransaction ? chapter.tornStateCheck : undefined,
  );
  const tornState = checks.find(
    ({ id, status }) => withoutTransaction && id === chapter.tornStateCheck && status === 'failed',
  );
  if (tornState?.evidence) tornState.evidence.advice = NOTHING_TO_MEND;
  const passed = checks.length > 0 && checks.every(({ status }) => status === 'passed');
  return {
    format: REPORT_FORMAT,
    passed,
    ...mark,
    seed,
    chapter: chapter.number,
    title: ownTitleOf(chapter),
    file: displayPath(job.file, job.cwd),
    withoutTransaction,
    steps: chapter.steps.flatMap(({ title, checks: all }, index) => {
      const count = checks.filter(({ step }) => step === index + 1).length;
      const shown = count < all.length ? `${title} (in part)` : title;
      return count > 0 ? { step: index + 1, title: shown } : [];
    }),
    problem,
    next: passed && isWhole ? nextAfter(job) : undefined,
    control,
    checks,
  };
}
