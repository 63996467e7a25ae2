// The educator's own sheet from Canvas or Moodle. It is the class list, and gets the marks filled in.
import { existsSync, readFileSync } from 'node:fs';
import { heading, parseNumber, parseSheet } from './csv.ts';
import type { Sheet } from './csv.ts';

export interface Member {
  /** A hand-in may be filed under any of these. The first is the platform's own. */
  ids: string[];
  name: string;
  /** Whether a classmate has the first of those as another kind of id. */
  isIdShared?: boolean;
  row: string[];
  /** What the platform's assignment is out of, if the sheet says. */
  outOf: number;
}

export interface Gradebook {
  platform: 'Canvas' | 'Moodle';
  sheet: Sheet;
  members: Member[];
  column: number;
  commentColumn: number;
  /** Canvas's "Points Possible" row. */
  pointsRow?: string[];
}

// Moodle writes its headings in the marker's language. For any other, there is --column.
const MOODLE = {
  id: /^(identifier|id|identifiant|identificador|identificatie|identificativo|kennung)$/,
  grade: /^(grade|bewertung|note|calificación|nota|cijfer|valutazione)$/,
  comments:
    /^(feedback comments|feedback als kommentar|commentaires?( de feedback)?|feedback par commentaires|comentarios de retroalimentación)$/,
  name: /^(full name|vollständiger name|nom complet|nombre completo|nome completo|volledige naam)$/,
};
const CANVAS_IDS = ['id', 'sis login id', 'sis user id'];

const isCanvas = (headings: string[]): boolean =>
  headings.includes('student') && headings.includes('id');
const isMoodle = (headings: string[]): boolean =>
  headings.length > 2 && headings.some((name) => MOODLE.id.test(name));

/** Taking a maximum that can't be read for none would put unscaled marks in the gradebook. */
function maximum(text: string): number {
  const value = parseNumber(text);
  if (text.trim() && Number.isNaN(value))
    throw new Error(
      `The gradebook gives the assignment's maximum as "${text}", which is not a number.`,
    );
  return value;
}

function columnNamed(headings: string[], wanted: string): number {
  return headings.findIndex((name) =>
    [name, name.replace(/ \(\d+\)$/, '')].includes(heading(wanted)),
  );
}

/** One student's SIS id can be another's Canvas id, and one hand-in must not be taken for both. */
function withOwnIds(members: Member[]): Member[] {
  const holders = new Map<string, Member[]>();
  for (const member of members) {
    for (const id of member.ids.map((each) => each.toLowerCase()))
      holders.set(id, [...(holders.get(id) ?? []), member]);
  }
  return members.map((member) => {
    const [first = '', ...rest] = member.ids;
    const isShared = (id: string): boolean =>
      (holders.get(id.toLowerCase()) ?? []).some(({ ids }) => ids[0] !== first);
    const ids = [first, ...rest.filter((id) => !isShared(id))];
    return { ...member, ids, isIdShared: isShared(first) };
  });
}

function canvas(
  sheet: Sheet,
  titles: string[],
  body: string[][],
  wanted: string | undefined,
): Gradebook {
  const headings = titles.map(heading);
  const [nameAt, ...idsAt] = ['student', ...CANVAS_IDS].map((name) => headings.indexOf(name)) as [
    number,
    ...number[],
  ];
  const pointsRow = body.find((row) => heading(row[nameAt] ?? '') === 'points possible');
  const assignments = titles.filter((title) => /\(\d+\)\s*$/.test(title));
  const chosen = wanted ?? (assignments.length === 1 ? assignments[0] : undefined);
  if (!chosen)
    throw new Error(
      `Say which assignment to fill in, or name a new one, with --column. The gradebook has: ${assignments.join(', ') || 'none'}.`,
    );
  if (columnNamed(headings, chosen) < 0) {
    for (const row of body) if (row.length > 1) row[titles.length] = '';
    titles.push(chosen);
  }
  const column = columnNamed(titles.map(heading), chosen);
  const members = body
    .filter(
      (row) =>
        row[idsAt[0] as number]?.trim() &&
        !/^(student, test|test student)$/.test(heading(row[nameAt] ?? '')),
    )
    .map((row) => ({
      ids: idsAt.flatMap((at) => row[at]?.trim().replace(/[.,]0+$/, '') || []),
      name: row[nameAt]?.trim() ?? '',
      row,
      outOf: maximum(pointsRow?.[column] ?? ''),
    }));
  return {
    platform: 'Canvas',
    sheet,
    members: withOwnIds(members),
    column,
    commentColumn: -1,
    pointsRow,
  };
}

function moodle(
  sheet: Sheet,
  titles: string[],
  body: string[][],
  wanted: string | undefined,
): Gradebook {
  const headings = titles.map(heading);
  const at = (pattern: RegExp): number => headings.findIndex((name) => pattern.test(name));
  const column = wanted ? columnNamed(headings, wanted) : at(MOODLE.grade);
  if (column < 0)
    throw new Error(
      `Say which column holds the grade, with --column. The worksheet has: ${titles.join(', ')}.`,
    );
  const members = body.flatMap((row) => {
    const id = /\d+(?=\s*$)/.exec(row[Math.max(at(MOODLE.id), 0)] ?? '')?.[0];
    // The column after the grade is its maximum, in every language.
    return id
      ? [
          {
            ids: [id],
            name: row[at(MOODLE.name)]?.trim() ?? '',
            row,
            outOf: maximum(row[column + 1] ?? ''),
          },
        ]
      : [];
  });
  return { platform: 'Moodle', sheet, members, column, commentColumn: at(MOODLE.comments) };
}

export function readGradebook(path: string, column: string | undefined): Gradebook {
  if (!existsSync(path)) throw new Error(`${path} does not exist.`);
  const hasColumn = (headings: string[]): boolean =>
    column !== undefined && headings.length > 2 && columnNamed(headings, column) >= 0;
  const sheet = parseSheet(
    readFileSync(path),
    path,
    (headings) => isCanvas(headings) || isMoodle(headings) || hasColumn(headings),
  );
  const unknown = `${path} is neither a Canvas gradebook, with the columns Student and ID, nor a Moodle worksheet, with Identifier and Grade.`;
  if (!sheet) throw new Error(unknown);
  const titles = sheet.rows[sheet.header] as string[];
  const read = isCanvas(titles.map(heading)) ? canvas : moodle;
  const gradebook = read(sheet, titles, sheet.rows.slice(sheet.header + 1), column);
  if (gradebook.members.length > 0) return gradebook;
  const isKnown = [isCanvas, isMoodle].some((is) => is(titles.map(heading)));
  throw new Error(isKnown ? `${path} lists no students.` : unknown);
}
