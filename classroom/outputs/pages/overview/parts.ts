// Pieces that several sections of the class's page use.
import { colour, tag } from '../../../../checker/index.ts';
import type { Content, Html, Hue } from '../../../../checker/index.ts';
import type { Row } from '../../../record/results.ts';
import { link, plain } from '../page.ts';

const MOST_UNFOLDED = 12;

export const pageOf = ({ slug }: Row, part = ''): string => `feedback/${slug}.html${part}`;
export const nameOf = (row: Row): Html => link(pageOf(row), row.name);

export const namesInLine = (rows: Row[]): Content =>
  rows.map((row, index) => [index > 0 && '; ', nameOf(row)]);

/** Names, each with a link. A long list is folded. */
export function namesOf(rows: Row[]): Content {
  const names = namesInLine(rows);
  return rows.length > 3 ? plain('details', plain('summary', 'Who'), names) : plain('div', names);
}

/** A list with a title that counts it. An empty one isn't shown, and a long one starts folded. */
export const group = (title: string, count: number, ...body: Content[]): Content =>
  count > 0 &&
  tag(
    'details',
    count <= MOST_UNFOLDED ? { open: '', class: 'group' } : { class: 'group' },
    plain('summary', plain('b', `${title}: ${count}`)),
    body,
  );

export function bar(count: number, most: number, hue: Hue): Html {
  const width = ((12 * count) / Math.max(most, 1)).toFixed(2);
  const style = `display:inline-block;height:0.8em;margin-right:6px;width:${width}em;background:${colour(hue, 0.75)};`;
  return tag(
    'span',
    { style: 'white-space:nowrap;' },
    count > 0 && tag('span', { style }),
    String(count),
  );
}
