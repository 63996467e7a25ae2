// An HTML builder. The notebooks' kit imports this file too, so it has no imports of its own.
// Styles are inline, because Jupyter strips style sheets. Colours are translucent, so that they
// suit both light and dark pages.

/** Markup that is safe to show. Make it with `tag`. */
export interface Html {
  readonly markup: string;
}

export type Content = Html | string | false | undefined | Content[];

const VOID_ELEMENTS = ['br', 'img', 'input', 'meta'];

function escape(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

function render(content: Content): string {
  if (Array.isArray(content)) return content.map(render).join('');
  return typeof content === 'string' ? escape(content) : content ? content.markup : '';
}

/** An element. Every string in `content`, and every attribute's value, is escaped. */
export function tag(name: string, attributes: Record<string, string>, ...content: Content[]): Html {
  const pairs = Object.entries(attributes).map(([key, value]) => ` ${key}="${escape(value)}"`);
  const opening = `<${name}${pairs.join('')}>`;
  return {
    markup: VOID_ELEMENTS.includes(name) ? opening : `${opening}${render(content)}</${name}>`,
  };
}

const HUES = {
  good: '38,166,91',
  bad: '229,72,77',
  calm: '66,133,244',
  news: '240,170,30',
  plain: '128,128,128',
};
export type Hue = keyof typeof HUES;

export const colour = (hue: Hue, opacity = 1): string => `rgba(${HUES[hue]},${opacity})`;
export const tint = (hue: Hue, opacity: number): string =>
  `background-color:${colour(hue, opacity)};`;

export const BOLD = 'font-weight:600;';
export const QUIET = 'opacity:0.72;';
export const MONO =
  'font-family:ui-monospace,Menlo,Consolas,monospace;font-size:12.5px;white-space:pre-wrap;overflow-wrap:anywhere;';
export const CELL = 'text-align:left;vertical-align:top;padding:4px 10px;';
export const BORDER = `1px solid ${colour('plain', 0.3)}`;
/** Classes that keep MathJax from reading a "$" as mathematics. */
export const NO_MATHJAX = 'tex2jax_ignore mathjax_ignore';

function styled(name: string, base = '') {
  return (style: string, ...content: Content[]): Html =>
    tag(name, base || style ? { style: base + style } : {}, content);
}

export const div = styled('div');
export const span = styled('span');

// Jupyter stripes its tables and aligns them right. These styles undo that.
export const table = styled(
  'table',
  'border-collapse:collapse;table-layout:auto;margin:0;font-size:13px;color:inherit;',
);
export const row = (...cells: Content[]): Html =>
  tag('tr', { style: 'background-color:transparent;' }, cells);
export const cell = styled('td', CELL);

/** A tinted box with a title. Each part of `body` gets a paragraph of its own. */
export function card(hue: Hue, title: Content, ...body: Content[]): Html {
  const style = `border-left:4px solid ${colour(hue)};${tint(hue, 0.06)}padding:10px 14px;margin:4px 0;font-size:14px;line-height:1.45;`;
  return tag(
    'div',
    { class: `workbook-card ${NO_MATHJAX}`, style },
    div(BOLD, title),
    body.map((part) => part && div('margin-top:8px;overflow-x:auto;', part)),
  );
}

export const folded = (isOpen: boolean, summary: Content, ...body: Content[]): Html =>
  tag(
    'details',
    isOpen ? { open: '' } : {},
    tag('summary', { style: 'cursor:pointer;' }, summary),
    body,
  );
