// What an educator's assignment may import, and how it is joined to the built-in course.
import * as chapters from '../../checker/chapters/public.ts';
import * as entry from '../../checker/index.ts';
import type { Assignment, Evaluated, Source } from '../../checker/index.ts';

export const MODULES = {
  'durable-state-workbook': entry,
  'durable-state-workbook/chapters': chapters,
};

const checksIn = ({ steps }: Assignment): entry.Check[] => steps.flatMap(({ checks }) => checks);

/** The built-in chapter whose checks it includes, if any. */
export const baseOf = (assignment: Assignment): Assignment | undefined =>
  chapters.CHAPTERS.find((chapter) =>
    checksIn(chapter).some((check) => checksIn(assignment).includes(check)),
  );

export function assignmentFrom(
  { exported, traced }: Evaluated,
  source: Source,
  folder: string,
): Assignment {
  const base = baseOf(exported);
  const isOwn = (check: entry.Check): boolean => !base || !checksIn(base).includes(check);
  return {
    ...exported,
    number: base?.number ?? 1,
    // The harness's guesses at a cause have been measured only on the built-in chapters.
    hintsOnly: exported.hintsOnly ?? !base,
    steps: exported.steps.map(({ title, checks }) => ({
      title,
      checks: checks.map((check) => (isOwn(check) ? traced(check) : check)),
    })),
    origin: {
      folder,
      source,
      added:
        base &&
        checksIn(exported)
          .filter(isOwn)
          .map(({ id }) => id),
    },
  };
}

/** For the class grader's worker, which is sent an assignment that has been vetted already. */
export async function chapterFor(number: number, source?: Source): Promise<Assignment> {
  if (!source) return chapters.CHAPTERS[number - 1] as Assignment;
  return assignmentFrom(await entry.evaluateAssignment(source, MODULES), source, '');
}
