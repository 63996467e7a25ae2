// The observer's tables: as they are, or before and after a call.
import { isDeepStrictEqual } from 'node:util';
import {
  BORDER,
  card,
  cell,
  div,
  MONO,
  QUIET,
  row,
  table,
  tint,
} from '../../../checker/views/shared/html.js';
import type { Html } from '../../../checker/views/shared/html.js';
import { alignColumns } from '../../../checker/views/shared/text.js';
import { show, describeEnding } from '../ending.js';
import type { Ending } from '../ending.js';
import type { Tables, Table } from '../read-tables.js';
import { note, rowsOfLines } from './view.js';
import type { View } from './view.js';

const MOST_ROWS = 12;
/** Before and after fit side by side up to this width. Wider tables are stacked, if they changed. */
const MOST_COLUMNS_BESIDE = 4;

export function cellText(value: unknown): string {
  if (value instanceof Uint8Array)
    return value.length > 60 ? `${value.length} bytes` : Buffer.from(value).toString();
  return typeof value === 'string' ? value : value === null ? 'NULL' : show(value);
}

interface Grid {
  columns: string[];
  rows: { cells: string[]; isNew: boolean }[];
  remark?: string;
}

/** Rows that `earlier` lacks are marked, and come first when there are too many to show. */
function gridOf(now: Table | undefined, earlier?: Tables): Grid {
  if (!now) return { columns: [], rows: [], remark: '(no such table)' };
  const old = new Set(earlier?.find(({ name }) => name === now.name)?.rows.map(show));
  const rows = now.rows.map((values) => ({
    cells: values.map(cellText),
    isNew: earlier !== undefined && !old.has(show(values)),
  }));
  if (rows.length === 0) return { columns: now.columns, rows, remark: '(no rows)' };
  if (rows.length <= MOST_ROWS) return { columns: now.columns, rows };
  rows.sort((left, right) => Number(right.isNew) - Number(left.isNew));
  return {
    columns: now.columns,
    rows: rows.slice(0, MOST_ROWS),
    remark: `(and ${rows.length - MOST_ROWS} more)`,
  };
}

/** A narrow table would otherwise break even a short word in two. */
const unbroken = (text: string): string => (text.length <= 16 ? 'white-space:pre;' : '');

function gridHtml({ columns: names, rows, remark }: Grid): Html {
  const tight = `${MONO}padding:2px 8px;`;
  const marked = `${tint('news', 0.28)}font-weight:600;`;
  return div(
    '',
    table(
      '',
      row(
        names.map((name) =>
          cell(`${tight}${QUIET}white-space:nowrap;border-bottom:${BORDER};`, name),
        ),
      ),
      rows.map(({ cells, isNew }) =>
        row(cells.map((text) => cell(tight + (isNew ? marked : '') + unbroken(text), text))),
      ),
    ),
    remark && div(`${QUIET}font-size:12.5px;padding:2px 8px;`, remark),
  );
}

function gridText({ columns: names, rows, remark }: Grid): string[] {
  const lines = alignColumns([
    names,
    ...rows.map(({ cells, isNew }) => (isNew ? [...cells, '←'] : cells)),
  ]);
  return [...lines, remark ?? ''].filter(Boolean);
}

/** One line of a view: a label, and the grids that stand beside it. */
type Section = { name: string; grids: Grid[] };

const tableIn = (state: Tables, name: string): Table | undefined =>
  state.find((each) => each.name === name);
const namesIn = (...states: Tables[]): string[] => [
  ...new Set(states.flat().map(({ name }) => name)),
];

function tablesOf(sections: Section[], headings: string[] = []): View {
  if (sections.length === 0) return { html: div(QUIET, 'No tables.'), text: 'No tables.' };
  const html = table(
    '',
    headings.length > 0 &&
      row(
        cell(''),
        headings.map((text) => cell('font-weight:600;padding-left:18px;', text)),
      ),
    sections.map(({ name, grids }) =>
      row(
        cell(
          `${MONO}white-space:nowrap;font-weight:600;padding:6px 10px 4px 0;border-top:${BORDER};`,
          name,
        ),
        grids.map((grid) => cell(`border-top:${BORDER};`, gridHtml(grid))),
      ),
    ),
  );
  const lines = sections.flatMap(({ name, grids }) => rowsOfLines(name, grids.map(gridText)));
  if (headings.length > 0) lines.unshift(['', ...headings]);
  return { html, text: alignColumns(lines, ' │ ').join('\n') };
}

export function beforeAndAfter(before: Tables, after: Tables): View {
  const sections = namesIn(before, after).map((name) => ({
    name,
    grids: [gridOf(tableIn(before, name)), gridOf(tableIn(after, name), before)],
  }));
  const isWide = [...before, ...after].some((each) => each.columns.length > MOST_COLUMNS_BESIDE);
  if (!isWide) return tablesOf(sections, ['before', 'after']);
  const changed = sections.filter(({ grids }) => !isDeepStrictEqual(grids[0], grids[1]));
  if (changed.length === 0) return note('The observer sees no change.');
  return tablesOf(
    changed.flatMap(({ name, grids }) =>
      grids.map((grid, index) => ({
        name: `${name}, ${index ? 'after' : 'before'}`,
        grids: [grid],
      })),
    ),
  );
}

export function tablesView(tables: Tables): View {
  const { html, text } = tablesOf(
    tables.map((each) => ({ name: each.name, grids: [gridOf(each)] })),
  );
  return { html: card('plain', 'The observer sees', html), text };
}

export function changeView(before: Tables, after: Tables, ending: Ending): View {
  const { html, text } = beforeAndAfter(before, after);
  const title = `The call ${describeEnding(ending)}`;
  return { html: card('plain', title, html), text: `${title}\n${text}` };
}
