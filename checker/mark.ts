// From checks to a mark. Points say how much is done, and a ceiling whether it can be trusted.
import type { Band, CheckResult, Mark } from './results.ts';

/** Each band's ceiling, in per cent of the chapter's maximum. */
export type Ceilings = Record<Band, number>;

export const CEILINGS: Ceilings = { harmful: 50, unguarded: 70 };

export const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
export const rounded = (value: number): number => Math.round(value * 100) / 100;

/** Without `ceilings` the mark is the points, as it is for a part of a chapter. */
export function markOf(checks: CheckResult[], ceilings: Ceilings | undefined): Mark {
  const points = rounded(sum(checks.map(({ score }) => score)));
  const maxScore = rounded(sum(checks.map((check) => check.maxScore)));
  const failed = checks.filter(({ status }) => status === 'failed');
  const unheld: Mark = {
    score: points,
    maxScore,
    points,
    ceiling: maxScore,
    brokenPromise: undefined,
    held: undefined,
    fixFirst: failed[0]?.id,
  };

  // A check that is worth nothing sets no ceiling. Of two with the same, one that failed tells more.
  const [gravest] = [...failed, ...checks]
    .filter((check) => check.maxScore > 0)
    .flatMap((check) =>
      [check.breach, check.lesserBreach].flatMap((breach) =>
        ceilings && breach ? { check, breach, percent: ceilings[breach.band] } : [],
      ),
    )
    .toSorted((left, right) => left.percent - right.percent);
  if (!gravest) return unheld;

  const { check, breach, percent } = gravest;
  const ceiling = rounded((maxScore * percent) / 100);
  const mark = { ...unheld, ceiling, brokenPromise: { ...breach, check: check.id } };
  if (points <= ceiling) return mark;
  return {
    ...mark,
    score: ceiling,
    held: `${points} points, held to ${ceiling}, because ${breach.because}.`,
    fixFirst: check.evidence ? check.id : mark.fixFirst,
  };
}
