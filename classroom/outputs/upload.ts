// Fills in the gradebook. A student with no mark keeps whatever their cell held.
import Papa from 'papaparse';
import { rounded, tag } from '../../checker/index.ts';
import type { Gradebook, Member } from '../platforms/gradebooks/index.ts';
import type { Results, Row } from '../record/results.ts';
import type { Question } from '../shared/coursework.ts';
import { BOM, heading } from '../shared/csv.ts';
import type { Person } from '../shared/names.ts';
import { someOf, who } from '../shared/words.ts';
import { commentsOn } from './notes.ts';

const MOODLE_SKIPS = {
  locked: 'Moodle will skip these, because their grades are locked',
  over: 'Moodle will skip these, because their marks are over the maximum',
  zero: 'Some versions of Moodle skip a mark of 0, so look at these afterwards',
  regraded:
    'If Moodle has had an earlier upload, it will skip these unless you tick "Allow updating records that have been modified more recently in Moodle"',
};

function moodleSkips({ isLocked, outOf }: Member, mark: number, hasMoved: boolean): string | false {
  if (isLocked) return MOODLE_SKIPS.locked;
  if (mark > outOf) return MOODLE_SKIPS.over;
  return hasMoved ? MOODLE_SKIPS.regraded : mark === 0 && MOODLE_SKIPS.zero;
}

/** Moodle reads its feedback as HTML. Our earlier comments in it are replaced, and the educator's own stay. */
function withComments(feedback: string, row: Row, questions: Question[]): string {
  const starts = questions.flatMap(({ id, unit }) => [`${id}: `, `${unit}, “`]);
  const theirs = feedback.replace(/<p>((?:[^<]|<br ?\/?>)*)<\/p>/g, (paragraph, text: string) =>
    starts.some((start) => text.startsWith(start)) ? '' : paragraph,
  );
  const ours = commentsOn(row, questions).map((comment) => {
    const lines = comment.split('\n').map((line, index) => [index > 0 && tag('br', {}), line]);
    return tag('p', {}, lines).markup;
  });
  return theirs + ours.join('');
}

export const isExcused = ({ row }: Member, column: number): boolean =>
  ['ex', 'exempt'].includes(heading(row[column] ?? ''));

/** A mark as the gradebook gets it. */
export function markIn(
  { platform }: Gradebook,
  { outOf }: Member,
  row: Row,
  maxScore: number,
): number {
  const score = row.score ?? 0;
  const mark = rounded(outOf > 0 && maxScore > 0 ? (score * outOf) / maxScore : score);
  // Moodle would skip the row, so that a bonus left the student with no mark at all.
  return platform === 'Moodle' && !row.override && mark > outOf ? outOf : mark;
}

/** `before` is the last run's results. `filledBefore` lists the rows that earlier runs gave a mark. */
export function uploadCsv(
  gradebook: Gradebook,
  { students, maxScore }: Results,
  questions: Question[],
  before?: Results,
  filledBefore: string[] = [],
): { csv: string; remarks: string[]; filled: string[] } {
  const { platform, sheet, members, column, commentColumn, pointsRow } = gradebook;
  const numbers = sheet.rows.flat().filter((text) => /^\d+[.,]\d+$/.test(text));
  const usesComma =
    numbers.length > 0 ? numbers.some((text) => text.includes(',')) : sheet.delimiter === ';';
  const spell = (value: number): string => String(value).replace('.', usesComma ? ',' : '.');
  const remarks = new Set(gradebook.remarks);
  const lists = new Map<string, string[]>();
  const list = (why: string, row: Person): unknown =>
    lists.set(why, [...(lists.get(why) ?? []), who(row)]);
  if (pointsRow && !pointsRow[column]?.trim()) pointsRow[column] = spell(maxScore);

  const byId = new Map(students.map((row) => [row.gradebookId, row]));
  const earlier = new Map(before?.students.map(({ student, score }) => [student, score]));
  const filled = new Set(filledBefore);
  const outdated = new Set<Member>();
  for (const member of members) {
    const { row, outOf } = member;
    const found = byId.get(member.student);
    if (!found || found.score === null) {
      // An earlier upload may have replaced what the cell holds, and this one would put that back.
      if (filled.has(member.student) && row[column]?.trim()) outdated.add(member);
      continue;
    }
    if (isExcused(member, column)) {
      remarks.add(`${found.name} is excused, and stays so.`);
      continue;
    }
    if (Number.isNaN(outOf))
      remarks.add(`The gradebook gave no maximum, so the marks are out of ${maxScore}.`);
    const isScaled = outOf > 0 && maxScore > 0 && outOf !== maxScore;
    if (isScaled)
      remarks.add(`The assignment is out of ${outOf}, so the marks were scaled from ${maxScore}.`);
    const mark = markIn(gradebook, member, found, maxScore);
    if (found.score > maxScore && mark === outOf)
      list('Moodle takes no mark over the maximum, so these get the maximum', found);
    row[column] = spell(mark);
    filled.add(member.student);
    if (commentColumn >= 0)
      row[commentColumn] = withComments(row[commentColumn] ?? '', found, questions);

    const old = earlier.get(found.student) ?? undefined;
    const hasMoved = old !== undefined && (old !== found.score || before?.maxScore !== maxScore);
    const skip = platform === 'Moodle' && moodleSkips(member, mark, hasMoved);
    if (skip) list(skip, found);
  }
  for (const row of students)
    if (row.score !== null && !row.gradebookId)
      list('Not in upload.csv, because no row is known to be theirs', row);

  for (const member of outdated)
    list('Left out of upload.csv, so that an old mark is not put back', member);

  const leftOut = new Set([...outdated].map(({ row }) => row));
  const rows = sheet.rows.filter((row) => !leftOut.has(row));
  const csv = `${sheet.hasBom ? BOM : ''}${Papa.unparse(rows, { delimiter: sheet.delimiter })}\r\n`;
  const listed = [...lists].map(([why, names]) => `${why}: ${someOf(names)}.`);
  return { csv, remarks: [...remarks, ...listed], filled: [...filled] };
}
