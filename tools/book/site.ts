// The whole book as files. It refers to nothing outside itself, so it works offline.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { transformSync } from 'esbuild';
import { ROOT } from '../launch/places.js';
import { follow, isExternal } from '../lessons/links.ts';
import { read } from '../lessons/make.ts';
import { layOut, SEARCH_PAGE } from './layout.ts';
import { bookPages, listingPage } from './pages.ts';
import type { Page } from './pages.ts';
import { renderPage } from './render.ts';
import type { Rendered } from './render.ts';
import { ruleLinks } from './rules.ts';
import { sectionsOf } from './sections.ts';

function searchScript(pages: Rendered[]): string {
  const { code } = transformSync(read('tools/book/search.ts'), { loader: 'ts', format: 'iife' });
  return `const SECTIONS = ${JSON.stringify(pages.flatMap(sectionsOf))};\n${code}`;
}

/** Throws at a link that leads nowhere, whether to a file or to a heading. */
export function buildSite(pages = bookPages()): Map<string, string | Buffer> {
  const files = new Map<string, string | Buffer>([
    ['book.css', readFileSync(join(ROOT, 'tools/book/book.css'))],
  ]);
  const anchorsWanted: { from: string; file: string; anchor: string }[] = [];

  function fileOf(path: string): string {
    if (!pages.some(({ paths }) => paths.includes(path))) pages.push(listingPage(path));
    return (pages.find(({ paths }) => paths.includes(path)) as Page).file;
  }

  function relink(from: string, link: string): string {
    if (isExternal(link)) return link;
    const { path, anchor } = follow(from, link);
    if (!existsSync(join(ROOT, path))) throw new Error(`${from} has a dead link: ${link}`);
    if (/\.(svg|png)$/.test(path)) {
      files.set(path.replaceAll('/', '-'), readFileSync(join(ROOT, path)));
      return path.replaceAll('/', '-');
    }
    const file = fileOf(path);
    if (anchor) anchorsWanted.push({ from, file, anchor });
    return anchor ? `${file}#${anchor}` : file;
  }

  const rendered: Rendered[] = [];
  // fileOf() adds a page for each source file that is linked to, and this loop renders those too.
  for (const page of pages) {
    const rules = ruleLinks(page.chapter, fileOf);
    rendered.push(renderPage(page, (link) => relink(page.paths[0], link), rules));
  }

  for (const { from, file, anchor } of anchorsWanted) {
    const headings = rendered.find((page) => page.file === file)?.headings;
    if (!headings?.some((heading) => heading.anchor === anchor))
      throw new Error(`${from} has a dead link: ${file}#${anchor}`);
  }
  const listed = rendered.filter(({ part }) => part);
  for (const page of [...rendered, SEARCH_PAGE]) files.set(page.file, layOut(page, listed));
  files.set('search.js', searchScript(listed));
  return files;
}
