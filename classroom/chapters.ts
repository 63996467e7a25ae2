// Which chapters are graded, and how to speak of them.
import { CHAPTERS } from '../checker/chapters/index.ts';
import type { Assignment } from '../checker/index.ts';

export { FIRST_CHAPTER, inWords } from '../tools/chapter-names.ts';

export const chaptersOf = ({ chapters }: { chapters: number[] }): Assignment[] =>
  CHAPTERS.filter(({ number }) => chapters.includes(number));

/** The value of `--chapters`: "2", "1,3" or "1-3". */
function parseChapters(text: string): number[] {
  const known = CHAPTERS.map(({ number }) => number);
  const ranges = text.split(',').map((part) => {
    const [, first, last = first] = /^(\d+)(?:[-–](\d+))?$/.exec(part.trim()) ?? [];
    const [from, to] = [Number(first), Number(last)];
    if (known.includes(from) && known.includes(to) && from <= to) return { from, to };
    throw new Error(
      `--chapters takes chapters from 1 to ${known.length}, as in 2, 1,3 or 1-3, and not "${text}".`,
    );
  });
  return known.filter((number) => ranges.some(({ from, to }) => from <= number && number <= to));
}

/** The second spelling is that of `npm run check`. */
export const CHAPTER_FLAGS = { chapters: { type: 'string' }, chapter: { type: 'string' } } as const;

export function askedChapters(flags: {
  chapters?: string;
  chapter?: string;
}): number[] | undefined {
  const list = flags.chapters ?? flags.chapter;
  return list === undefined ? undefined : parseChapters(list);
}

/** Says which chapter a remark is about, where there is more than one that it could be. */
export const about = (
  graded: readonly unknown[],
  { number }: Assignment,
  remark: string,
): string => (graded.length > 1 ? `Chapter ${number}: ${remark}` : remark);

export const headingOf = ({ number, title }: Assignment): string => `Chapter ${number}: ${title}`;
