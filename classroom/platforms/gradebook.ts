// The educator's own sheet from Canvas or Moodle. It is the class list, and gets the marks filled in.
import { heading, parseNumber, parseSheet } from '../shared/csv.ts';
import type { Sheet } from '../shared/csv.ts';
import type { Person } from '../shared/names.ts';

/** `student` is the platform's own id. */
export interface Member extends Person {
  aliases: string[];
  /** What Moodle's download calls them while marking is anonymous. */
  hiddenName?: string;
  group?: string;
  /** What the sheet says of their hand-in, such as that it was late. */
  flags: string[];
  isLocked?: boolean;
  row: string[];
  /** What the platform's assignment is out of, if the sheet says. */
  outOf: number;
}

export interface Gradebook {
  platform: 'Canvas' | 'Moodle';
  /** What goes back to the platform: the headings, and the rows under them. */
  sheet: Omit<Sheet, 'header'>;
  members: Member[];
  column: number;
  commentColumn: number;
  /** Canvas's "Points Possible" row. */
  pointsRow?: string[];
  /** Why the platform would not take the whole sheet. */
  remarks: string[];
}

// Moodle writes its headings in the marker's language. For any other, there is --column.
const MOODLE = {
  id: /^(identifier|id|identifiant|identificador|identificatie|identificativo|kennung)$/,
  grade: /^(grade|bewertung|note|calificación|nota|cijfer|valutazione)$/,
  comments:
    /^(feedback comments|feedback als kommentar|commentaires?( de feedback)?|feedback par commentaires|comentarios de retroalimentación)$/,
  name: /^(full name|vollständiger name|nom complet|nombre completo|nome completo|volledige naam)$/,
  group: /^(group|gruppe|groupe|grupo|groep|gruppo)$/,
  status: /^(status|statut|estado|stato)$/,
  aliases: /^(id number|username|e-?mail.*)$/,
};
const LATE_OR_DRAFT = /zu spät|entwurf|retard|brouillon|retraso|borrador|te laat|ritardo|bozza/i;
const CANVAS = {
  names: ['student', 'lastname', 'firstname'],
  aliases: ['sis login id', 'sis user id'],
  others: ['id', 'integration id', 'root account', 'section'],
  totals: /(Current|Final) (Score|Points|Grade)|Override (Score|Grade|Status)/,
};

const isCanvas = (headings: string[]): boolean =>
  headings.includes('id') && CANVAS.names.some((name) => headings.includes(name));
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

/** A Canvas assignment may be named without its number, unless two have one name. */
function columnNamed(titles: string[], wanted: string): number {
  const found = titles.filter((title) =>
    [title, title.replace(/ \(\d+\)\s*$/, '')].map(heading).includes(heading(wanted)),
  );
  if (new Set(found).size > 1) throw new Error(`--column could mean ${found.join(' or ')}.`);
  return titles.indexOf(found[0] as string);
}

/** Canvas sets every column that it is given, so the other assignments' are left out. */
function canvas(whole: Sheet, wanted: string | undefined): Gradebook {
  const [titles = [], ...rest] = whole.rows.slice(whole.header);
  const assignments = titles.filter((title) => /\(\d+\)\s*$/.test(title));
  const chosen = wanted ?? (assignments.length === 1 ? assignments[0] : undefined);
  const identities = [...titles.keys()].filter((at) =>
    [...CANVAS.names, ...CANVAS.aliases, ...CANVAS.others].includes(heading(titles[at] as string)),
  );
  if (!chosen || identities.includes(columnNamed(titles, chosen)))
    throw new Error(
      `Say which assignment to fill in, or name a new one, with --column. The gradebook has: ${assignments.join(', ') || 'none'}.`,
    );
  const ours = columnNamed(titles, chosen);
  const title = titles[ours] ?? chosen;
  const narrowed = (row: string[]): string[] => [...identities, ours].map((at) => row[at] ?? '');
  const column = identities.length;
  const header = narrowed(titles).with(column, title);
  const body = rest.map(narrowed).filter((row) => row.some((cell) => cell.trim()));

  const cells = (row: string[], names: string[]): string[] =>
    names.flatMap((name) => row[header.map(heading).indexOf(name)]?.trim() || []);
  const idsIn = (row: string[], names: string[]): string[] =>
    cells(row, names).map((id) => id.replace(/[.,]0+$/, ''));
  const nameIn = (row: string[]): string => cells(row, CANVAS.names).join(', ');
  const pointsRow = body.find((row) => heading(nameIn(row)) === 'points possible');
  const members = body
    .filter((row) => !/^(student, test|test student)$/.test(heading(nameIn(row))))
    .flatMap((row) =>
      idsIn(row, ['id']).map((student) => ({
        student,
        name: nameIn(row),
        aliases: idsIn(row, CANVAS.aliases),
        flags: [],
        row,
        outOf: maximum(pointsRow?.[column] ?? ''),
      })),
    );
  const total = CANVAS.totals.exec(title)?.[0];
  return {
    platform: 'Canvas',
    // Canvas takes commas or semicolons, and refuses tabs.
    sheet: { ...whole, rows: [header, ...body], delimiter: whole.delimiter.replace('\t', ',') },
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

function statusFlags(status: string): string[] {
  const [, lateBy] = /(?:^| - )([^-]*?) late\b/i.exec(status) ?? [];
  return [
    lateBy && `Late, by ${lateBy}.`,
    /^draft/i.test(status) && 'A draft, which was not submitted.',
    LATE_OR_DRAFT.test(status) && `Moodle says: ${status}.`,
  ].flatMap((flag) => flag || []);
}

/** A worksheet is for one assignment, so all of it goes back. */
function moodle(whole: Sheet, wanted: string | undefined): Gradebook {
  const rows = whole.rows.slice(whole.header);
  const [titles = [], ...body] = rows;
  const headings = titles.map(heading);
  const at = (pattern: RegExp): number => headings.findIndex((name) => pattern.test(name));
  const column = wanted ? columnNamed(titles, wanted) : at(MOODLE.grade);
  if (column < 0)
    throw new Error(
      `Say which column holds the grade, with --column. The worksheet has: ${titles.join(', ')}.`,
    );
  const members = body.flatMap((row): Member[] => {
    const cell = (index: number): string => row[index]?.trim() ?? '';
    const [, hiddenName, student] = /^(.*?) ?(\d+)$/.exec(cell(Math.max(at(MOODLE.id), 0))) ?? [];
    if (!student) return [];
    return [
      {
        student,
        name: cell(at(MOODLE.name)),
        aliases: headings.flatMap(
          (name, index) => (MOODLE.aliases.test(name) && cell(index)) || [],
        ),
        hiddenName,
        group: cell(at(MOODLE.group)),
        flags: statusFlags(cell(at(MOODLE.status))),
        // In every language, the grade is followed by its maximum, and then by whether it can be changed.
        outOf: maximum(cell(column + 1)),
        isLocked: /^(no|nein|non|nee|não)$/i.test(cell(column + 2)),
        row,
      },
    ];
  });
  const isDateLost = headings.includes('identifier') && !headings.includes('last modified (grade)');
  return {
    platform: 'Moodle',
    sheet: { ...whole, rows },
    members,
    column,
    commentColumn: at(MOODLE.comments),
    remarks: isDateLost
      ? [
          'Moodle will refuse upload.csv, because the worksheet has no "Last modified (grade)". Download it again.',
        ]
      : [],
  };
}

export function parseGradebook(bytes: Buffer, path: string, column: string | undefined): Gradebook {
  const hasColumn = (headings: string[]): boolean =>
    column !== undefined && headings.length > 2 && headings.includes(heading(column));
  const sheet = parseSheet(
    bytes,
    path,
    (headings) => isCanvas(headings) || isMoodle(headings) || hasColumn(headings),
  );
  const unknown = `${path} is neither a Canvas gradebook, with the columns Student and ID, nor a Moodle worksheet, with Identifier and Grade.`;
  if (!sheet) throw new Error(unknown);
  const headings = (sheet.rows[sheet.header] as string[]).map(heading);
  const gradebook = (isCanvas(headings) ? canvas : moodle)(sheet, column);
  if (gradebook.members.length > 0) return gradebook;
  const isKnown = isCanvas(headings) || isMoodle(headings);
  throw new Error(isKnown ? `${path} lists no students.` : unknown);
}
