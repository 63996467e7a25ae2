// The whole book as files. It refers to nothing outside itself, so it works offline.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../launch/places.js';
import { follow, isExternal } from '../lessons/links.ts';
import { bookPages, listingPage } from './pages.ts';
import type { Page } from './pages.ts';
import { escapeHtml, renderCells } from './render.ts';
import type { Heading } from './render.ts';

interface Rendered extends Page {
  html: string;
  headings: Heading[];
}

const titleOf = ({ headings, titleSuffix = '' }: Rendered): string =>
  escapeHtml((headings[0]?.text ?? '') + titleSuffix);

function contents(pages: Rendered[], current: Rendered): string {
  const sections = current.headings
    .filter(({ level }) => level === 2)
    .map(({ anchor, html }) => `<li><a href="#${anchor}">${html}</a></li>`);
  const entry = (page: Rendered): string =>
    page === current
      ? `<li><a href="#" aria-current="page">${titleOf(page)}</a><ul>${sections.join('')}</ul></li>`
      : `<li><a href="${page.file}">${titleOf(page)}</a></li>`;
  return [...new Set(pages.map(({ part }) => part))]
    .map(
      (part) =>
        `<h2>${part}</h2><ul>${pages
          .filter((page) => page.part === part)
          .map(entry)
          .join('')}</ul>`,
    )
    .join('\n');
}

function layOut(page: Rendered, pages: Rendered[]): string {
  const next = pages.includes(page) ? pages[pages.indexOf(page) + 1] : undefined;
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${titleOf(page)}</title>
<link rel="stylesheet" href="book.css">
<a class="to-contents" href="#contents">Contents</a>
<main>
${page.html}
${next ? `<p class="next"><a href="${next.file}">Next: ${titleOf(next)}</a></p>` : ''}
</main>
<nav id="contents" aria-label="Contents">${contents(pages, page)}</nav>
<script>onbeforeprint = () => document.querySelectorAll('details').forEach((hint) => (hint.open = true));</script>
</html>
`;
}

/** Throws at a link that leads nowhere, whether to a file or to a heading. */
export function buildSite(): Map<string, string | Buffer> {
  const files = new Map<string, string | Buffer>([
    ['book.css', readFileSync(join(ROOT, 'tools/book/book.css'))],
  ]);
  const pages = bookPages();
  const anchorsWanted: { from: string; file: string; anchor: string }[] = [];

  function relink(from: string, link: string): string {
    if (isExternal(link)) return link;
    const { path, anchor } = follow(from, link);
    if (!existsSync(join(ROOT, path))) throw new Error(`${from} has a dead link: ${link}`);
    if (/\.(svg|png)$/.test(path)) {
      files.set(path.replaceAll('/', '-'), readFileSync(join(ROOT, path)));
      return path.replaceAll('/', '-');
    }
    if (!pages.some(({ paths }) => paths.includes(path))) pages.push(listingPage(path));
    const { file } = pages.find(({ paths }) => paths.includes(path)) as Page;
    if (anchor) anchorsWanted.push({ from, file, anchor });
    return anchor ? `${file}#${anchor}` : file;
  }

  const rendered: Rendered[] = [];
  // relink() adds a page for each source file that is linked to, and this loop renders those too.
  for (const page of pages)
    rendered.push({ ...page, ...renderCells(page.cells, (link) => relink(page.paths[0], link)) });

  for (const { from, file, anchor } of anchorsWanted) {
    const headings = rendered.find((page) => page.file === file)?.headings;
    if (!headings?.some((heading) => heading.anchor === anchor))
      throw new Error(`${from} has a dead link: #${anchor}`);
  }
  const listed = rendered.filter(({ part }) => part);
  for (const page of rendered) files.set(page.file, layOut(page, listed));
  return files;
}
