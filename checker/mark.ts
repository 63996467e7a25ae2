// From checks to a mark. Points say how much is done, and a ceiling whether it can be trusted.
import type { Band, CheckResult, Mark } from './results.ts';

/** Each band's ceiling, in per cent of the chapter's maximum. */
export type Ceilings = Record<Band, number>;

export const CEILINGS: Ceilings = { harmful: 50, unguarded: 70 };

export const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
export const rounded = (value: number): number => Math.round(value * 100) / 100;
const isFailed = ({ status }: CheckResult): boolean => status === 'failed';

/** The breach with the lowest ceiling. A check that is worth no points sets none. */
function worstBreach(checks: CheckResult[], ceilings: Ceilings) {
  // In a tie a failed check wins, because it has more to show than a blocked one.
  return [...checks.filter(isFailed), ...checks]
    .filter((check) => check.maxScore > 0)
    .flatMap((check) =>
      [check.breach, check.lesserBreach].flatMap((breach) =>
        breach ? { check, breach, percent: ceilings[breach.band] } : [],
      ),
    )
    .toSorted((left, right) => left.percent - right.percent)[0];
}

/**
 * Without `ceilings` the mark is the points, as it is for a part of a chapter.
 *
 * The check to fix first is the one that holds the mark down, or else `preferred` if that failed,
 * or else the first that failed.
 */
export function markOf(
  checks: CheckResult[],
  ceilings: Ceilings | undefined,
  preferred?: string,
): Mark {
  const points = rounded(sum(checks.map(({ score }) => score)));
  const maxScore = rounded(sum(checks.map((check) => check.maxScore)));
  const worst = ceilings && worstBreach(checks, ceilings);
  const ceiling = worst ? rounded((maxScore * worst.percent) / 100) : maxScore;
  const holding = points > ceiling ? worst : undefined;
  const failed = checks.filter(isFailed);
  const first = holding?.check.evidence
    ? holding.check
    : (failed.find(({ id }) => id === preferred) ?? failed[0]);
  return {
    score: Math.min(points, ceiling),
    maxScore,
    points,
    ceiling,
    brokenPromise: worst && { ...worst.breach, check: worst.check.id },
    held: holding && `${points} points, held to ${ceiling}, because ${holding.breach.because}.`,
    fixFirst: first?.id,
  };
}
