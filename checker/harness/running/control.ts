// A checker that passes everything looks just like a class that has learned everything. So each
// run also grades a hand-in that is known to be wrong, in a process that the learner's never sees.
import { bundleOwn } from '../../hand-in/bundle.ts';
import type { Report } from '../../results.ts';
import { checksOf } from '../assignment.ts';
import type { Assignment } from '../assignment.ts';
import { openLane } from './lane.ts';
import type { Setting } from './lane.ts';
import type { Pool } from '../processes/pool.ts';
import type { Verdict } from '../verdicts/judge.ts';
import { runChecks } from './run-checks.ts';

type Control = Report['control'];

const missed = ({ control }: Assignment, why: string): Control => ({
  caught: false,
  message: `${control.description} ${why}`,
});

/** Failing proves nothing unless the control can also pass: it might be broken all through. */
export function judgeControl(
  chapter: Assignment,
  verdictOf: (id: string) => Verdict | undefined,
): Control {
  const { description, passes, fails } = chapter.control;
  const sound = verdictOf(passes);
  if (sound?.status !== 'passed') return missed(chapter, `could not be tried. ${sound?.message}`);
  if (verdictOf(fails)?.status !== 'failed')
    return missed(chapter, `did not fail the check "${fails}".`);
  return { caught: true, message: `${description} was caught.` };
}

export async function runControl(
  chapter: Assignment,
  root: string,
  pool: Pool,
  seed: number,
  setting: Setting,
): Promise<Control> {
  const { file, passes, fails } = chapter.control;
  const ids = [passes, fails];
  const checks = ids.flatMap((id) => checksOf(chapter).filter((check) => check.id === id));
  try {
    const lane = openLane(pool, await bundleOwn(root, file, chapter.packages), {
      ...setting,
      withoutTransaction: false,
    });
    const verdicts = await runChecks(checks, lane, seed);
    return judgeControl(chapter, (id) => verdicts[ids.indexOf(id)]);
  } catch (error) {
    return missed(chapter, `could not be tried. ${(error as Error).message}`);
  }
}
