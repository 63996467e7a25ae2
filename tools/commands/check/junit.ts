// Reports as JUnit XML, which CI services draw: a suite for each chapter, and a case for each check.
import { escapeControlCharacters, renderReport, tag } from '../../../checker/index.ts';
import type { CheckResult, Html, Report } from '../../../checker/index.ts';

/** XML has no way to write a control character, or either of the last two code points. */
const writable = (text: string): string =>
  escapeControlCharacters(text).replace(/[\uFFFE\uFFFF]/g, '\uFFFD');

function countsOf(checks: CheckResult[]): Record<string, string> {
  const count = (...statuses: string[]): string =>
    String(checks.filter(({ status }) => statuses.includes(status)).length);
  return {
    tests: String(checks.length),
    failures: count('failed', 'blocked'),
    errors: count('error'),
  };
}

function suiteOf(report: Report): Html {
  const name = report.title ?? `Chapter ${report.chapter}`;
  const cases = report.checks.map(({ step, claim, status, message, evidence }) => {
    const title = report.steps.find((each) => each.step === step)?.title;
    const { at, advice, read } = evidence ?? {};
    const details = [
      message,
      at && `${at.file}:${at.line}  ${at.text}`,
      advice,
      read && `Read: ${read}`,
    ];
    const outcome = tag(
      status === 'error' ? 'error' : 'failure',
      { type: status, message: writable(message) },
      writable(details.filter(Boolean).join('\n')),
    );
    const names = { classname: writable(`${name}, step ${step}: ${title}`), name: writable(claim) };
    return [tag('testcase', { ...names, time: '0' }, status !== 'passed' && outcome), '\n'];
  });
  const text = writable(renderReport(report, { colour: false }));
  return tag(
    'testsuite',
    { name: writable(name), ...countsOf(report.checks) },
    '\n',
    cases,
    tag('system-out', {}, text),
  );
}

export function junitOf(reports: Report[]): string {
  const suites = tag(
    'testsuites',
    countsOf(reports.flatMap(({ checks }) => checks)),
    reports.map(suiteOf),
  );
  return `<?xml version="1.0" encoding="UTF-8"?>\n${suites.markup}\n`;
}
