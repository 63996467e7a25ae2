// A report for a feedback page. It is the last word on a hand-in, so it accounts for every check.
import { rounded } from '../mark.ts';
import { checkToFixFirst } from '../results.ts';
import type { CheckResult, Report } from '../results.ts';
import { drawEvidence, drawSourceLine, notice, symbol } from './html.ts';
import type { LinkTo } from './html.ts';
import { BOLD, BORDER, card, div, folded, QUIET, span } from './shared/html.ts';
import type { Content, Html } from './shared/html.ts';
import * as wording from './wording.ts';

export interface Surroundings {
  linkTo: LinkTo;
  /** The words of each rule, by its code. */
  rules: Record<string, string>;
}

const pointsOf = ({ score, maxScore }: { score: number; maxScore: number }): Html =>
  span(`${QUIET}white-space:nowrap;`, ` · ${rounded(score)} of ${rounded(maxScore)}`);

function drawShortfall(
  check: CheckResult,
  isFirst: boolean,
  { linkTo, rules }: Surroundings,
): Html {
  const words = check.rules.flatMap((code) =>
    rules[code] ? div(QUIET, `Rule ${code}: ${rules[code]}`) : [],
  );
  const lead = isFirst ? 'Fix this first: ' : check.status === 'blocked' && 'Blocked: ';
  const parts = [...drawEvidence(check, linkTo), words.length > 0 && words];
  return div(
    `border-top:${BORDER};padding:6px 0;`,
    folded(
      isFirst,
      [span(BOLD, lead), check.claim, pointsOf(check)],
      parts.map((part) => part && div('margin:8px 0;overflow-x:auto;', part)),
    ),
  );
}

function drawStep({ step, title, checks, status, ...points }: wording.StepProgress): Html {
  const lines = checks.map((check) =>
    div(
      'margin-left:32px;font-size:13px;',
      check.status === 'blocked' ? span(QUIET, 'Blocked: ') : symbol(check.status),
      check.claim,
      pointsOf(check),
    ),
  );
  const shown = status === 'blocked' ? 'failed' : status;
  return folded(false, [symbol(shown), `Checker step ${step}: ${title}`, pointsOf(points)], lines);
}

function drawBody(report: Report, surroundings: Surroundings): Content[] {
  const { problem, held, checks } = report;
  if (problem)
    return [
      'No check could run, because the file does not load.',
      problem.message,
      problem.at && drawSourceLine(problem.at, surroundings.linkTo),
    ];
  const first = checkToFixFirst(report);
  const [failed = [], blocked = []] = ['failed', 'blocked'].map((wanted) =>
    checks.filter((check) => check.status === wanted && check !== first),
  );
  const draw = (check: CheckResult): Html => drawShortfall(check, check === first, surroundings);
  return [
    wording.progressByStep(report).map(drawStep),
    held && notice(held),
    first && draw(first),
    failed.length > 0 && [div(BOLD, 'The other checks that failed'), failed.map(draw)],
    blocked.length > 0 && [
      div(BOLD, 'Blocked checks'),
      div(
        QUIET,
        'These did not pass either, and earn no points. Each depends on something above, so mend that first.',
      ),
      blocked.map(draw),
    ],
  ];
}

export function fullReportHtml(report: Report, surroundings: Surroundings): Html {
  const { file, score, maxScore, passed } = report;
  return card(
    passed ? 'good' : 'bad',
    `${file}: ${score} of ${maxScore}`,
    ...drawBody(report, surroundings),
  );
}
