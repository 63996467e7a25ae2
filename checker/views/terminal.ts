// Progress by step, then the first thing to fix. Later failures often share its cause, so they
// are only counted.
import type { CheckResult, Report, Status } from '../results.ts';
import { drawFailure, drawPrinted, drawSourceLine } from './evidence.ts';
import { escapeControlCharacters, Page } from './terminal-page.ts';
import type { Screen, Style } from './terminal-page.ts';

const MARKS: Record<Status, [mark: string, Style]> = {
  passed: ['✓', 'green'],
  failed: ['✗', 'red'],
  blocked: ['·', 'dim'],
  error: ['!', 'yellow'],
};

const WITHOUT_TRANSACTION =
  'Your transactions have been taken away: each write is committed by itself, whatever BEGIN and ROLLBACK say. A right store has to fail here.';

function statusOf(checks: CheckResult[]): Status {
  const worstFirst: Status[] = ['error', 'failed', 'blocked'];
  return worstFirst.find((status) => checks.some((check) => check.status === status)) ?? 'passed';
}

function drawProgress(page: Page, report: Report): void {
  const widest = Math.max(...report.steps.map(({ title }) => title.length));
  for (const { step, title } of report.steps) {
    const checks = report.checks.filter((check) => check.step === step);
    const total = (key: 'score' | 'maxScore'): number =>
      Number(checks.reduce((sum, check) => sum + check[key], 0).toFixed(2));
    if (checks.length === 0) continue;
    const [mark, style] = MARKS[statusOf(checks)];
    const points = `${String(total('score')).padStart(2)}/${total('maxScore')}`;
    page.line(`  ${page.paint(style, mark)} Step ${step}  ${title.padEnd(widest)}  ${points}`);
    if (report.steps.length > 1) continue;
    for (const { status, claim } of checks) {
      page.paragraph(
        `      ${MARKS[status][0]} `,
        claim,
        status === 'passed' ? undefined : MARKS[status][1],
      );
    }
  }
  page.line();
}

function drawFindings(page: Page, report: Report): void {
  if (report.held) {
    page.paragraph('! ', report.held, 'yellow');
    page.line();
  }
  const first = report.checks.find(({ id }) => id === report.fixFirst);
  if (first) drawFailure(page, first);
  const chatty = report.checks.find(({ printed }) => printed);
  if (chatty?.printed && !first?.printed) {
    drawPrinted(page, `During "${chatty.claim}", your code printed:`, chatty.printed);
  }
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
    page.paint('bold', `Chapter ${report.chapter} · ${escapeControlCharacters(report.file)}`),
  );
  page.line();

  const error = report.checks.find(({ status }) => status === 'error');
  if (error) {
    page.paragraph(
      '! ',
      `There is no mark, and the fault is not yours. ${error.message}`,
      'yellow',
    );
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
      page.paragraph('  ', WITHOUT_TRANSACTION, 'yellow');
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
