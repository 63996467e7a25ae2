import type { Results, Row } from '../results.ts';
import { toCsv } from './csv.ts';

const HEADINGS =
  'student name score max_score status code_score written_score file note comments feedback'.split(
    ' ',
  );

export function gradesCsv({ students, maxScore }: Results): string {
  const rows = students.map((row) => [
    row.student,
    row.name,
    row.score,
    maxScore,
    row.status,
    row.codeScore,
    row.writtenScore,
    row.file,
    noteOn(row),
    commentsOf(row),
    `feedback/${row.slug}.html`,
  ]);
  return toCsv([HEADINGS, ...rows]);
}

export function noteOn({ reason, override, flags }: Row): string {
  return [reason, override && `Override: ${override.reason}`, ...flags].filter(Boolean).join(' ');
}

export function commentsOf({ typed }: Row): string {
  return Object.entries(typed)
    .flatMap(([id, { comment }]) => (comment ? [`${id}: ${comment}`] : []))
    .join(' ');
}
