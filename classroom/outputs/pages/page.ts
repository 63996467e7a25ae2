// A self-contained page. It is built with `tag`, which escapes every string. As a second
// defence, its policy allows no script and no request.
import { tag } from '../../../checker/index.ts';
import type { Content, Html } from '../../../checker/index.ts';

const STYLE = `
  :root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif; }
  body { max-width: 58rem; margin: 0 auto; padding: 1.5rem 1.25rem 4rem; overflow-wrap: anywhere; }
  h1 { margin-bottom: 0.2rem; } h2 { margin-top: 2.4rem; }
  .list { width: 100%; border-collapse: collapse; }
  .list :is(th, td) { padding: 0.35rem 0.9rem 0.35rem 0; border-bottom: 1px solid #8884; text-align: left; vertical-align: top; overflow-wrap: break-word; }
  .scrolls { overflow-x: auto; }
  img { display: block; max-width: 100%; margin-top: 0.5rem; }
  .quiet { opacity: 0.72; }
  blockquote { margin: 0.4rem 0; padding-left: 0.9rem; border-left: 3px solid #8886; white-space: pre-wrap; }`;

export const plain = (name: string, ...content: Content[]): Html => tag(name, {}, content);
export const quiet = (...content: Content[]): Html => tag('p', { class: 'quiet' }, content);

export function list(headings: string[], rows: Content[][]): Html {
  const head = plain(
    'tr',
    headings.map((text) => plain('th', text)),
  );
  const body = rows.map((cells) =>
    plain(
      'tr',
      cells.map((content) => plain('td', content)),
    ),
  );
  return tag('div', { class: 'scrolls' }, tag('table', { class: 'list' }, head, body));
}

export function page(title: string, ...body: Content[]): string {
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
${plain('title', title).markup}
<style>${STYLE}</style>
${plain('body', plain('h1', title), body).markup}
</html>
`;
}
