// Links from rule codes, such as T1, to their rows in the contracts.
import { CHAPTERS } from '../../checker/chapters/index.ts';
import { read } from '../lessons/make.ts';

const CODE = /[A-Z]\d{1,2}/g;
const LIST = String.raw`${CODE.source}(?:(?:[–/-]|,? (?:and|or|to) |, ?)${CODE.source})*`;
/** Whole words only, so that nothing is found in a path or a longer name. */
const LISTS = new RegExp(String.raw`(?<![\w./-])${LIST}(?![\w/-]|\.\w)`, 'g');
const LONE_LIST = new RegExp(`^${LIST}$`);
const ABOUT_RULES = /\b(rules?|contracts?|chapter \d)\b/i;
const MARKUP_OR_BRACKETED_LIST = new RegExp(String.raw`<[^>]*>|\((${LIST})\)`, 'g');

const CONTRACTS = CHAPTERS.map(({ contract }, index) => ({
  chapter: index + 1,
  path: contract,
  codes: new Set(
    read(contract).match(new RegExp(String.raw`(?<=^\| )${CODE.source}(?= \|)`, 'gm')),
  ),
}));

export const contractAt = (path: string): { chapter: number; codes: Set<string> } | undefined =>
  CONTRACTS.find((contract) => contract.path === path);

export interface RuleLinks {
  /** `html` is a stretch of text with no markup, from the paragraph or table cell `passage`. */
  inProse(html: string, passage: string): string;
  /** The checker puts its codes in brackets. Anything else in an output is data. */
  inOutput(html: string): string;
}

/** For a page of `chapter`, if it has one. `fileOf` gives a contract's page in the book. */
export function ruleLinks(
  chapter: number | undefined,
  fileOf: (path: string) => string,
): RuleLinks {
  // S3, D1 and A4 have other meanings, so another chapter's code needs a sign that it is a rule.
  function linkList(list: string, isSurelyRule: boolean): string {
    return list.replace(CODE, (code) => {
      const owners = CONTRACTS.filter(({ codes }) => codes.has(code));
      const owner =
        owners.find((contract) => contract.chapter === chapter) ??
        (isSurelyRule && owners.length === 1 ? owners[0] : undefined);
      return owner ? `<a class="rule" href="${fileOf(owner.path)}#${code}">${code}</a>` : code;
    });
  }

  return {
    inProse: (html, passage) =>
      html.replace(LISTS, (list) =>
        linkList(
          list,
          passage.includes(`(${list})`) || LONE_LIST.test(passage) || ABOUT_RULES.test(passage),
        ),
      ),
    inOutput: (html) =>
      html.replace(MARKUP_OR_BRACKETED_LIST, (found, list?: string) =>
        list ? linkList(found, true) : found,
      ),
  };
}
