// The script of search.html. It runs in the browser.
import type { Section } from './sections.ts';

/** site.ts puts this before the script, because a page on file:// may not fetch its data. */
declare const SECTIONS: Section[];

const EXCERPT = { before: 50, after: 130 };
const box = document.querySelector('input') as HTMLInputElement;
const count = document.querySelector('[role=status]') as HTMLElement;
const list = document.querySelector('.results') as HTMLElement;

/** Finds `typed` at the start of a word, as a singular or a plural, with either kind of quote. */
function patternFor(typed: string): RegExp {
  const literal = typed
    .replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
    .replace(/['‘’]/g, "['‘’]")
    .replace(/["“”]/g, '["“”]')
    .replace(/(?<=\w{3})s$/i, 's?');
  return new RegExp(/^\w/.test(typed) ? `(?<![a-z0-9])${literal}` : literal, 'gi');
}

/** 0 unless the section has every word. The whole phrase, and a title, count for most. */
function relevance({ title, text }: Section, words: RegExp[], phrase: RegExp): number {
  const weigh = (pattern: RegExp): number =>
    (title.match(pattern) ? 5 : 0) + Math.log2(1 + (text.match(pattern)?.length ?? 0));
  const weights = words.map(weigh);
  if (weights.includes(0)) return 0;
  const isWholeTitle = title.replace(phrase, '') === '';
  return (
    weights.reduce((sum, weight) => sum + weight) + 5 * weigh(phrase) + (isWholeTitle ? 50 : 0)
  );
}

function element(name: string, ...content: (string | Node)[]): HTMLElement {
  const made = document.createElement(name);
  made.append(...content);
  return made;
}

function excerpt(text: string, phrase: RegExp, anyWord: RegExp): (string | Node)[] {
  const at = [text.search(phrase), text.search(anyWord)].find((index) => index >= 0) ?? 0;
  const [start, end] = [Math.max(0, at - EXCERPT.before), at + EXCERPT.after];
  let shown = text.slice(start, end);
  if (start > 0) shown = shown.replace(/^(\S{0,30} )?/, '… ');
  if (end < text.length) shown = shown.replace(/( \S{0,30})?$/, ' …');
  // split() leaves what it matched at the odd places.
  return shown.split(anyWord).map((part, index) => (index % 2 ? element('mark', part) : part));
}

function resultsFor(query: string): HTMLElement[] {
  const phrase = patternFor(query);
  const words = query.split(' ').map(patternFor);
  const anyWord = new RegExp(`(${words.map(({ source }) => source).join('|')})`, 'i');
  return SECTIONS.map((section) => ({ ...section, score: relevance(section, words, phrase) }))
    .filter(({ score }) => score > 0)
    .toSorted((left, right) => left.rank - right.rank || right.score - left.score)
    .map(({ page, title, address, text }) =>
      element(
        'li',
        Object.assign(element('a', title), { href: address }),
        element('small', page),
        element('p', ...excerpt(text, phrase, anyWord)),
      ),
    );
}

function search(): void {
  const query = box.value.trim().replace(/\s+/g, ' ');
  const results = query ? resultsFor(query) : [];
  list.replaceChildren(...results);
  const found = results.length === 1 ? '1 section matches' : `${results.length} sections match`;
  count.textContent = query ? `${found} “${query}”.` : 'Type a word or two in the box.';
}

box.value = new URLSearchParams(location.search).get('q') ?? '';
box.addEventListener('input', search);
// Back from a result returns to this address, so it has to hold the query.
list.addEventListener('click', () =>
  history.replaceState(null, '', `?${new URLSearchParams({ q: box.value })}`),
);
box.focus();
search();
