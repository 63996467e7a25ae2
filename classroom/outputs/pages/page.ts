// A self-contained page. It is built with `tag`, which escapes every string. As a second
// defence, its policy allows no request, and no script but its own.
import { createHash } from 'node:crypto';
import { tag } from '../../../checker/index.ts';
import type { Content, Html } from '../../../checker/index.ts';

const STYLE = `
  :root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif; }
  body { max-width: 58rem; margin: 0 auto; padding: 1.5rem 1rem 4rem; overflow-wrap: break-word; }
  body:has(.wide) { max-width: 76rem; }
  h1 { margin-bottom: 0.2rem; line-height: 1.2; } h2 { margin-top: 2.4rem; }
  nav a { margin-right: 1rem; white-space: nowrap; display: inline-block; }
  summary { cursor: pointer; } .group { margin: 0.8rem 0; }
  .list { width: 100%; border-collapse: collapse; }
  .list :is(th, td) { padding: 0.35rem 0.9rem 0.35rem 0; border-bottom: 1px solid #8884; text-align: left; vertical-align: top; }
  .list .number { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums; }
  .list th button { all: unset; cursor: pointer; } .list th button:focus-visible { outline: auto; }
  [aria-sort=ascending] button::after { content: '\\a0▲'; } [aria-sort=descending] button::after { content: '\\a0▼'; }
  #table td:not(:first-child) { white-space: nowrap; }
  .scrolls { overflow-x: auto; }
  input, select { font: inherit; padding: 0.3rem; margin: 0 0.5rem 0.5rem 0; max-width: 100%; }
  img { display: block; max-width: 100%; margin-top: 0.5rem; }
  .quiet { opacity: 0.72; }
  .typed, blockquote { white-space: pre-wrap; }
  blockquote { margin: 0.4rem 0; padding-left: 0.9rem; border-left: 3px solid #8886; }
  .listing { font: 12.5px/1.45 ui-monospace, Menlo, Consolas, monospace; background: #8881; margin: 0.5rem 0; padding: 0.5rem 0.5rem 0.5rem 6ch; }
  .listing li { white-space: pre-wrap; overflow-wrap: anywhere; min-height: 1.45em; scroll-margin-top: 30vh; }
  .listing li::marker { color: #888; }
  .marked, mark { background: #f0aa1e44; color: inherit; } .listing li:target { outline: 2px solid #f0aa1e; }
  .sides { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(22rem, 100%), 1fr)); gap: 0 1.5rem; }
  @media (max-width: 40rem) {
    .stacks tr { display: block; padding: 0.4rem 0; border-bottom: 1px solid #8884; }
    .list.stacks td { display: block; padding: 0; border: 0; } .stacks thead { display: none; }
  }`;

const MOST_LINES = 3000;

export const plain = (name: string, ...content: Content[]): Html => tag(name, {}, content);
export const quiet = (...content: Content[]): Html => tag('p', { class: 'quiet' }, content);
export const aside = (...content: Content[]): Html => tag('div', { class: 'quiet' }, content);
export const link = (href: string, text: string): Html => tag('a', { href }, text);
export const section = (id: string, title: string): Html => tag('h2', { id }, title);

interface Layout {
  /** The places of the columns that hold numbers. */
  numbers?: number[];
  /** On a phone, a row's cells go one under another. For columns of sentences. */
  stacks?: boolean;
}

export function list(
  headings: Content[],
  rows: Content[][],
  { numbers, stacks }: Layout = {},
): Html {
  const line = (name: string, cells: Content[]): Html =>
    plain(
      'tr',
      cells.map((content, at) =>
        tag(name, numbers?.includes(at) ? { class: 'number' } : {}, content),
      ),
    );
  const head = plain('thead', line('th', headings));
  const body = plain(
    'tbody',
    rows.map((cells) => line('td', cells)),
  );
  return tag(
    'div',
    { class: 'scrolls' },
    tag('table', { class: stacks ? 'list stacks' : 'list' }, head, body),
  );
}

/** Numbered lines of code. Lines are counted from 1, and only those that `anchorOf` names can be linked to. */
export function listing(
  code: string,
  isMarked: (line: number) => boolean,
  anchorOf?: (line: number) => string,
): Content {
  const lines = code.trimEnd().split(/\r\n?|\n/);
  const items = lines.slice(0, MOST_LINES).map((text, index) => {
    const marks = { class: 'marked', ...(anchorOf && { id: anchorOf(index + 1) }) };
    return tag('li', isMarked(index + 1) ? marks : {}, text);
  });
  return [
    tag('ol', { class: 'listing' }, items),
    lines.length > MOST_LINES && quiet(`Only the first ${MOST_LINES} lines are shown.`),
  ];
}

export function page(title: string, body: Content, script = ''): string {
  const allowed =
    script && `; script-src 'sha256-${createHash('sha256').update(script).digest('base64')}'`;
  // Canvas gives returned feedback the name of the student's own file, so it may open in an editor.
  return `<!doctype html>
<!--

  This is a web page. If you are reading this, change the file's name so that it ends in .html, and open it again.

-->
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:${allowed}">
${plain('title', title).markup}
<style>${STYLE}</style>
<body>
${plain('main', plain('h1', title), body).markup}
${script && `<script>${script}</script>`}
</body>
</html>
`;
}
