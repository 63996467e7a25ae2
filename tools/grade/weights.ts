// What each check is worth, once the educator has had their say.
import { DEFAULT_SEED } from '../../checker/grade.ts';
import { checksOf } from '../../checker/harness/check.ts';
import type { NumberedCheck } from '../../checker/harness/check.ts';
import type { Report } from '../../checker/results.ts';
import { chaptersOf } from './chapters.ts';
import { chapterName, stepNames } from './config.ts';
import type { Config } from './config.ts';

export const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
export const rounded = (value: number): number => Math.round(value * 100) / 100;

/** Shares each group's weight, where it has one, among its checks in proportion. */
function shared(
  checks: NumberedCheck[],
  { weights }: Config,
  namesOfGroup: (check: NumberedCheck) => string[],
): NumberedCheck[] {
  return checks.map((check) => {
    const names = namesOfGroup(check);
    const wanted = names.map((name) => weights[name]).find((weight) => weight !== undefined);
    if (wanted === undefined) return check;
    const group = checks.filter((other) => namesOfGroup(other)[0] === names[0]);
    const total = sum(group.map(({ points }) => points));
    return { ...check, points: total === 0 ? 0 : (check.points * wanted) / total };
  });
}

/** The checks that count, each with its points: weighed by check, then by step, then by chapter. */
export function countedChecks(config: Config): NumberedCheck[] {
  const { weights, drop } = config;
  const kept = chaptersOf(config)
    .flatMap(checksOf)
    .filter(({ id }) => !drop.includes(id))
    .map((check) => ({ ...check, points: weights[check.id] ?? check.points }));
  return shared(shared(kept, config, stepNames), config, (check) => [chapterName(check)]);
}

export const pointsOf = (counted: NumberedCheck[], chapter: number): number =>
  rounded(sum(counted.filter((check) => check.chapter === chapter).map(({ points }) => points)));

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
export function departures(config: Config): string[] {
  const { seed, weights } = config;
  // One config may serve several assignments, and speak of chapters that this one leaves out.
  const inPlay = new Set([
    'written',
    ...chaptersOf(config)
      .flatMap(checksOf)
      .flatMap((check) => [check.id, chapterName(check), ...stepNames(check)]),
  ]);
  const drop = config.drop.filter((id) => inPlay.has(id));
  const changed = Object.entries(weights)
    .filter(([name]) => inPlay.has(name))
    .map(([name, points]) => `${name} is worth ${points}`);
  return [
    seed !== DEFAULT_SEED &&
      `The seed was ${seed}, where npm run check uses ${DEFAULT_SEED} unless told otherwise.`,
    changed.length > 0 && `The weights were changed: ${changed.join(', ')}.`,
    drop.length > 0 && `These checks were not counted: ${drop.join(', ')}.`,
  ].filter((line) => line !== false);
}
