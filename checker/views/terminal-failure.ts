// One failure, in full: what was done, what was seen, and what to do about it.
import { basename } from 'node:path';
import type { CheckResult, Comparison, SourceLine, StoryLine } from '../results.ts';
import { alignColumns, escapeControlCharacters } from './shared/text.ts';
import { wrap } from './terminal-page.ts';
import type { Page, Style } from './terminal-page.ts';
import * as wording from './wording.ts';

const STORY_STYLES: Partial<Record<StoryLine['kind'], Style>> = { fault: 'yellow', note: 'dim' };

function drawStatement(page: Page, lead: string, { text, at, error }: StoryLine): void {
  const file = at && (at.file.length <= page.width / 4 ? at.file : basename(at.file));
  const origin = escapeControlCharacters(at ? `${file}:${at.line}` : wording.RUN_BY_THE_CHECK);
  const room = page.width - lead.length - origin.length - 2;
  const [first = '', ...rest] = wrap(text, room);
  page.line(`${lead}${first.padEnd(room)}  ${page.paint('dim', origin)}`);
  const indent = ' '.repeat(lead.length);
  for (const line of rest) page.line(indent + line);
  if (error) page.paragraph(indent, `failed with ${error}`, 'yellow');
}

function drawStory(page: Page, story: StoryLine[]): void {
  let statements = 0;
  for (const line of story) {
    const indent = '    '.repeat(line.depth + 1);
    if (line.kind === 'call' && line.depth === 0) statements = 0;
    if (line.kind === 'sql')
      drawStatement(page, `${indent.slice(1)}${String(++statements).padStart(2)}  `, line);
    else
      page.paragraph(
        indent + (wording.STORY_SYMBOLS[line.kind] ?? ''),
        line.text,
        STORY_STYLES[line.kind],
      );
  }
}

function drawComparison(page: Page, comparison: Comparison): void {
  const { columns, rows } = comparison;
  const escaped = rows.map(({ label, cells }) => [label, ...cells].map(escapeControlCharacters));
  const [heading = '', ...lines] = alignColumns([['', ...columns], ...escaped], '   ');
  const indent = '    ';

  if ([heading, ...lines].every((line) => indent.length + line.length <= page.width)) {
    page.line(page.paint('dim', indent + heading));
    for (const [index, line] of lines.entries())
      page.line(rows[index]?.differs ? page.paint('red', `  ✗ ${line}`) : indent + line);
  } else {
    // Too wide to stand side by side, and a value cut short might hide the very difference.
    const widest = Math.max(...columns.map((name) => name.length));
    for (const { label, cells } of rows.filter((row) => row.differs)) {
      page.paragraph('  ✗ ', label, 'red');
      for (const [index, name] of columns.entries())
        page.paragraph(`      ${name.padEnd(widest)}  `, cells[index] ?? '');
    }
  }
  const leftOut = wording.rowsLeftOutNote(comparison);
  if (leftOut) page.line(indent + leftOut);
}

export function drawSourceLine(page: Page, { file, line, text }: SourceLine): void {
  page.line(`    ${page.paint('bold', escapeControlCharacters(`${file}:${line}`))}`);
  page.paragraph('      ', text);
}

export function drawPrinted(page: Page, printed: wording.Printed | undefined): void {
  if (!printed) return;
  page.paragraph('  ', printed.heading);
  for (const line of printed.lines) page.line(`    ${page.paint('dim', '│')} ${line}`);
  page.line();
}

export function drawFailure(page: Page, check: CheckResult): void {
  const { step, message, evidence } = check;
  page.paragraph('✗ ', `Checker step ${step} · ${wording.claimWithRules(check)}`, 'bold');
  page.line();
  if (evidence && evidence.story.length > 0) {
    page.line('  What happened:');
    page.line();
    drawStory(page, evidence.story);
    page.line();
  }
  page.paragraph('  ', message, 'red');
  page.line();
  if (evidence?.comparison) {
    drawComparison(page, evidence.comparison);
    page.line();
  }
  if (evidence?.at) {
    drawSourceLine(page, evidence.at);
    page.line();
  }
  drawPrinted(page, wording.printedDuring(check));
  if (!evidence) return;
  page.paragraph('  ', evidence.advice);
  page.paragraph('  Read: ', evidence.read);
  page.line();
}
