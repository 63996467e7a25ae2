// Where every point of a student's mark comes from, and how the mark has changed.
import { ownTitleOf, rounded, sum } from '../../../../checker/index.ts';
import type { Content } from '../../../../checker/index.ts';
import { kindOf, signed } from '../../../marking/adjustments.ts';
import type { Scheme } from '../../../marking/scheme.ts';
import { handInOf, markFor } from '../../../record/results.ts';
import type { Results, Row } from '../../../record/results.ts';
import { aside, link, list, plain, section } from '../page.ts';

type Line = [what: Content, points: string];

function codeLines({ chapters = [] }: Row, scheme: Scheme): Line[] {
  return scheme.chapters.flatMap((chapter): Line[] => {
    const mark = chapters.find((each) => each.chapter === chapter.number);
    if (!mark || mark.score === null) return [];
    const { score, maxScore, points = score, held } = mark;
    const name = link(
      `#chapter-${chapter.number}`,
      ownTitleOf(chapter) ?? `Chapter ${chapter.number}`,
    );
    const ceiling: Line = [['Ceiling', aside(held)], signed(rounded(score - points))];
    return [
      [
        [name, mark.file ? ': the checks that passed' : ': not handed in'],
        `${points} of ${maxScore}`,
      ],
      ...(held ? [ceiling] : []),
    ];
  });
}

function writingLines(row: Row, { writtenMax, counted }: Results, { questions }: Scheme): Line[] {
  if (counted.length === 0) return [];
  const name = link('#writing', 'Writing');
  if (row.writtenScore === null) return [[[name, ': still being marked'], `– of ${writtenMax}`]];
  const own = questions.filter(({ id }) => counted.includes(id));
  const marks = rounded(sum(own.map((question) => markFor(row, question))));
  const most = sum(own.map(({ max }) => max));
  const scaling = `The questions earn ${marks} of ${most}, and the writing is worth ${writtenMax}: ${marks} × ${writtenMax} ÷ ${most}.`;
  return [[[name, most !== writtenMax && aside(scaling)], `${row.writtenScore} of ${writtenMax}`]];
}

function adjustmentLines({ adjustments = [], override, earned }: Row, maxScore: number): Line[] {
  if (override)
    return [
      [
        ['Set by hand, in place of any points above', aside(override.reason)],
        String(override.score),
      ],
    ];
  const lines = adjustments.map((adjustment): Line => {
    const { points, percent, reason } = adjustment;
    const share = percent === undefined ? '' : `: ${Math.abs(percent)}% of ${maxScore}`;
    return [[kindOf(adjustment) + share, aside(reason)], signed(points)];
  });
  const adjusted = rounded((earned ?? Infinity) + sum(adjustments.map(({ points }) => points)));
  return adjusted < 0 ? [...lines, ['No mark is below 0', signed(-adjusted)]] : lines;
}

/** `inGradebook` is the mark as it is uploaded, and what it is out of there. */
export function markSum(
  row: Row,
  results: Results,
  scheme: Scheme,
  inGradebook?: { mark: number; outOf: number },
): Content {
  const { maxScore } = results;
  const { score, status } = row;
  const earned =
    status === 'graded' ? [...codeLines(row, scheme), ...writingLines(row, results, scheme)] : [];
  if (earned.length === 0 && score === null) return false;
  const lines: Line[] = [...earned, ...adjustmentLines(row, maxScore)];
  const rows: Content[][] = [
    ...lines,
    [plain('b', 'Total'), plain('b', `${score ?? '–'} of ${maxScore}`)],
  ];
  if (inGradebook && (inGradebook.mark !== score || inGradebook.outOf !== maxScore)) {
    const { mark, outOf } = inGradebook;
    const how = `${score} × ${outOf} ÷ ${maxScore}${mark === outOf && score !== maxScore ? `, and at most ${outOf}` : ''}.`;
    rows.push([['In the gradebook', aside(how)], `${mark} of ${outOf}`]);
  }
  return [section('sum', 'How it adds up'), list(['Part', 'Points'], rows, { numbers: [1] })];
}

export function historyOf(row: Row): Content {
  const own = (row.history ?? []).filter(({ handIn }) => !handIn || handIn === handInOf(row));
  const rows = own.map(({ at, to, outOf, why }) => [
    at,
    plain('b', typeof to === 'number' ? `${to} of ${outOf}` : 'No mark'),
    why,
  ]);
  return (
    rows.length > 0 && [
      section('history', 'History'),
      list(['When', 'Mark', 'Why'], rows, { stacks: true }),
    ]
  );
}
