// What each check is worth, once the educator has had their say.
import { CHAPTERS } from '../../checker/chapters/index.ts';
import { DEFAULT_SEED } from '../../checker/grade.ts';
import { checksOf } from '../../checker/harness/check.ts';
import type { Chapter, NumberedCheck } from '../../checker/harness/check.ts';
import type { Report } from '../../checker/results.ts';
import type { Config } from './config.ts';

export const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
export const rounded = (value: number): number => Math.round(value * 100) / 100;

export const chaptersOf = (config: Config): Chapter[] =>
  CHAPTERS.filter(({ number }) => config.chapters.includes(number));

/** The checks that count, each with its points. A step's weight is shared among its checks. */
export function countedChecks(config: Config): NumberedCheck[] {
  const { weights, drop } = config;
  const kept = chaptersOf(config)
    .flatMap(checksOf)
    .filter(({ id }) => !drop.includes(id))
    .map((check) => ({ ...check, points: weights[check.id] ?? check.points }));
  return kept.map((check) => {
    const total = sum(kept.filter(({ step }) => step === check.step).map(({ points }) => points));
    const wanted = weights[`step ${check.step}`] ?? total;
    return { ...check, points: total === 0 ? 0 : (check.points * wanted) / total };
  });
}

export function reweighed(report: Report, counted: NumberedCheck[]): Report {
  const checks = report.checks.flatMap((check) => {
    const points = counted.find(({ id }) => id === check.id)?.points;
    return points === undefined
      ? []
      : [{ ...check, maxScore: points, score: check.status === 'passed' ? points : 0 }];
  });
  const total = (key: 'score' | 'maxScore'): number =>
    rounded(sum(checks.map((check) => check[key])));
  return { ...report, checks, score: total('score'), maxScore: total('maxScore') };
}

/** Each way in which a mark may differ from the one that `npm run check` gave the student. */
export function departures({ seed, weights, drop }: Config): string[] {
  const changed = Object.entries(weights).map(([name, points]) => `${name} is worth ${points}`);
  return [
    seed !== DEFAULT_SEED &&
      `The seed was ${seed}, where npm run check uses ${DEFAULT_SEED} unless told otherwise.`,
    changed.length > 0 && `The weights were changed: ${changed.join(', ')}.`,
    drop.length > 0 && `These checks were not counted: ${drop.join(', ')}.`,
  ].filter((line) => line !== false);
}
