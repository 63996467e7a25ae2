import { UsageError } from './launch/arguments.js';

/** What is meant when no chapter is named. */
export const FIRST_CHAPTER = 1;

/** "chapter 2", or "chapters 1, 2 and 3". */
export const inWords = (chapters: number[]): string =>
  `chapter${chapters.length > 1 ? 's' : ''} ${new Intl.ListFormat('en-GB').format(chapters.map(String))}`;

/** The value of `--chapters`: "2", "1,3" or "1-3". PowerShell passes "1,3" on as "1 3". */
export function parseChapters(
  course: readonly { number: number }[],
  text: string | undefined,
  flag = '--chapters',
): number[] | undefined {
  if (text === undefined) return undefined;
  const known = course.map(({ number }) => number);
  const ranges = text
    .trim()
    .split(/\s*,\s*|\s+/)
    .map((part) => {
      const [, first, last = first] = /^(\d+)(?:[-–](\d+))?$/.exec(part) ?? [];
      const [from, to] = [Number(first), Number(last)];
      if (known.includes(from) && known.includes(to) && from <= to) return { from, to };
      throw new UsageError(
        `${flag} takes chapters from 1 to ${known.length}, as in 2, 1,3 or 1-3, and not "${text}".`,
      );
    });
  return known.filter((number) => ranges.some(({ from, to }) => from <= number && number <= to));
}
