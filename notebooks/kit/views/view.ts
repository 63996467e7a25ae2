// Every view has two forms. Styles are inline and colours translucent, because that is what
// survives Jupyter's sanitizer and reads on both a light and a dark page.
import { requireFromPackage } from '../workspace.js';

export interface View {
  html: Html;
  text: string;
}

/** Markup that is safe to show. Only `tag` makes it, and `tag` escapes every plain string. */
export interface Html {
  readonly markup: string;
}

export type Content = Html | string | false | undefined | Content[];

const HUES = {
  good: '38,166,91',
  bad: '229,72,77',
  calm: '66,133,244',
  news: '240,170,30',
  plain: '128,128,128',
};
export type Hue = keyof typeof HUES;

export const colour = (hue: Hue, opacity = 1): string => `rgba(${HUES[hue]},${opacity})`;
export const MONO =
  'font-family:ui-monospace,Menlo,Consolas,monospace;font-size:12.5px;white-space:pre-wrap;overflow-wrap:anywhere;';
export const QUIET = 'opacity:0.72;';
export const RULE = `1px solid ${colour('plain', 0.3)}`;

function escape(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

function render(content: Content): string {
  if (Array.isArray(content)) return content.map(render).join('');
  return typeof content === 'string' ? escape(content) : content ? content.markup : '';
}

/** `opening` is the element's name, with any attributes. It must never hold a user's text. */
export function tag(opening: string, style: string, ...content: Content[]): Html {
  const attributes = style && ` style="${style}"`;
  return { markup: `<${opening}${attributes}>${render(content)}</${opening.split(' ')[0]}>` };
}

// Jupyter stripes its tables and aligns them right. These undo that.
export const table = (style: string, ...rows: Content[]): Html =>
  tag(
    'table',
    `border-collapse:collapse;table-layout:auto;margin:0;font-size:13px;color:inherit;${style}`,
    rows,
  );
export const row = (...cells: Content[]): Html => tag('tr', 'background-color:transparent;', cells);
export const CELL = 'text-align:left;vertical-align:top;padding:4px 10px;';
export const cell = (style: string, ...content: Content[]): Html =>
  tag('td', CELL + style, content);

export function card(hue: Hue, title: Content, ...body: Content[]): Html {
  // The classes keep MathJax from reading a stored "$" as mathematics.
  return tag(
    'div class="workbook-card tex2jax_ignore mathjax_ignore"',
    `border-left:4px solid ${colour(hue)};background-color:${colour(hue, 0.06)};padding:10px 14px;margin:4px 0;font-size:14px;line-height:1.45;`,
    tag('div', 'font-weight:600;', title),
    body.map((part) => part && tag('div', 'margin-top:8px;overflow-x:auto;', part)),
  );
}

export function note(text: string): View {
  return {
    html: tag('div class="tex2jax_ignore mathjax_ignore"', `${QUIET}white-space:pre-wrap;`, text),
    text,
  };
}

/** Lines of cells, padded into columns. */
export function columns(rows: string[][], gap = '  '): string[] {
  const widthOf = (index: number): number =>
    Math.max(...rows.map((cells) => cells[index]?.length ?? 0));
  return rows.map((cells) =>
    cells
      .map((text, index) => text.padEnd(widthOf(index)))
      .join(gap)
      .trimEnd(),
  );
}

/** `result` travels with the output, so that a test can tell which exercises passed. */
export function display({ html, text }: View, result?: { id: string; passed: boolean }): void {
  // A terminal would obey control characters in stored text.
  const plain = text.replace(/(?!\n)\p{Cc}/gu, (control) =>
    JSON.stringify(control)
      .slice(1, -1)
      .replace(/\p{Cc}/u, '?'),
  );
  // tslab's own display() can't send two forms of one output.
  const { lastWriteDisplayData: send } = requireFromPackage('tslab/dist/jupyter');
  if (!send) return console.log(plain);
  send({
    data: { 'text/html': html.markup, 'text/plain': plain },
    metadata: result ? { workbook: result } : {},
  });
}
