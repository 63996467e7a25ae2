// One failure, in full: what was done, what was seen, and what to do about it.
import { basename } from 'node:path';
import type { CheckResult, Comparison, SourceLine, StoryLine } from '../results.ts';
import { escapeControlCharacters, wrap } from './terminal-page.ts';
import type { Page } from './terminal-page.ts';

const GAP = '   ';

function drawStatement(page: Page, lead: string, { text, at, error }: StoryLine): void {
  const file = at && (at.file.length <= page.width / 4 ? at.file : basename(at.file));
  const origin = escapeControlCharacters(at ? `${file}:${at.line}` : '(in work)');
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
    else if (line.kind === 'fault') page.paragraph(`${indent}⚡ `, line.text, 'yellow');
    else if (line.kind === 'ending') page.paragraph(`${indent}→  `, line.text);
    else page.paragraph(indent, line.text, line.kind === 'note' ? 'dim' : undefined);
  }
}

function drawComparison(page: Page, { columns, rows, rowsLeftOut }: Comparison): void {
  const table = [
    ['', ...columns],
    ...rows.map(({ label, cells }) => [label, ...cells].map(escapeControlCharacters)),
  ];
  const widths = ['', ...columns].map((_, index) =>
    Math.max(...table.map((row) => row[index]?.length ?? 0)),
  );
  const fits = widths.reduce((sum, width) => sum + width + GAP.length, 1) <= page.width;

  if (fits) {
    for (const [index, cells] of table.entries()) {
      const text = cells
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join(GAP)
        .trimEnd();
      const differs = rows[index - 1]?.differs;
      page.line(
        page.paint(
          index === 0 ? 'dim' : differs ? 'red' : undefined,
          `  ${differs ? '✗' : ' '} ${text}`,
        ),
      );
    }
  } else {
    // Too wide to stand side by side, and a value cut short might hide the very difference.
    const widest = Math.max(...columns.map((name) => name.length));
    for (const { label, cells } of rows.filter((row) => row.differs)) {
      page.paragraph('  ✗ ', label, 'red');
      for (const [index, name] of columns.entries())
        page.paragraph(`      ${name.padEnd(widest)}  `, cells[index] ?? '');
    }
  }
  if (rowsLeftOut > 0) page.line(`    and ${rowsLeftOut} more that differ`);
}

export function drawSourceLine(page: Page, { file, line, text }: SourceLine): void {
  page.line(`    ${page.paint('bold', escapeControlCharacters(`${file}:${line}`))}`);
  page.paragraph('      ', text);
}

export function drawPrinted(page: Page, heading: string, printed: string): void {
  page.paragraph('  ', heading);
  const lines = escapeControlCharacters(printed.trimEnd().replaceAll('\r\n', '\n')).split('\n');
  for (const line of lines.slice(0, 20)) page.line(`    ${page.paint('dim', '│')} ${line}`);
  if (lines.length > 20) page.line(`    ${page.paint('dim', '│')} [and more]`);
  page.line();
}

export function drawFailure(
  page: Page,
  { step, claim, rules, message, evidence, printed }: CheckResult,
): void {
  page.paragraph('✗ ', `Step ${step} · ${claim} (${rules.join(', ')})`, 'bold');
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
  if (printed) drawPrinted(page, 'Your code printed:', printed);
  if (!evidence) return;
  page.paragraph('  ', evidence.advice);
  page.paragraph('  Read: ', evidence.read);
  page.line();
}
