// A report for a terminal: progress by step, then the first thing to fix. Later failures often
// have the same cause, so they are only counted.
import { checkToFixFirst } from '../results.ts';
import type { Report, Status } from '../results.ts';
import { escapeControlCharacters } from './shared/text.ts';
import { drawFailure, drawPrinted, drawSourceLine } from './terminal-failure.ts';
import { Page } from './terminal-page.ts';
import type { Screen, Style } from './terminal-page.ts';
import * as wording from './wording.ts';

const STYLES: Record<Status, Style> = {
  passed: 'green',
  failed: 'red',
  blocked: 'dim',
  error: 'yellow',
};

function drawProgress(page: Page, report: Report): void {
  const widest = Math.max(...report.steps.map(({ title }) => title.length));
  for (const { step, title, checks, status, score, maxScore } of wording.progressByStep(report)) {
    const symbol = page.paint(STYLES[status], wording.SYMBOLS[status]);
    const points = `${String(score).padStart(2)}/${maxScore}`;
    page.line(`  ${symbol} Checker step ${step}  ${title.padEnd(widest)}  ${points}`);
    if (report.steps.length > 1) continue;
    for (const check of checks) {
      const style = check.status === 'passed' ? undefined : STYLES[check.status];
      page.paragraph(`      ${wording.SYMBOLS[check.status]} `, check.claim, style);
    }
  }
  page.line();
}

function drawFindings(page: Page, report: Report): void {
  if (report.held) {
    page.paragraph('! ', report.held, 'yellow');
    page.line();
  }
  const first = checkToFixFirst(report);
  if (first) drawFailure(page, first);
  drawPrinted(page, wording.printedElsewhere(report));
}

function summary(report: Report): string {
  const short = report.checks.filter(({ status }) => status !== 'passed').length;
  const score = `Score: ${report.score}/${report.maxScore}.`;
  if (report.problem) return `${score} No check can run until the file loads.`;
  if (report.held) return `${score} ${report.held} Mend that first.`;
  if (short === 0) return `${score} Every check passed.`;
  if (short === 1 || report.withoutTransaction)
    return `${score} ${short} of ${report.checks.length} checks fell short.`;
  return `${score} ${short} of ${report.checks.length} checks fell short. Mend this one first: others may follow from it.`;
}

export function renderReport(report: Report, screen: Screen): string {
  const page = new Page(screen);
  page.line(
    page.paint(
      'bold',
      escapeControlCharacters(`${report.title ?? `Chapter ${report.chapter}`} · ${report.file}`),
    ),
  );
  page.line();

  const noMark = wording.whyNoMark(report);
  if (noMark) {
    page.paragraph('! ', noMark, 'yellow');
    return page.toString();
  }
  if (report.problem) {
    page.paragraph('✗ ', report.problem.message, 'red');
    page.line();
    if (report.problem.at) {
      drawSourceLine(page, report.problem.at);
      page.line();
    }
  } else {
    if (report.withoutTransaction) {
      page.paragraph('  ', wording.WITHOUT_TRANSACTION, 'yellow');
      page.line();
    }
    drawProgress(page, report);
    drawFindings(page, report);
  }
  page.paragraph('', summary(report), report.passed ? 'green' : 'bold');
  if (report.passed)
    page.paragraph('', `Negative control: ${report.control.message.replace(/^A/, 'a')}`, 'dim');
  if (report.next) {
    const { chapter, title, fileName } = report.next;
    page.line();
    page.paragraph('', `Next is chapter ${chapter}, "${title}", in learner/${fileName}:`);
    page.line(`  npm run check -- --chapter ${chapter}`);
  }
  return page.toString();
}
