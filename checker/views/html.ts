// A report as a piece of HTML, for a notebook. It shows the first thing to fix.
import { checkToFixFirst } from '../results.ts';
import type { CheckResult, Comparison, Report, SourceLine, Status, StoryLine } from '../results.ts';
import * as html from './shared/html.ts';
import type { Content, Html, Hue } from './shared/html.ts';
import * as wording from './wording.ts';

const { card, cell, colour, div, folded, row, span, table, tag, tint, BOLD, BORDER, MONO, QUIET } =
  html;

/** A longer word than this may be broken, to fit a narrow window. */
const LONGEST_WORD = 24;

const HUES: Record<Status, Hue> = {
  passed: 'good',
  failed: 'bad',
  blocked: 'plain',
  error: 'news',
};

const STORY_STYLES: Partial<Record<StoryLine['kind'], string>> = {
  note: QUIET,
  call: BOLD,
  fault: tint('news', 0.25),
};

export const symbol = (status: Status): Html =>
  span(`font-weight:700;color:${colour(HUES[status])};`, `${wording.SYMBOLS[status]} `);

export const notice = (text: string): Html =>
  div(`${BOLD}${tint('news', 0.25)}padding:4px 8px;`, text);

/** Where a line of the learner's code is shown, if it is on the same page. */
export type LinkTo = (at: SourceLine) => string | undefined;

function linked(text: string, at: SourceLine, linkTo?: LinkTo): Content {
  const href = linkTo?.(at);
  return href ? tag('a', { href }, text) : text;
}

export const drawSourceLine = (at: SourceLine, linkTo?: LinkTo): Html =>
  div(MONO, linked(`${at.file}:${at.line}`, at, linkTo), `   ${at.text}`);

const drawPrinted = (printed: wording.Printed | undefined): Content =>
  printed && [printed.heading, div(MONO + QUIET, printed.lines.join('\n'))];

function drawStep({ step, title, checks, status, score, maxScore }: wording.StepProgress): Html {
  const heading = [
    symbol(status),
    `Checker step ${step}: ${title}`,
    span(QUIET, ` · ${score}/${maxScore}`),
  ];
  return folded(
    false,
    heading,
    checks.map((check) =>
      div('margin-left:32px;font-size:13px;', symbol(check.status), check.claim),
    ),
  );
}

function drawStoryLine({ kind, depth, text, at, error }: StoryLine, linkTo?: LinkTo): Html {
  const origin = at
    ? linked(`line ${at.line}`, at, linkTo)
    : kind === 'sql' && wording.RUN_BY_THE_CHECK;
  return row(
    cell(`${MONO}padding:1px 8px 1px ${8 + 20 * depth}px;${STORY_STYLES[kind] ?? ''}`, [
      wording.STORY_SYMBOLS[kind],
      text,
      error && `   (failed with ${error})`,
    ]),
    cell(`${MONO}${QUIET}padding:1px 8px;white-space:nowrap;`, origin),
  );
}

const widthOfWords = (text: string): number =>
  text.split(/\s/).reduce((most, { length }) => Math.max(most, Math.min(length, LONGEST_WORD)), 0);

function drawComparison(comparison: Comparison): Content {
  const headings = ['', ...comparison.columns].map((name) =>
    cell(`${QUIET}border-bottom:${BORDER};overflow-wrap:normal;`, name),
  );
  const rows = comparison.rows.map(({ label, cells, differs }) => {
    const style = differs ? MONO + tint('bad', 0.16) : MONO;
    // In a narrow window the table scrolls, and its words stay whole.
    return row(
      cell(`${style}overflow-wrap:normal;`, `${differs ? '✗' : '\u00A0'}\u00A0${label}`),
      cells.map((text) => cell(`${style}min-width:${widthOfWords(text)}ch;`, text)),
    );
  });
  const leftOut = wording.rowsLeftOutNote(comparison);
  return [table('', row(headings), rows), leftOut && div(`${QUIET}padding:4px 10px;`, leftOut)];
}

export function drawEvidence(check: CheckResult, linkTo?: LinkTo): Content[] {
  const { message, evidence } = check;
  const story = evidence?.story.map((line) => drawStoryLine(line, linkTo));
  return [
    story && table(`width:100%;${tint('plain', 0.08)}`, story),
    message,
    evidence?.comparison && drawComparison(evidence.comparison),
    evidence?.at && drawSourceLine(evidence.at, linkTo),
    drawPrinted(wording.printedDuring(check)),
    evidence && div(BOLD, evidence.advice),
    evidence && div(QUIET, `Read: ${evidence.read}`),
  ];
}

const drawFailure = (check: CheckResult, heading: string): Content[] => [
  div(
    `${BOLD}border-top:${BORDER};padding-top:8px;`,
    `${heading}: ${wording.claimWithRules(check)}`,
  ),
  ...drawEvidence(check),
];

function drawBody(report: Report): Content[] {
  const { problem, held, withoutTransaction } = report;
  const noMark = wording.whyNoMark(report);
  if (noMark) return [noMark];
  if (problem) return [problem.message, problem.at && drawSourceLine(problem.at)];
  const first = checkToFixFirst(report);
  const heading = withoutTransaction ? 'The checker objects' : 'Fix this first';
  return [
    withoutTransaction && wording.WITHOUT_TRANSACTION,
    wording.progressByStep(report).map(drawStep),
    held && notice(held),
    ...(first ? drawFailure(first, heading) : []),
    drawPrinted(wording.printedElsewhere(report)),
  ];
}

export function reportHtml(report: Report): Html {
  const { file, withoutTransaction, score, maxScore, passed } = report;
  const title = `${file}${withoutTransaction ? ', without its transaction' : ''}: ${score}/${maxScore}`;
  return card(passed ? 'good' : 'bad', title, ...drawBody(report));
}
