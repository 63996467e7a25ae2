// Shows a view under a cell. Each view has two forms: HTML for Jupyter, and text for a terminal.
import { NO_MATHJAX, QUIET, tag } from '../../../checker/views/shared/html.js';
import type { Html } from '../../../checker/views/shared/html.js';
import { escapeControlCharacters } from '../../../checker/views/shared/text.js';
import { requireFromPackage } from '../workspace.js';

export interface View {
  html: Html;
  text: string;
}

export function note(text: string): View {
  const style = `${QUIET}white-space:pre-wrap;`;
  return { html: tag('div', { class: NO_MATHJAX, style }, text), text };
}

/** A table's row whose cells are several lines high, as one row for each line. */
export function rowsOfLines(label: string, cells: string[][]): string[][] {
  const height = Math.max(...cells.map(({ length }) => length));
  return Array.from({ length: height }, (_, line) => [
    line === 0 ? label : '',
    ...cells.map((lines) => lines[line] ?? ''),
  ]);
}

/** `result` is attached to the output, so that a test can tell which exercises passed. */
export function display({ html, text }: View, result?: { id: string; passed: boolean }): void {
  const plain = escapeControlCharacters(text);
  // tslab's own display() can't send two forms of one output.
  const { lastWriteDisplayData: send } = requireFromPackage('tslab/dist/jupyter');
  if (!send) return console.log(plain);
  send({
    data: { 'text/html': html.markup, 'text/plain': plain },
    metadata: result ? { workbook: result } : {},
  });
}
