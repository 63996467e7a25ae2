// What each check is worth, once the educator has had their say.
import { CEILINGS, checksOf, DEFAULT_SEED, markOf, rounded, sum } from '../../checker/index.ts';
import type { Band, NumberedCheck, Report } from '../../checker/index.ts';
import { chaptersOf } from '../chapters.ts';
import { chapterName, stepNames } from '../config.ts';
import type { Config } from '../config.ts';

const BANDS: Record<Band, string> = { harmful: 'does harm', unguarded: 'lacks a central promise' };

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

/** The checker's report, marked again with the educator's weights and ceilings. */
export function reweighed(report: Report, config: Config): Report {
  const counted = countedChecks(config);
  const checks = report.checks.flatMap((check) => {
    const points = counted.find(({ id }) => id === check.id)?.points;
    return points === undefined
      ? []
      : [{ ...check, maxScore: points, score: check.status === 'passed' ? points : 0 }];
  });
  const passed = checks.every(({ status }) => status === 'passed');
  return { ...report, ...markOf(checks, config.ceilings), checks, passed, next: undefined };
}

/** Rounded only once, so that every check passed is exactly the maximum. */
export function totalOf(reports: Report[]): number {
  return rounded(
    sum(
      reports.flatMap(({ held, score, checks }) =>
        held ? score : checks.map((check) => check.score),
      ),
    ),
  );
}

/** Each way in which a mark may differ from the one that `npm run check` gave the student. */
export function describeConfigChanges(config: Config): string[] {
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
  const ceilings = Object.entries(config.ceilings)
    .filter(([band, percent]) => percent !== CEILINGS[band as Band])
    .map(([band, percent]) => `${percent}% for a store that ${BANDS[band as Band]}`);
  return [
    seed !== DEFAULT_SEED &&
      `The seed was ${seed}, where npm run check uses ${DEFAULT_SEED} unless told otherwise.`,
    changed.length > 0 && `The weights were changed: ${changed.join(', ')}.`,
    ceilings.length > 0 && `The ceilings were changed: ${ceilings.join(', and ')}.`,
    drop.length > 0 && `These checks were not counted: ${drop.join(', ')}.`,
  ].filter((line) => line !== false);
}
