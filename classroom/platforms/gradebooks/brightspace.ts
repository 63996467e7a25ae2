// Brightspace's export: OrgDefinedId, Username, Store Points Grade <Numeric MaxPoints:20>, End-of-Line Indicator
import type { Sheet } from '../../shared/csv.ts';
import { maximum, membersIn, NAMES, narrowed } from './gradebook.ts';
import type { Gradebook, GradebookFormat } from './gradebook.ts';

const IDS = ['orgdefinedid', 'username'];

function read(whole: Sheet, wanted: string | undefined): Gradebook {
  const table = narrowed(whole, wanted, {
    identities: [...IDS, ...NAMES, 'email'],
    suffix: / Points Grade( <.*>)?\s*$/i,
    newTitle: (name) => `${name} Points Grade`,
  });
  const { title, column, rows, cells } = table;
  const outOf = maximum(/MaxPoints:([^\s>]*)/.exec(title)?.[1] ?? '');
  for (const [index, row] of rows.entries()) row.push(index === 0 ? 'End-of-Line Indicator' : '#');
  // The "#" keeps a spreadsheet from dropping an id's leading zeros.
  const members = membersIn(table, outOf, (row) =>
    cells(row, [...IDS, 'email']).flatMap((id) => id.replace(/^#/, '') || []),
  );
  const sheet = { ...whole, rows, delimiter: ',' };
  return { platform: 'Brightspace', sheet, members, column, commentColumn: -1, remarks: [] };
}

export const brightspace: GradebookFormat = {
  recognises: (headings) =>
    IDS.some((id) => headings.includes(id)) &&
    headings.some((name) => /^end-of-line indicator$| points grade\b/.test(name)),
  read,
};
