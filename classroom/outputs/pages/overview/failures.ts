// What the class got wrong in one chapter.
import type { Assignment, Content } from '../../../../checker/index.ts';
import { scoreIn } from '../../../record/results.ts';
import { groupBy } from '../../../shared/group-by.ts';
import { howMany } from '../../../shared/words.ts';
import type { MarkedClass } from '../../marked-class.ts';
import { aside, list, plain, quiet, section } from '../page.ts';
import { bar, namesOf } from './parts.ts';

const MOST_TO_RETEACH = 5;

/** Stores that scored 0 are left out: one that doesn't load, or was never begun, fails every rule. */
export function failuresIn(
  { results, reports, scheme, coursework }: MarkedClass,
  { number }: Assignment,
): Content {
  const tried = results.students.filter((row) => row.status === 'graded' && scoreIn(row, number));
  const checks = scheme.checks.filter(({ chapter }) => chapter === number);
  const titled = (text: string): string =>
    scheme.chapters.length > 1 ? `${text} in chapter ${number}` : text;
  const start = section(`reteach-${number}`, titled('What to reteach'));

  const failing = groupBy(tried, (row) => checks.filter(({ id }) => row.checks?.[id] === 'failed'));
  if (failing.size === 0) return [start, quiet('No store that earned a point has failed a check.')];
  const stuckAt = groupBy(tried, ({ slug }) => {
    const first = reports.get(slug)?.find(({ chapter }) => chapter === number)?.fixFirst;
    return checks.filter(({ id }) => id === first);
  });
  const stumbles = [...stuckAt]
    .toSorted(([, left], [, right]) => right.length - left.length)
    .slice(0, MOST_TO_RETEACH)
    .map(([{ step, claim, hint, read }, rows]) => [
      [plain('b', howMany(rows.length, 'student')), namesOf(rows)],
      `Step ${step}: ${claim}`,
      [hint, aside(read)],
    ]);

  const byRule = [...groupBy([...failing], ([{ rules }]) => rules.slice(0, 1))]
    .map(([rule, own]) => ({
      rule,
      own: own.toSorted(([, left], [, right]) => right.length - left.length),
      rows: tried.filter((row) => own.some(([, rows]) => rows.includes(row))),
    }))
    .toSorted((left, right) => right.rows.length - left.rows.length)
    .map(({ rule, own, rows }) => [
      [plain('b', `${rule} `), coursework.rules?.[number]?.[rule]],
      own.map(([{ claim }, { length }]) => aside(`${claim} (${length})`)),
      [bar(rows.length, tried.length, 'bad'), namesOf(rows)],
    ]);

  return [
    start,
    quiet(
      'Each student is counted once, at the check that their feedback says to fix first. Other failures often follow from it.',
    ),
    list(['Who', 'Check', 'What it needs'], stumbles, { stacks: true }),
    section(`rules-${number}`, titled('Failures by rule')),
    quiet(
      `Among the ${howMany(tried.length, 'store')} that earned any points. A check is counted under the first rule that it names. One that was blocked by an earlier failure is not counted.`,
    ),
    list(['Rule', 'Checks that failed', 'Students'], byRule, { stacks: true }),
  ];
}
