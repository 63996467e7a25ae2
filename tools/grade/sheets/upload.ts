// Matches hand-ins to the gradebook's rows, and fills those in. Every other cell stays as it was.
import Papa from 'papaparse';
import { rounded } from '../../../checker/mark.ts';
import { tag } from '../../../notebooks/kit/views/view.ts';
import { slugOf } from '../folder.ts';
import type { Finding, Results } from '../results.ts';
import { BOM, heading } from './csv.ts';
import type { Gradebook, Member } from './gradebook.ts';
import { commentsOf } from './grades.ts';

/** Names are never used: two students may share one. */
function handInOf<T extends Finding>({ ids }: Member, students: T[]): T | undefined {
  return ids
    .map((id) => students.find(({ student }) => student.toLowerCase() === id.toLowerCase()))
    .find(Boolean);
}

/** Adds a row for each member who has handed nothing in, and takes names from the gradebook. */
export function withRoster(findings: Finding[], { members }: Gradebook): Finding[] {
  const listed = members.map((member): Finding => {
    const [found, student = ''] = [handInOf(member, findings), member.ids[0]];
    const missing = {
      student,
      name: student,
      slug: slugOf(student),
      status: 'missing' as const,
      reason: 'Nothing was handed in.',
      flags: [],
      responses: {},
      codeScore: null,
    };
    const row = { ...(found ?? missing), ...(member.name && { name: member.name }) };
    if (!member.isIdShared || found?.student !== student) return row;
    const doubt = `${student} is also a classmate's SIS id or login. It was taken as the Canvas id.`;
    return { ...row, flags: [...row.flags, doubt] };
  });
  const byStudent = new Map(listed.map((finding) => [finding.student, finding]));
  const strangers = findings.filter(({ student }) => !byStudent.has(student));
  return [
    ...byStudent.values(),
    ...strangers.map((finding) => ({
      ...finding,
      flags: [...finding.flags, 'Not in the gradebook.'],
    })),
  ];
}

export function uploadCsv(
  { sheet, members, column, commentColumn, pointsRow }: Gradebook,
  { students, maxScore }: Results,
): { csv: string; remarks: string[] } {
  const numbers = sheet.rows.flat().filter((text) => /^\d+[.,]\d+$/.test(text));
  const usesComma =
    numbers.length > 0 ? numbers.some((text) => text.includes(',')) : sheet.delimiter === ';';
  const spell = (value: number): string =>
    String(rounded(value)).replace('.', usesComma ? ',' : '.');
  const remarks = new Set<string>();
  if (pointsRow && !pointsRow[column]?.trim()) pointsRow[column] = spell(maxScore);

  for (const member of members) {
    const { row, outOf } = member;
    const found = handInOf(member, students);
    if (!found || found.score === null) continue;
    if (heading(row[column] ?? '') === 'ex') {
      remarks.add(`${found.name} is excused, and stays so.`);
      continue;
    }
    if (Number.isNaN(outOf))
      remarks.add(`The gradebook gave no maximum, so the marks are out of ${maxScore}.`);
    const isScaled = outOf > 0 && maxScore > 0 && outOf !== maxScore;
    if (isScaled)
      remarks.add(`The assignment is out of ${outOf}, so the marks were scaled from ${maxScore}.`);
    row[column] = spell(isScaled ? (found.score * outOf) / maxScore : found.score);
    // Moodle reads this cell as HTML.
    if (commentColumn >= 0 && commentsOf(found))
      row[commentColumn] = tag('p', '', commentsOf(found)).markup;
  }
  const csv = `${sheet.hasBom ? BOM : ''}${Papa.unparse(sheet.rows, { delimiter: sheet.delimiter })}\r\n`;
  return { csv, remarks: [...remarks] };
}
