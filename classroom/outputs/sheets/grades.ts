// grades.csv, with a row for each student, and history.csv, with one for each change of a mark.
import { scoreIn } from '../../record/results.ts';
import type { Results } from '../../record/results.ts';
import type { Question } from '../../shared/coursework.ts';
import { BOM, toCsv } from '../../shared/csv.ts';
import { commentsOn, noteOn } from '../notes.ts';

const HEADINGS =
  'student name score max_score status code_score written_score file note comments feedback'.split(
    ' ',
  );

export function gradesCsv({ students, maxScore, config }: Results, questions: Question[]): string {
  const apart = config.chapters.length > 1 ? config.chapters : [];
  const rows = students.map((row) => [
    row.student,
    row.name,
    row.score,
    maxScore,
    row.status,
    row.codeScore,
    row.writtenScore,
    row.chapters?.flatMap(({ file }) => file ?? []).join('; '),
    noteOn(row, questions),
    commentsOn(row, questions).join('\n'),
    `feedback/${row.slug}.html`,
    ...apart.map((chapter) => scoreIn(row, chapter)),
  ]);
  return toCsv([[...HEADINGS, ...apart.map((chapter) => `chapter_${chapter}`)], ...rows]);
}

export function historyCsv({ students }: Results): string {
  const rows = students.flatMap(({ student, name, history = [] }) =>
    history.map(({ at, from, to, outOf, why, note }) => [
      student,
      name,
      at,
      from,
      to,
      outOf,
      why,
      note,
    ]),
  );
  return BOM + toCsv(['student name when from to max_score why reason'.split(' '), ...rows]);
}
