// The educator's page for the whole class.
import { colour, rounded, tag } from '../../../checker/index.ts';
import type { Assignment, Content, Html, Hue, Report } from '../../../checker/index.ts';
import type { Scheme } from '../../marking/scheme.ts';
import { heldIn, isWaiting, scoreIn } from '../../record/results.ts';
import type { Results, Row } from '../../record/results.ts';
import { namesOf } from '../../shared/chapters.ts';
import { howMany } from '../../shared/words.ts';
import { filesOf, noteOn } from '../sheets/grades.ts';
import { list, page, plain, quiet } from './page.ts';

const BANDS = 10;
const MOST_TO_RETEACH = 5;

const link = ({ slug, name }: Row): Html => tag('a', { href: `feedback/${slug}.html` }, name);

const statusOf = (row: Row): string => (isWaiting(row) ? 'waiting' : row.status);

function bar(count: number, most: number, hue: Hue): Content {
  const style = `display:inline-block;height:0.8em;margin-right:6px;width:${Math.round((18 * count * 100) / Math.max(most, 1)) / 100}em;background:${colour(hue, 0.75)};`;
  return tag(
    'span',
    { style: 'white-space:nowrap;' },
    count > 0 && tag('span', { style }),
    String(count),
  );
}

function spread(scores: number[], maxScore: number): Html {
  const counts = Array.from(
    { length: BANDS + 1 },
    (_, band) =>
      scores.filter((score) => Math.min(Math.floor((BANDS * score) / maxScore), BANDS) === band)
        .length,
  );
  const rows = counts.map((count, band) => [
    band === BANDS ? '100%' : `${10 * band}–${10 * band + 9}%`,
    bar(count, Math.max(...counts), 'calm'),
  ]);
  return list(['Mark', 'Students'], rows.toReversed());
}

/** Stores that scored 0 are left out: one that doesn't load, or was never begun, fails every rule. */
function failures(
  { students, config }: Results,
  reports: Map<string, Report[]>,
  scheme: Scheme,
  { number }: Assignment,
): Content {
  const tried = students.filter((row) => row.status === 'graded' && scoreIn(row, number));
  const checks = scheme.checks.filter(({ chapter }) => chapter === number);
  const heading = (text: string): Html =>
    plain('h2', config.chapters.length > 1 ? `${text} in chapter ${number}` : text);
  const firsts = tried.map(
    ({ slug }) => reports.get(slug)?.find(({ chapter }) => chapter === number)?.fixFirst,
  );
  const stumbles = checks
    .map((check) => ({ check, count: firsts.filter((first) => first === check.id).length }))
    .filter(({ count }) => count > 0)
    .toSorted((left, right) => right.count - left.count);
  const byRule = [...new Set(checks.flatMap(({ rules }) => rules))]
    .map((rule) => {
      const own = checks.filter(({ rules }) => rules[0] === rule);
      return {
        rule,
        claim: own[0]?.claim,
        count: tried.filter((row) => own.some(({ id }) => row.checks?.[id] !== 'passed')).length,
      };
    })
    .filter(({ count }) => count > 0)
    .toSorted((left, right) => right.count - left.count);
  if (byRule.length === 0)
    return [heading('What to reteach'), quiet('No store that earned a point has failed a check.')];
  return [
    heading('What to reteach'),
    quiet(
      'Each student is counted once, at the check that their feedback says to fix first. Other failures often follow from it.',
    ),
    list(
      ['Students', 'Check', 'What it needs'],
      stumbles
        .slice(0, MOST_TO_RETEACH)
        .map(({ check, count }) => [
          String(count),
          `Step ${check.step}: ${check.claim}`,
          [check.hint, tag('div', { class: 'quiet' }, check.read)],
        ]),
    ),
    heading('Failures by rule'),
    quiet(
      `Among the ${tried.length} stores that earned any points. A check is counted under the first rule that it names.`,
    ),
    list(
      ['Rule', 'For example', 'Students'],
      byRule.map(({ rule, claim, count }) => [rule, claim, bar(count, tried.length, 'bad')]),
    ),
  ];
}

export function headline({ students }: Results): string {
  const statuses = ['graded', 'unreadable', 'missing', 'error'];
  const counts = statuses.map(
    (wanted) => `${students.filter(({ status }) => status === wanted).length} ${wanted}`,
  );
  const waiting = students.filter(isWaiting).length;
  const wait = ` ${waiting} ${waiting === 1 ? 'waits' : 'wait'} for their writing to be marked, with no mark until then.`;
  return `${howMany(students.length, 'student')}: ${counts.join(', ')}.${waiting > 0 ? wait : ''}`;
}

export function overviewPage(
  results: Results,
  reports: Map<string, Report[]>,
  scheme: Scheme,
): string {
  const { students, maxScore, config, contained } = results;
  const scores = students
    .flatMap(({ score }) => score ?? [])
    .toSorted((left, right) => left - right);
  const median = ((scores[(scores.length - 1) >> 1] ?? 0) + (scores[scores.length >> 1] ?? 0)) / 2;
  const flagged = students.filter(({ status, flags }) => status !== 'graded' || flags.length > 0);
  const held = students.filter((row) => heldIn(row).length > 0);
  const apart = config.chapters.length > 1 ? config.chapters : [];
  return page(
    `The class, on ${namesOf(scheme.chapters)}`,
    plain(
      'p',
      headline(results),
      scores.length > 0 && ` The median is ${rounded(median)} of ${maxScore}.`,
    ),
    [...scheme.changes, ...(contained ? [] : ["Students' code was run without the sandbox."])].map(
      (line) => quiet(line),
    ),
    plain('h2', 'Who needs a look'),
    flagged.length === 0
      ? quiet('Nobody.')
      : list(
          ['Name', 'Status', 'Why'],
          flagged.map((row) => [link(row), statusOf(row), noteOn(row)]),
        ),
    held.length > 0 && [
      plain('h2', 'Held below their points'),
      list(
        ['Name', 'Why'],
        held.map((row) => [link(row), heldIn(row).join(' ')]),
      ),
    ],
    plain('h2', 'The spread of marks'),
    spread(scores, maxScore),
    scheme.chapters.map((chapter) => failures(results, reports, scheme, chapter)),
    plain('h2', 'Everyone'),
    list(
      [
        'Name',
        'Student',
        'Mark',
        ...apart.map((chapter) => `Ch.\u00A0${chapter}`),
        'Status',
        'File',
      ],
      students.map((row) => [
        link(row),
        row.student,
        String(row.score ?? '–'),
        ...apart.map((chapter) => String(scoreIn(row, chapter) ?? '–')),
        statusOf(row),
        filesOf(row).map((file) => plain('div', file)),
      ]),
    ),
  );
}
