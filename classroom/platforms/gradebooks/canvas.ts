// Canvas's gradebook: Student, ID, SIS Login ID, Section, Store (77)
import { heading } from '../../shared/csv.ts';
import type { Sheet } from '../../shared/csv.ts';
import { maximum, narrowed } from './gradebook.ts';
import type { Gradebook, GradebookFormat } from './gradebook.ts';

const NAMES = ['student', 'lastname', 'firstname'];
const ALIASES = ['sis login id', 'sis user id'];
const OTHERS = ['id', 'integration id', 'root account', 'section'];
const TOTALS = /(Current|Final) (Score|Points|Grade)|Override (Score|Grade|Status)/;

function read(whole: Sheet, wanted: string | undefined): Gradebook {
  const { title, column, rows, cells } = narrowed(whole, wanted, {
    identities: [...NAMES, ...ALIASES, ...OTHERS],
    suffix: / ?\(\d+\)\s*$/,
  });
  const body = rows.slice(1);
  const idsIn = (row: string[], names: string[]): string[] =>
    cells(row, names).map((id) => id.replace(/[.,]0+$/, ''));
  const nameIn = (row: string[]): string => cells(row, NAMES).join(', ');
  const pointsRow = body.find((row) => heading(nameIn(row)) === 'points possible');
  const members = body
    .filter((row) => !/^(student, test|test student)$/.test(heading(nameIn(row))))
    .flatMap((row) =>
      idsIn(row, ['id']).map((student) => ({
        student,
        name: nameIn(row),
        aliases: idsIn(row, ALIASES),
        flags: [],
        row,
        outOf: maximum(pointsRow?.[column] ?? ''),
      })),
    );
  const total = TOTALS.exec(title)?.[0];
  return {
    platform: 'Canvas',
    // Canvas takes commas or semicolons, and refuses tabs.
    sheet: { ...whole, rows, delimiter: whole.delimiter.replace('\t', ',') },
    members,
    column,
    commentColumn: -1,
    pointsRow,
    remarks: total
      ? [
          `Canvas will drop the column "${title}", because its name holds "${total}". Rename the assignment, and export the gradebook again.`,
        ]
      : [],
  };
}

export const canvas: GradebookFormat = {
  recognises: (headings) =>
    headings.includes('id') && NAMES.some((name) => headings.includes(name)),
  read,
};
