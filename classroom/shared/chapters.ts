// Which chapters are graded, and how to speak of them.
import { ownTitleOf } from '../../checker/index.ts';
import type { Assignment, Course } from '../../checker/index.ts';
import { inWords } from '../../tools/chapter-names.ts';

export { FIRST_CHAPTER, inWords } from '../../tools/chapter-names.ts';

export const chaptersOf = (course: Course, numbers: number[]): Assignment[] =>
  course.filter(({ number }) => numbers.includes(number));

/** "chapters 1 and 5", or the title of an educator's own problem, in quotes. */
export function namesOf(chapters: Course): string {
  const [title] = chapters.map(ownTitleOf);
  return title ? `"${title}"` : inWords(chapters.map(({ number }) => number));
}

/** The value of `--chapters`: "2", "1,3" or "1-3". */
export function parseChapters(course: Course, text: string | undefined): number[] | undefined {
  if (text === undefined) return undefined;
  const known = course.map(({ number }) => number);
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

/** Puts the chapter's number before a remark, if several chapters are graded. */
export const about = (
  graded: readonly unknown[],
  { number }: Assignment,
  remark: string,
): string => (graded.length > 1 ? `Chapter ${number}: ${remark}` : remark);
