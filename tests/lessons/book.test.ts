import { describe, expect, test } from 'vitest';
import { CHAPTERS } from '../../checker/chapters/index.ts';
import { bookPages, GLOSSARY } from '../../tools/book/pages.ts';
import { renderPage } from '../../tools/book/render.ts';
import { contractAt, ruleLinks } from '../../tools/book/rules.ts';
import { sectionsOf } from '../../tools/book/sections.ts';
import { buildSite } from '../../tools/book/site.ts';
import { UNITS } from '../../tools/lessons/catalogue.ts';
import { cellsOf } from '../../tools/lessons/cells.ts';
import { follow } from '../../tools/lessons/links.ts';
import { read } from '../../tools/lessons/make.ts';
import { parseLesson } from '../../tools/lessons/source.ts';

const site = buildSite();
const htmlFiles = [...site].filter(([name]) => name.endsWith('.html'));

const prose = (text) => [{ id: 'text', type: 'markdown', text }];
const pageOf = (cells) => ({ part: 'Tests', rank: 0, paths: ['docs/a.md'], file: 'a.html', cells });
const unchanged = (link) => link;
const render = (page) => renderPage(page, unchanged, ruleLinks(page.chapter, unchanged));
const words = (phrase) => ` ${phrase.toLowerCase().replace(/\W+/g, ' ').trim()}`;
const linksIn = (html) =>
  [...html.matchAll(/class="rule" href="docs.(.+?)"/g)].map(([, address]) => address);
const linked = (cells, chapter) => linksIn(render({ ...pageOf(cells), chapter }).html);

test('every link, image and script in the book leads to a file or an anchor in the book', () => {
  for (const [name, html] of htmlFiles) {
    for (const [, address] of html.matchAll(/<(?:img|link|script)[^>]* (?:src|href)="([^"]+)"/g))
      expect(site.has(address), `${address} in ${name}`).toBe(true);
    for (const [, file, anchor] of html.matchAll(/<a [^>]*href="([^":#]*)#([^"]+)"/g))
      expect(site.get(file || name).includes(` id="${anchor}"`), `#${anchor} in ${name}`).toBe(
        true,
      );
  }
  expect(site.get('01-durable-state-chapter.html')).toContain('<span class="hljs-keyword">');
});

test.for(['contract.md#no-such-heading', 'no-such-page.md'])(
  'a link to %s fails the build',
  (link) => {
    expect(() => buildSite([pageOf(prose(`[a](${link})`))])).toThrow(/docs\/a.md has a dead link/);
  },
);

test('the contents list every unit, its worked copy and the glossary', () => {
  const [, contents] = site.get('index.html').split('<nav');
  for (const { source } of UNITS) {
    const [, name] = /([\w-]+)\.md$/.exec(source);
    expect(contents.split(`-${name}.html"`)).toHaveLength(3);
  }
  expect(contents).toContain('href="docs-glossary.html"');
});

describe('the glossary', () => {
  const ROW = /^\| \*\*(.+?)\*\*[^|]* \| .+ \| \[[^\]]+\]\(([^)]+#[^)]+)\) \|$/;
  const rows = read(GLOSSARY).match(/^\|.*/gm).slice(2);
  const terms = rows.map((row) => ROW.exec(row)?.[1].replaceAll('`', '').toLowerCase());
  const pages = bookPages();

  test('is in alphabetical order, and has each term once', () => {
    expect(terms).not.toEqual([]);
    expect(terms).toEqual([...new Set(terms)].toSorted(new Intl.Collator('en').compare));
  });

  test.for(rows.map((row, index) => [terms[index], row]))(
    '"%s" occurs in the section that its row links to',
    ([term, row]) => {
      expect(row).toMatch(ROW);
      const { path, anchor } = follow(GLOSSARY, ROW.exec(row)[2]);
      const sections = sectionsOf(render(pages.find(({ paths }) => paths.includes(path))));
      const { title, text } = sections.find(({ address }) => address.endsWith(`#${anchor}`));
      expect(words(`${title} ${text}`)).toContain(words(term));
    },
  );
});

describe('rule codes', () => {
  test('no two contracts share one, so a page of the manual can name any rule', () => {
    const codes = CHAPTERS.flatMap(({ contract }) => [...contractAt(contract).codes]);
    expect(codes).toContain('Z3');
    expect(codes).toEqual([...new Set(codes)]);
  });

  test.for([
    ['It keeps T1–T7.', 1, ['contract.md#T1', 'contract.md#T7']],
    ['without breaking **C2**', 2, ['contract-2.md#C2']],
    ['It rolls back (T2, R6).', 3, ['contract.md#T2', 'contract-2.md#R6']],
    ['Rule K4 says so.', undefined, ['contract-4.md#K4']],
    ['| Rules |\n|---|\n| O2, D1 |', undefined, ['contract.md#O2', 'contract-3.md#D1']],
    ['```text output\n✗ It rolls back (T2)\nsku S1\n```', 1, ['contract.md#T2']],
  ])('are linked in %j', ([text, chapter, expected]) => {
    expect(linked(prose(text), chapter)).toEqual(expected);
  });

  test.for([
    ['No rule mentions V8, T12 or e1.', 1],
    ['Keep it in Amazon S3 or Cloudflare D1, or on A4 paper.', 2],
    ['ST1, T1x, order-T1, data/T1 and T1.txt', 1],
    ['`T1` and [T1](contract.md) and ![T1](a.svg)', 1],
    ['```ts\nkeep(T1); // (T1)\n```', 1],
    ['## Rule T1', 1],
  ])('are not linked in %j', ([text, chapter]) => {
    expect(linked(prose(text), chapter)).toEqual([]);
  });

  test("are linked in the checker's report, and not in its markup or the cell's code", () => {
    const data = { 'text/html': '<div title="(T1)">It rolls back (T2, T7)</div>' };
    const cell = { id: 'check', type: 'code', text: 'check(T3)', outputs: [{ data }] };
    expect(linked([cell], 1)).toEqual(['contract.md#T2', 'contract.md#T7']);
  });

  test('are all linked in the table of checks', () => {
    const codes = read('docs/checks.md').match(/(?<=^\| `[^|]+\|[^|]*)[A-Z]\d+/gm);
    const links = linksIn(site.get('docs-checks.html')).map((link) => link.split('#')[1]);
    expect(new Set(links)).toEqual(new Set(codes));
  });
});

test('the search is given the text of each section, without its hints', () => {
  const lesson =
    '# A\n\n## Try\n\nIs `a < b`?\n\n```hints\nA nudge.\n\nThe lines.\n```\n\n## Try\n\nAgain.';
  const sections = sectionsOf(render(pageOf(cellsOf(parseLesson(lesson), false))));
  expect(sections.map(({ address, text }) => [address, text])).toEqual([
    ['a.html#a', ''],
    ['a.html#try', 'Is a < b?'],
    ['a.html#try-1', 'Again.'],
  ]);
});
