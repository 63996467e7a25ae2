// What the search looks through: the plain text under each heading, rule and term.
import { unescapeAll } from './render.ts';
import type { Rendered } from './render.ts';

export interface Section {
  page: string;
  title: string;
  address: string;
  rank: number;
  text: string;
}

const BEFORE_ANCHOR = /(?=<(?:h\d|tr) id=")/;
const ANCHOR_TITLE_BODY = /^<\w+ id="([^"]*)">([^]*?)<\/(?:h\d|td)>([^]*)/;
/** An excerpt must not unfold a hint for someone who has not asked for one. */
const HINT = /<details><summary>Hint [^]*?(?=<\/?details>)/g;

function plainText(html: string): string {
  const text = html
    .replace(HINT, '')
    .replace(/<img [^>]*alt="([^"]*)"[^>]*>/g, '$1')
    .replace(/<\/?(?:a|code|em|span|strong)\b[^>]*>/g, '')
    .replace(/<[^>]*>/g, ' ');
  return text
    .replace(/&#?\w+;/g, (entity) => unescapeAll(entity))
    .replace(/[\s─-╿]+/g, ' ')
    .trim();
}

export function sectionsOf({ html, title: page, file, rank }: Rendered): Section[] {
  return html.split(BEFORE_ANCHOR).flatMap((part) => {
    const [, anchor, title = '', body = ''] = ANCHOR_TITLE_BODY.exec(part) ?? [];
    if (!anchor) return [];
    return {
      page,
      title: plainText(title),
      address: `${file}#${anchor}`,
      rank,
      text: plainText(body),
    };
  });
}
