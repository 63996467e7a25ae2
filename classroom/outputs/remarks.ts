// What a run tells the educator, beside the marks themselves.
import { whyWaiting } from '../marking/marks.ts';
import type { Results } from '../record/results.ts';
import { inWords } from '../shared/chapters.ts';
import type { Config } from '../shared/config.ts';
import type { Question } from '../shared/coursework.ts';
import { who } from '../shared/words.ts';

export function remarksOnStudents({ students, maxScore }: Results): string[] {
  return students.flatMap((row) => [
    ...(row.status === 'graded' ? [] : [`  ${row.status}: ${who(row)}. ${row.reason}`]),
    ...(row.score !== null && row.score > maxScore ? [`  over the maximum: ${who(row)}.`] : []),
    ...Object.entries(row.waiting ?? {}).flatMap(([id, wait]) =>
      wait === 'unmarked' ? [] : `  waiting: ${who(row)}. ${whyWaiting(id, wait)}`,
    ),
  ]);
}

/** Signs that the educator may have meant other chapters than these. */
export function remarksOnChapters(
  { chapters, overrides }: Config,
  before: number[] | undefined,
  begun: number[],
): string[] {
  const later = [...new Set(begun)].filter((number) => number > Math.max(...chapters)).toSorted();
  const remarks = later.map((number) => {
    const count = begun.filter((each) => each === number).length;
    return `Chapter ${number} was not graded, and ${count} of the hand-ins ${count === 1 ? 'holds' : 'hold'} work on it. To grade it, add --chapters ${number} or --chapters ${[...chapters, ...later.filter((each) => each <= number)]}.`;
  });
  if (before && String(before) !== String(chapters) && Object.keys(overrides).length > 0)
    remarks.push(
      `An override is a whole mark, and the last run was of ${inWords(before)}. Look at the overrides again.`,
    );
  return remarks;
}

/** Marking that has begun may look finished when a whole question has been overlooked. */
export function remarksOnMarking(
  { students, writtenMax }: Results,
  questions: Question[],
): string[] {
  const isUntouched = (id: string): boolean =>
    students.some(({ responses }) => responses[id]?.answer) &&
    !students.some(({ typed, waiting }) => typed[id]?.mark !== undefined || waiting?.[id]);
  const ids = questions.map(({ id }) => id).filter(isUntouched);
  return writtenMax > 0 && ids.length > 0
    ? [`Not counted, because no answer to it has been marked: ${ids.join(', ')}.`]
    : [];
}
