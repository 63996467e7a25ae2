// roster-draft.csv: a start on a roster, for the educator to check. A name alone never moves a mark.
import type { Link } from '../../intake/roster.ts';
import type { Gradebook } from '../../platforms/gradebooks/index.ts';
import type { Row } from '../../record/results.ts';
import { BOM, toCsv } from '../../shared/csv.ts';
import { groupBy } from '../../shared/group-by.ts';
import { lettersOf, namesAgree } from '../../shared/names.ts';

export const ROSTER_DRAFT = 'roster-draft.csv';

/** The hand-ins that the gradebook has no row for. */
export const strangersAmong = (students: Row[]): Row[] =>
  students.filter(
    ({ status, gradebookId, isInDoubt }) => status !== 'missing' && !gradebookId && !isInDoubt,
  );

/** The rows of the present roster, and one for each stranger, with any absent student whose name fits. */
export function rosterDraft(students: Row[], { members }: Gradebook, links: Link[] = []): string {
  const absent = new Set(students.flatMap((row) => (row.status === 'missing' ? row.student : [])));
  const named = members.filter(({ student, name }) => absent.has(student) && lettersOf(name));
  const strangers = strangersAmong(students).map((row) => {
    const name = row.name === row.student ? '' : row.name;
    const fits = lettersOf(name) ? named.filter((member) => namesAgree(member.name, name)) : [];
    return { row, name, fits };
  });
  const claims = groupBy(strangers, ({ fits }) => fits);
  const guesses = strangers.map(({ row, name, fits: [member, rival] }) => {
    const guess = member && !rival && claims.get(member)?.length === 1 ? member : undefined;
    return [(row.handIn ?? row).student, guess?.student, guess?.name, '', '', name];
  });
  const unknown = new Set(strangers.map(({ row }) => row.student));
  const known = links
    .filter(({ student }) => !unknown.has(student))
    .map(({ login, student, name, group, handedInAt }) => [
      login,
      student,
      name,
      group,
      handedInAt,
      '',
    ]);
  const headings = ['login', 'student', 'name', 'group', 'submitted', 'name on the hand-in'];
  return BOM + toCsv([headings, ...guesses, ...known]);
}
