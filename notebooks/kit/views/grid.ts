import { BORDER, card, cell, MONO, QUIET, row, table } from '../../../checker/views/shared/html.js';
import { alignColumns } from '../../../checker/views/shared/text.js';
import { display } from './view.js';

/** A plain table of figures. */
export function showTable(title: string, headings: string[], values: (string | number)[][]): void {
  const rows = values.map((cells) => cells.map(String));
  const head = row(headings.map((text) => cell(`${QUIET}border-bottom:${BORDER};`, text)));
  const body = rows.map((cells) => row(cells.map((text) => cell(MONO, text))));
  display({
    html: card('plain', title, table('', head, body)),
    text: alignColumns([headings, ...rows]).join('\n'),
  });
}
