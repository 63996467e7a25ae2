// A student's deductions and bonuses. Each is a number of points that doesn't depend on what they
// earned, so one more point for their work is always one more point in their mark.
import { rounded } from '../../checker/index.ts';
import type { Adjustment, Finding } from '../record/results.ts';
import { forStudent } from '../shared/config.ts';
import type { Config } from '../shared/config.ts';
import { penaltyFor } from './lateness.ts';

export function adjustmentsOf(
  finding: Finding,
  { adjustments, overrides, late }: Config,
  maxScore: number,
): { adjustments: Adjustment[]; flags: string[] } {
  const { student } = finding;
  const pointsIn = (percent: number): number => rounded((maxScore * percent) / 100);
  const all = (forStudent(adjustments, student) ?? []).map(
    ({ points, percent, reason }): Adjustment => ({
      points: points ?? pointsIn(percent ?? 0),
      percent,
      reason,
    }),
  );
  const penalty = late && penaltyFor(finding, late, forStudent(late.extensions, student));
  if (penalty && 'percent' in penalty && penalty.percent > 0) {
    const { percent, reason } = penalty;
    all.unshift({ points: -pointsIn(percent), percent: -percent, reason, isLate: true });
  }
  if (!forStudent(overrides, student))
    return { adjustments: all, flags: penalty && 'flag' in penalty ? [penalty.flag] : [] };
  const unused =
    'The override is the whole mark, so no deduction, bonus or late penalty is applied.';
  return { adjustments: [], flags: all.length > 0 ? [unused] : [] };
}

export const kindOf = ({ isLate, points }: Adjustment): string =>
  isLate ? 'Late penalty' : points < 0 ? 'Deduction' : 'Bonus';

export const signed = (points: number): string => (points < 0 ? `−${-points}` : `+${points}`);

export const nameOf = (adjustment: Adjustment): string =>
  `${kindOf(adjustment)} of ${signed(adjustment.points)}`;
