// What surrounds a page's text: the search box, the contents and the link to the next page.
import { escapeHtml } from './render.ts';
import type { Rendered } from './render.ts';

type Shown = Pick<Rendered, 'title' | 'html' | 'headings' | 'file' | 'part'>;

export const SEARCH_PAGE: Shown = {
  part: '',
  file: 'search.html',
  title: 'Search',
  headings: [],
  html: `<h1>Search</h1>
<p role="status"></p>
<noscript>The search needs JavaScript.</noscript>
<ol class="results"></ol>
<script src="search.js"></script>`,
};

const titleOf = ({ title }: Shown): string => escapeHtml(title);

function contents(pages: Shown[], current: Shown): string {
  const sections = current.headings
    .filter(({ level }) => level === 2)
    .map(({ anchor, html }) => `<li><a href="#${anchor}">${html}</a></li>`);
  const entry = (page: Shown): string =>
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

export function layOut(page: Shown, pages: Shown[]): string {
  const next = pages.includes(page) ? pages[pages.indexOf(page) + 1] : undefined;
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${titleOf(page)}</title>
<link rel="stylesheet" href="book.css">
<header>
<form role="search" action="${SEARCH_PAGE.file}">
<input type="search" name="q" aria-label="Search the book" placeholder="Search the book" maxlength="200" autocapitalize="none" spellcheck="false">
</form>
<a class="to-contents" href="#contents">Contents</a>
</header>
<main class="${page.file.replace('.html', '')}">
${page.html}
${next ? `<p class="next"><a href="${next.file}">Next: ${titleOf(next)}</a></p>` : ''}
</main>
<nav id="contents" aria-label="Contents">${contents(pages, page)}</nav>
<script>
onbeforeprint = () => document.querySelectorAll('details').forEach((hint) => (hint.open = true));
onkeydown = (event) => {
  const box = document.querySelector('input');
  if (event.key !== '/' || event.target === box || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  box.focus();
  box.select();
};
</script>
</html>
`;
}
