// Blackboard's download: Last Name, First Name, Username, Store [Total Pts: 20 Score] |4711
import type { Sheet } from '../../shared/csv.ts';
import { maximum, membersIn, NAMES, narrowed } from './gradebook.ts';
import type { Gradebook, GradebookFormat } from './gradebook.ts';

const IDS = ['username', 'student id'];
/** A column that Blackboard adds up itself is out of "up to" some number. */
const SUFFIX = / ?\[Total Pts: (?!up to)(?<points>[^\s\]]+) ?(?<shownAs>[^\]]*)\] ?\|\d+\s*$/;

/** Blackboard reads a number in the way that the column shows it. */
function outOfIn(title: string): number {
  const { points = '', shownAs } = SUFFIX.exec(title)?.groups ?? {};
  if (shownAs === 'Percentage') return 100;
  if (!shownAs || shownAs === 'Score') return maximum(points);
  throw new Error(
    `Blackboard shows "${title}" as ${shownAs}. Show it as Score, and download the gradebook again.`,
  );
}

function read(whole: Sheet, wanted: string | undefined): Gradebook {
  const table = narrowed(whole, wanted, {
    identities: [...IDS, ...NAMES],
    suffix: SUFFIX,
  });
  const { title, column, rows, cells } = table;
  const outOf = outOfIn(title);
  const members = membersIn(table, outOf, (row) => cells(row, IDS));
  const sheet = { ...whole, rows, delimiter: ',' };
  return { platform: 'Blackboard', sheet, members, column, commentColumn: -1, remarks: [] };
}

export const blackboard: GradebookFormat = {
  recognises: (headings) =>
    headings.includes('username') &&
    headings.some((name) => /\[total pts|^last access$/.test(name)),
  read,
};
