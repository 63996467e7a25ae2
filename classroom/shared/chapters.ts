// Which chapters are graded, and how to speak of them.
import { ownTitleOf } from '../../checker/index.ts';
import type { Assignment, Course } from '../../checker/index.ts';
import { inWords } from '../../tools/chapter-names.ts';

export { FIRST_CHAPTER, inWords, parseChapters } from '../../tools/chapter-names.ts';

export const chaptersOf = (course: Course, numbers: number[]): Assignment[] =>
  course.filter(({ number }) => numbers.includes(number));

/** "chapters 1 and 5", or the title of an educator's own problem, in quotes. */
export function namesOf(chapters: Course): string {
  const [title] = chapters.map(ownTitleOf);
  return title ? `"${title}"` : inWords(chapters.map(({ number }) => number));
}

/** Puts the chapter's number before a remark, if several chapters are graded. */
export const about = (
  graded: readonly unknown[],
  { number }: Assignment,
  remark: string,
): string => (graded.length > 1 ? `Chapter ${number}: ${remark}` : remark);
