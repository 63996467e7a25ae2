// What both drawings of a report say. terminal.ts and html.ts only lay it out.
import { rounded, sum } from '../mark.ts';
import { checkToFixFirst } from '../results.ts';
import type { CheckResult, Comparison, Report, Status, StoryLine } from '../results.ts';
import { escapeControlCharacters } from './shared/text.ts';

const MOST_PRINTED_LINES = 20;

export const SYMBOLS: Record<Status, string> = {
  passed: '✓',
  failed: '✗',
  blocked: '·',
  error: '!',
};

export const STORY_SYMBOLS: Partial<Record<StoryLine['kind'], string>> = {
  fault: '⚡ ',
  ending: '→  ',
};

/** Stands in for the learner's line, beside SQL that the check's own callback ran. */
export const RUN_BY_THE_CHECK = '(in work)';

export const WITHOUT_TRANSACTION =
  'Your transactions have been taken away: each write is committed by itself, whatever BEGIN and ROLLBACK say. A right store has to fail here.';

export interface StepProgress {
  step: number;
  title: string;
  checks: CheckResult[];
  /** The worst status among `checks`. */
  status: Status;
  score: number;
  maxScore: number;
}

export interface Printed {
  heading: string;
  lines: string[];
}

export function progressByStep(report: Report): StepProgress[] {
  const worstFirst: Status[] = ['error', 'failed', 'blocked', 'passed'];
  return report.steps.flatMap(({ step, title }) => {
    const checks = report.checks.filter((check) => check.step === step);
    const status = worstFirst.find((each) => checks.some((check) => check.status === each));
    const score = rounded(sum(checks.map((check) => check.score)));
    const maxScore = rounded(sum(checks.map((check) => check.maxScore)));
    return status ? { step, title, checks, status, score, maxScore } : [];
  });
}

/** Set only when the checker or the machine was at fault. */
export function whyNoMark({ checks }: Report): string | undefined {
  const error = checks.find(({ status }) => status === 'error');
  return error && `There is no mark, and the fault is not yours. ${error.message}`;
}

export const claimWithRules = ({ claim, rules }: CheckResult): string =>
  `${claim} (${rules.join(', ')})`;

export const rowsLeftOutNote = ({ rowsLeftOut }: Comparison): string | undefined =>
  rowsLeftOut > 0 ? `and ${rowsLeftOut} more that differ` : undefined;

function printedLines(printed: string): string[] {
  const lines = escapeControlCharacters(printed.trimEnd().replaceAll('\r\n', '\n')).split('\n');
  return lines.length > MOST_PRINTED_LINES
    ? [...lines.slice(0, MOST_PRINTED_LINES), '[and more]']
    : lines;
}

export function printedDuring({ printed }: CheckResult): Printed | undefined {
  return printed ? { heading: 'Your code printed:', lines: printedLines(printed) } : undefined;
}

/** A learner who adds a console.log should see its output, even if it came in a check that passed. */
export function printedElsewhere(report: Report): Printed | undefined {
  const check = report.checks.find(({ printed }) => printed);
  if (!check?.printed || checkToFixFirst(report)?.printed) return undefined;
  return {
    heading: `During "${check.claim}", your code printed:`,
    lines: printedLines(check.printed),
  };
}
