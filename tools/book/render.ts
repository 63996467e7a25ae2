// A page's cells as HTML, with highlighted code, and an anchor on each heading, rule and term.
import hljs from 'highlight.js/lib/common';
import MarkdownIt from 'markdown-it';
import type { Output } from '../kernel/client.ts';
import { slug } from '../lessons/links.ts';
import { GLOSSARY } from './pages.ts';
import type { Page } from './pages.ts';
import { contractAt } from './rules.ts';
import type { RuleLinks } from './rules.ts';

export interface Heading {
  level: number;
  html: string;
  text: string;
  anchor: string;
}

export interface Rendered extends Page {
  title: string;
  html: string;
  headings: Heading[];
}

const markdown = new MarkdownIt({ html: true, typographer: true });
export const { escapeHtml, unescapeAll } = markdown.utils;
type Token = ReturnType<typeof markdown.parse>[number];

function listing(code: string, info: string, rules: RuleLinks): string {
  const [language = '', role, file] = info.split(' ');
  if (role === 'output') return `<pre class="output">${rules.inOutput(escapeHtml(code))}</pre>\n`;
  // An excerpt may be all SQL, from inside one of the file's strings.
  const shownAs = code.startsWith('CREATE') ? 'sql' : language;
  const body = hljs.getLanguage(shownAs)
    ? hljs.highlight(code, { language: shownAs }).value
    : escapeHtml(code);
  const origin = file ? `<div class="origin">${escapeHtml(file)}</div>` : '';
  return `<div class="listing">${origin}<pre><code>${body}</code></pre></div>\n`;
}

function renderOutput(output: Output, rules: RuleLinks): string {
  return 'text' in output
    ? listing(output.text, 'text output', rules)
    : `<div class="shown">${rules.inOutput(output.data['text/html'] ?? '')}</div>\n`;
}

function replaceWithHtml(token: Token, html: string): void {
  token.type = 'html_inline';
  token.content = html;
}

function relinkAll(inline: Token, relink: (link: string) => string): void {
  for (const child of inline.children ?? []) {
    for (const name of ['href', 'src']) {
      const link = child.attrGet(name);
      if (link) child.attrSet(name, relink(String(link)));
    }
  }
}

function linkRules(inline: Token, rules: RuleLinks): void {
  let isInLink = false;
  for (const child of inline.children ?? []) {
    if (child.type.startsWith('link_')) isInLink = child.type === 'link_open';
    if (child.type === 'text' && !isInLink)
      replaceWithHtml(child, rules.inProse(escapeHtml(child.content), inline.content));
  }
}

/** A table's row has an anchor if it states a rule or defines a term. */
function rowAnchor(path: string, firstCell: string): string | undefined {
  if (path === GLOSSARY) return `term-${slug(firstCell)}`;
  return contractAt(path)?.codes.has(firstCell) ? firstCell : undefined;
}

/** A repeated title is numbered, as GitHub does it. */
function headingAfter(earlier: Heading[], level: number, title: string): Heading {
  const repeats = earlier.filter(({ text }) => slug(text) === slug(title)).length;
  return {
    level,
    html: markdown.renderInline(title),
    text: title.replaceAll('`', ''),
    anchor: repeats ? `${slug(title)}-${repeats}` : slug(title),
  };
}

/** `relink` turns each link, and each image's address, into one that works in the book. */
export function renderPage(
  page: Page,
  relink: (link: string) => string,
  rules: RuleLinks,
): Rendered {
  const headings: Heading[] = [];

  function renderMarkdown(text: string): string {
    const tokens = markdown.parse(text, {});
    for (const [index, token] of tokens.entries()) {
      if (token.type === 'fence') replaceWithHtml(token, listing(token.content, token.info, rules));
      if (token.type !== 'inline') continue;
      relinkAll(token, relink);
      const [parent, grandparent] = [tokens[index - 1], tokens[index - 2]];
      const startsRow = parent?.type === 'td_open' && grandparent?.type === 'tr_open';
      const anchor = startsRow && rowAnchor(page.paths[0], token.content);
      if (anchor) grandparent.attrSet('id', anchor);
      else if (parent?.type === 'heading_open') {
        const heading = headingAfter(headings, Number(parent.tag[1]), token.content);
        parent.attrSet('id', heading.anchor);
        headings.push(heading);
      } else linkRules(token, rules);
    }
    return markdown.renderer.render(tokens, markdown.options, {});
  }

  const parts = page.cells.map(({ type, text, outputs = [] }) =>
    type === 'code'
      ? listing(text, 'ts', rules) + outputs.map((output) => renderOutput(output, rules)).join('')
      : renderMarkdown(text),
  );
  const title = (headings[0]?.text ?? '') + (page.titleSuffix ?? '');
  return { ...page, title, html: parts.join(''), headings };
}
