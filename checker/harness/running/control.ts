// A checker that passes everything looks just like a class that has learned everything. So each
// run also grades a hand-in that is known to be wrong, in a process that the learner's never sees.
import { bundleOwn } from '../../hand-in/bundle.ts';
import type { Report } from '../../results.ts';
import { checksOf } from '../assignment.ts';
import type { Assignment } from '../assignment.ts';
import { openLane } from './lane.ts';
import type { Setting } from './lane.ts';
import type { Pool } from '../processes/pool.ts';
import { runChecks } from './run-checks.ts';

export async function runControl(
  chapter: Assignment,
  root: string,
  pool: Pool,
  seed: number,
  setting: Setting,
): Promise<Report['control']> {
  const { file, description, passes, fails } = chapter.control;
  const checks = [passes, fails].flatMap((id) =>
    checksOf(chapter).filter((check) => check.id === id),
  );
  const missed = (why: string): Report['control'] => ({
    caught: false,
    message: `${description} ${why}`,
  });
  try {
    const lane = openLane(pool, await bundleOwn(root, file, chapter.packages), {
      ...setting,
      withoutTransaction: false,
    });
    const [sound, unsound] = await runChecks(checks, lane, seed);
    // Its failure proves nothing unless it can also pass: it might just be broken all through.
    if (sound?.status !== 'passed') return missed(`could not be tried. ${sound?.message}`);
    if (unsound?.status !== 'failed') return missed(`did not fail the check "${fails}".`);
    return { caught: true, message: `${description} was caught.` };
  } catch (error) {
    return missed(`could not be tried. ${(error as Error).message}`);
  }
}
