import { heldIn, scoreIn } from '../../record/results.ts';
import type { Results, Row } from '../../record/results.ts';
import { toCsv } from '../../shared/csv.ts';

const HEADINGS =
  'student name score max_score status code_score written_score file note comments feedback'.split(
    ' ',
  );

export function gradesCsv({ students, maxScore, config }: Results): string {
  const apart = config.chapters.length > 1 ? config.chapters : [];
  const rows = students.map((row) => [
    row.student,
    row.name,
    row.score,
    maxScore,
    row.status,
    row.codeScore,
    row.writtenScore,
    filesOf(row).join('; '),
    noteOn(row),
    commentsOf(row),
    `feedback/${row.slug}.html`,
    ...apart.map((chapter) => scoreIn(row, chapter)),
  ]);
  return toCsv([[...HEADINGS, ...apart.map((chapter) => `chapter_${chapter}`)], ...rows]);
}

export const filesOf = ({ chapters = [] }: Row): string[] =>
  chapters.flatMap(({ file }) => file ?? []);

export function noteOn(row: Row): string {
  const { reason, override, flags } = row;
  return [reason, override && `Override: ${override.reason}`, ...heldIn(row), ...flags]
    .filter(Boolean)
    .join(' ');
}

export function commentsOf({ typed }: Row): string {
  return Object.entries(typed)
    .flatMap(([id, { comment }]) => (comment ? [`${id}: ${comment}`] : []))
    .join(' ');
}
