// A page's cells as HTML, with highlighted code and an anchor on each heading.
import hljs from 'highlight.js/lib/common';
import MarkdownIt from 'markdown-it';
import type { Output } from '../kernel/client.ts';
import type { Cell } from '../lessons/cells.ts';
import { slug } from '../lessons/links.ts';

export interface Heading {
  level: number;
  html: string;
  text: string;
  anchor: string;
}

const markdown = new MarkdownIt({ html: true, typographer: true });
export const { escapeHtml } = markdown.utils;

function listing(code: string, info: string): string {
  const [language = '', role, file] = info.split(' ');
  if (role === 'output') return `<pre class="output">${escapeHtml(code)}</pre>\n`;
  // An excerpt may be all SQL, from inside one of the file's strings.
  const shownAs = code.startsWith('CREATE') ? 'sql' : language;
  const body = hljs.getLanguage(shownAs)
    ? hljs.highlight(code, { language: shownAs }).value
    : escapeHtml(code);
  const origin = file ? `<div class="origin">${escapeHtml(file)}</div>` : '';
  return `<div class="listing">${origin}<pre><code>${body}</code></pre></div>\n`;
}

markdown.renderer.rules.fence = (tokens, index) =>
  listing(tokens[index]?.content ?? '', tokens[index]?.info ?? '');

function renderOutput(output: Output): string {
  return 'text' in output
    ? listing(output.text, 'text output')
    : `<div class="shown">${output.data['text/html']}</div>\n`;
}

/** `relink` turns each link, and each image's address, into one that works in the book. */
export function renderCells(
  cells: Cell[],
  relink: (link: string) => string,
): { html: string; headings: Heading[] } {
  const headings: Heading[] = [];
  const parts = cells.map(({ type, text, outputs = [] }) => {
    if (type === 'code') return listing(text, 'ts') + outputs.map(renderOutput).join('');
    const tokens = markdown.parse(text, {});
    for (const [index, token] of tokens.entries()) {
      for (const child of token.children ?? []) {
        for (const name of ['href', 'src']) {
          const link = child.attrGet(name);
          if (link) child.attrSet(name, relink(String(link)));
        }
      }
      if (token.type !== 'heading_open') continue;
      const title = tokens[index + 1]?.content ?? '';
      token.attrSet('id', slug(title));
      headings.push({
        level: Number(token.tag[1]),
        html: markdown.renderInline(title),
        text: title.replaceAll('`', ''),
        anchor: slug(title),
      });
    }
    return markdown.renderer.render(tokens, markdown.options, {});
  });
  return { html: parts.join(''), headings };
}
