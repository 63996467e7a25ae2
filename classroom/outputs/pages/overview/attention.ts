// Who needs a look, and whose work is alike.
import type { Content } from '../../../../checker/index.ts';
import { heldIn } from '../../../record/results.ts';
import type { Row } from '../../../record/results.ts';
import type { MarkedClass } from '../../marked-class.ts';
import { adjustmentsIn, unsettledIn } from '../../notes.ts';
import { howAlike, namesIn, pairsIn } from '../alike.ts';
import { link, list, plain, quiet, section } from '../page.ts';
import { group, nameOf, namesInLine, pageOf } from './parts.ts';

const LOW_PERCENT = 60;
const LATE = /^Late\b/;

function firstFailures({ slug }: Row, { reports }: MarkedClass): string[] {
  return (reports.get(slug) ?? []).flatMap(({ checks, fixFirst, problem, held }) => {
    const { claim } = checks.find(({ id }) => id === fixFirst) ?? {};
    return problem ? 'It does not load.' : claim && !held ? `First failure: ${claim}.` : [];
  });
}

export function whoNeedsALook(marked: MarkedClass): Content {
  const { students, maxScore, codeMax } = marked.results;
  const isUnder = (score: number | null, most: number): boolean =>
    score !== null && 100 * score < LOW_PERCENT * most;
  const isLow = (row: Row): boolean =>
    isUnder(row.score, maxScore) || isUnder(row.codeScore, codeMax);
  const marksOf = ({ score, codeScore }: Row): string =>
    [
      score !== null && `${score} of ${maxScore}.`,
      codeScore !== null && codeScore !== score && `Code: ${codeScore} of ${codeMax}.`,
    ]
      .filter(Boolean)
      .join(' ');

  const noPenalty = marked.results.config.late
    ? 'The late policy takes nothing off, as with an extension or within the grace period.'
    : 'There is no late policy.';

  const kinds: Record<string, (row: Row) => string[]> = {
    'Could not be graded': ({ status, reason = '' }) =>
      ['unreadable', 'error'].includes(status) ? [reason] : [],
    'Marks to settle': (row) => unsettledIn(row, marked.scheme.questions),
    Flagged: ({ flags }) => flags.filter((flag) => !LATE.test(flag)),
    [`Under ${LOW_PERCENT}%, or held to a ceiling`]: (row) =>
      isLow(row) || heldIn(row).length > 0
        ? [marksOf(row), ...heldIn(row), ...firstFailures(row, marked), ...adjustmentsIn(row)]
        : [],
    Late: ({ flags, adjustments }) => {
      const penalty = adjustments?.find(({ isLate }) => isLate);
      return penalty
        ? [`${penalty.reason} It cost ${-penalty.points}.`]
        : flags.filter((flag) => LATE.test(flag)).map((flag) => `${flag} ${noPenalty}`);
    },
  };
  const groups = Object.entries(kinds).map(([title, whyOf]) => {
    const rows = students.flatMap((row) => {
      const why = whyOf(row);
      return why.length > 0
        ? [[[nameOf(row), row.file && [' · ', link(pageOf(row, '#code'), 'code')]], why.join(' ')]]
        : [];
    });
    return group(title, rows.length, list(['Name', 'Why'], rows, { stacks: true }));
  });
  const absent = students.filter(({ status }) => status === 'missing');
  groups.push(group('Nothing handed in', absent.length, plain('p', namesInLine(absent))));
  return [section('look', 'Who needs a look'), groups.some(Boolean) ? groups : quiet('Nobody.')];
}

export function workThatIsAlike({ likenesses }: MarkedClass): Content {
  const rows = [...pairsIn(likenesses)]
    .map(([path, own]) => ({
      path,
      own,
      weight: own.reduce((total, { share }) => total + share, 0),
    }))
    .toSorted((left, right) => right.weight - left.weight)
    .map(({ path, own }) => [
      own[0] && link(path, namesIn(own[0])),
      own.map((each) => plain('div', howAlike(each))),
    ]);
  return [
    section('alike', 'Work that is alike'),
    group(
      'Pairs to see side by side',
      rows.length,
      list(['Who', 'What'], rows, { stacks: true }),
    ) || quiet('No store or answer is much like another, or like the solution.'),
  ];
}
