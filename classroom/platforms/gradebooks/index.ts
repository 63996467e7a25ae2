// Finds the platform that a gradebook came from.
import { heading, parseSheet } from '../../shared/csv.ts';
import { blackboard } from './blackboard.ts';
import { brightspace } from './brightspace.ts';
import { canvas } from './canvas.ts';
import type { Gradebook } from './gradebook.ts';
import { moodle } from './moodle.ts';

export type { Gradebook, Member, Timing } from './gradebook.ts';

/** Keep Moodle last, because its headings are the easiest to match by chance. */
const FORMATS = [canvas, brightspace, blackboard, moodle];

const formatOf = (headings: string[]) => FORMATS.find(({ recognises }) => recognises(headings));

export function parseGradebook(bytes: Buffer, path: string, column: string | undefined): Gradebook {
  // With --column, a Moodle worksheet can be in any language.
  const hasColumn = (headings: string[]): boolean =>
    column !== undefined && headings.length > 2 && headings.includes(heading(column));
  const sheet = parseSheet(bytes, path, (each) => Boolean(formatOf(each)) || hasColumn(each));
  const unknown = `${path} is neither a Canvas gradebook (with the columns Student and ID), a Moodle worksheet (Identifier and Grade), a Brightspace export (End-of-Line Indicator) nor a Blackboard download (Username, and Total Pts in a title). For a class list of your own, use --roster.`;
  if (!sheet) throw new Error(unknown);
  const format = formatOf((sheet.rows[sheet.header] as string[]).map(heading));
  const gradebook = (format ?? moodle).read(sheet, column);
  if (gradebook.members.length > 0) return gradebook;
  throw new Error(format ? `${path} lists no students.` : unknown);
}
