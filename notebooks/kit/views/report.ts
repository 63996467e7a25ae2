// The checker's JSON report, as a page. docs/check.md describes the format.
import { card, cell, colour, columns, MONO, QUIET, row, RULE, table, tag } from './view.js';
import type { Html, View } from './view.js';

interface SourceLine {
  file: string;
  line: number;
  text: string;
}

interface Evidence {
  story: { kind: string; depth: number; text: string; at?: SourceLine; error?: string }[];
  comparison?: { columns: string[]; rows: { label: string; cells: string[]; differs: boolean }[] };
  at?: SourceLine;
  advice: string;
  read: string;
}

export interface Check {
  id: string;
  step: number;
  rules: string[];
  claim: string;
  status: string;
  score: number;
  maxScore: number;
  message: string;
  evidence?: Evidence;
  printed?: string;
}

export interface Report {
  file: string;
  withoutTransaction: boolean;
  steps: { step: number; title: string }[];
  checks: Check[];
  score: number;
  maxScore: number;
  /** "92 points, held to 50, because…" */
  held?: string;
  fixFirst?: string;
  problem?: { message: string; at?: SourceLine };
}

const LEADS: Record<string, string> = { fault: '⚡ ', ending: '→ ' };
export const isPassed = ({ status }: Check): boolean => status === 'passed';
const markOf = (checks: Check[]): string =>
  checks.every(isPassed) ? '✓' : checks.some(({ status }) => status === 'failed') ? '✗' : '·';
const quote = ({ file, line, text }: SourceLine): string => `${file}:${line}   ${text}`;

function points(checks: Check[]): string {
  const total = (key: 'score' | 'maxScore'): number =>
    Math.round(100 * checks.reduce((sum, check) => sum + check[key], 0)) / 100;
  return `${total('score')}/${total('maxScore')}`;
}

function markHtml(checks: Check[]): Html {
  const mark = markOf(checks);
  return tag(
    'span',
    `font-weight:700;color:${colour(mark === '✓' ? 'good' : mark === '✗' ? 'bad' : 'plain')};`,
    `${mark} `,
  );
}

function progress({ steps, checks }: Report): View {
  const groups = steps
    .map(({ step, title }) => ({
      name: `Step ${step}: ${title}`,
      own: checks.filter((check) => check.step === step),
    }))
    .filter(({ own }) => own.length > 0);
  const details = groups.map(({ name, own }) =>
    tag(
      'details',
      '',
      tag(
        'summary',
        'cursor:pointer;',
        markHtml(own),
        name,
        tag('span', QUIET, ` · ${points(own)}`),
      ),
      own.map((check) =>
        tag('div', 'margin-left:32px;font-size:13px;', markHtml([check]), check.claim),
      ),
    ),
  );
  const lines = columns(groups.map(({ name, own }) => [`${markOf(own)} ${name}`, points(own)]));
  return { html: tag('div', '', details), text: lines.join('\n') };
}

function story({ story: lines }: Evidence): View {
  const told = lines.map(({ kind, depth, text, at, error }) => ({
    kind,
    depth,
    text: `${LEADS[kind] ?? ''}${text}${error ? `   (failed with ${error})` : ''}`,
    origin: at ? `line ${at.line}` : '',
  }));
  const styles: Record<string, string> = {
    note: QUIET,
    call: 'font-weight:600;',
    fault: `background-color:${colour('news', 0.25)};`,
  };
  const rows = told.map(({ kind, depth, text, origin }) =>
    row(
      cell(`${MONO}padding:1px 8px 1px ${8 + 20 * depth}px;${styles[kind] ?? ''}`, text),
      cell(`${MONO}${QUIET}padding:1px 8px;white-space:nowrap;`, origin),
    ),
  );
  return {
    html: table(`width:100%;background-color:${colour('plain', 0.08)};`, rows),
    text: told
      .map(({ depth, text, origin }) => `${'    '.repeat(depth + 1)}${text}   ${origin}`.trimEnd())
      .join('\n'),
  };
}

function comparison({ columns: names, rows }: NonNullable<Evidence['comparison']>): View {
  const lines = rows.map(({ label, cells, differs }) => ({
    differs,
    cells: [`${differs ? '✗' : ' '} ${label}`, ...cells],
  }));
  const html = table(
    '',
    row(['', ...names].map((name) => cell(`${QUIET}border-bottom:${RULE};`, name))),
    lines.map(({ cells, differs }) =>
      row(
        cells.map((text) =>
          cell(MONO + (differs ? `background-color:${colour('bad', 0.16)};` : ''), text),
        ),
      ),
    ),
  );
  return { html, text: columns([['', ...names], ...lines.map(({ cells }) => cells)]).join('\n') };
}

const prose = (text: string, style = ''): View => ({ html: tag('div', style, text), text });

function failure(
  { claim, rules, message, evidence, printed }: Check,
  heading: string,
): (View | undefined)[] {
  return [
    prose(
      `${heading}: ${claim} (${rules.join(', ')})`,
      `font-weight:600;border-top:${RULE};padding-top:8px;`,
    ),
    evidence && story(evidence),
    prose(message),
    evidence?.comparison && comparison(evidence.comparison),
    evidence?.at && prose(quote(evidence.at), MONO),
    printed ? prose(`Your code printed:\n${printed}`, MONO + QUIET) : undefined,
    evidence && prose(evidence.advice, 'font-weight:600;'),
    evidence && prose(`Read: ${evidence.read}`, QUIET),
  ];
}

export function reportView(report: Report & { first?: Check }): View {
  const { file, problem, checks, held, withoutTransaction } = report;
  const first = report.first ?? checks.find(({ id }) => id === report.fixFirst);
  const mark = held ? `${report.score}/${report.maxScore}` : points(checks);
  const error = checks.find(({ status }) => status === 'error');
  const title = `${file}${withoutTransaction ? ', without its transaction' : ''}: ${mark}`;
  const parts = error
    ? [prose(`There is no mark, and the fault is not yours. ${error.message}`)]
    : problem
      ? [prose(problem.message), problem.at && prose(quote(problem.at), MONO)]
      : [
          progress(report),
          held
            ? prose(
                held,
                `font-weight:600;background-color:${colour('news', 0.25)};padding:4px 8px;`,
              )
            : undefined,
          ...(first
            ? failure(first, withoutTransaction ? 'The checker objects' : 'Fix this first')
            : []),
        ];
  return {
    html: card(checks.every(isPassed) ? 'good' : 'bad', title, ...parts.map((part) => part?.html)),
    text: [title, ...parts.flatMap((part) => part?.text ?? [])].join('\n\n'),
  };
}
