import { card, cell, columns, display, MONO, QUIET, row, RULE, table } from './view.js';

/** A plain table of figures. */
export function showTable(title: string, headings: string[], values: (string | number)[][]): void {
  const rows = values.map((cells) => cells.map(String));
  const head = row(headings.map((text) => cell(`${QUIET}border-bottom:${RULE};`, text)));
  const body = rows.map((cells) => row(cells.map((text) => cell(MONO, text))));
  display({
    html: card('plain', title, table('', head, body)),
    text: columns([headings, ...rows]).join('\n'),
  });
}
