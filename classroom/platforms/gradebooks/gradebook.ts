// The educator's own sheet from their platform. It is the class list, and gets the marks filled in.
import { heading, parseNumber } from '../../shared/csv.ts';
import type { Sheet } from '../../shared/csv.ts';
import type { Person } from '../../shared/names.ts';

/** What is known of when a hand-in came. */
export interface Timing {
  handedInAt?: string;
  /** The platform's own verdict: how many minutes late, or `true` if it says only that it was. */
  late?: number | true;
}

/** `student` is the platform's own id. */
export interface Member extends Person, Timing {
  aliases: string[];
  /** What Moodle's download calls them while marking is anonymous. */
  hiddenName?: string;
  group?: string;
  /** What the sheet says of their hand-in, such as that it was late. */
  flags: string[];
  /** The sheet says that they have handed nothing in. */
  isAbsent?: boolean;
  isLocked?: boolean;
  row: string[];
  /** What the platform's assignment is out of, if the sheet says. */
  outOf: number;
}

export interface Gradebook {
  platform: string;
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

export interface GradebookFormat {
  /** `headings` are in lower case. */
  recognises(headings: string[]): boolean;
  /** `wanted` is what --column gave. */
  read(whole: Sheet, wanted: string | undefined): Gradebook;
}

/** Taking a maximum that can't be read for none would put unscaled marks in the gradebook. */
export function maximum(text: string): number {
  const value = parseNumber(text);
  if (text.trim() && Number.isNaN(value))
    throw new Error(
      `The gradebook gives the assignment's maximum as "${text}", which is not a number.`,
    );
  return value;
}

/** The title that is `wanted`, with or without what `suffix` matches. */
export function titleNamed(titles: string[], wanted: string, suffix = /$/): string | undefined {
  const found = titles.filter((title) =>
    [title, title.replace(suffix, '')].map(heading).includes(heading(wanted)),
  );
  if (new Set(found).size > 1) throw new Error(`--column could mean ${found.join(' or ')}.`);
  return found[0];
}

export const NAMES = ['last name', 'first name'];

interface Layout {
  /** The headings of the columns that say whose a row is. */
  identities: string[];
  /** Matches the end of an assignment's title. */
  suffix: RegExp;
  /** The title for an assignment that the gradebook doesn't have yet. */
  newTitle?(name: string): string;
}

interface Narrowed {
  title: string;
  column: number;
  /** The headings, and the rows under them. */
  rows: string[][];
  /** The cells of any row of `rows` that are under one of `headings`, and are not blank. */
  cells(row: string[], headings: string[]): string[];
}

/**
 * Keeps who each student is, and one assignment's column. A platform sets every column that it is
 * given, so the others would put old marks back.
 */
export function narrowed(whole: Sheet, wanted: string | undefined, layout: Layout): Narrowed {
  const { identities, suffix, newTitle = (name) => name } = layout;
  const [titles = [], ...rest] = whole.rows.slice(whole.header);
  const assignments = titles.filter((title) => suffix.test(title));
  const chosen = wanted ?? (assignments.length === 1 ? assignments[0] : undefined);
  if (!chosen || identities.includes(heading(chosen)))
    throw new Error(
      `Say which assignment to fill in, or name a new one, with --column. The gradebook has: ${assignments.map((title) => title.trim()).join(', ') || 'none'}.`,
    );
  const title = titleNamed(titles, chosen, suffix) ?? newTitle(chosen);
  const kept = [...titles.keys()].filter((at) => identities.includes(heading(titles[at] ?? '')));
  const header = [...kept.map((at) => titles[at] as string), title];
  const body = rest
    .map((row) => [...kept, titles.indexOf(title)].map((at) => row[at] ?? ''))
    .filter((row) => row.some((cell) => cell.trim()));
  return {
    title,
    column: kept.length,
    rows: [header, ...body],
    cells: (row, headings) =>
      headings.flatMap((name) => row[header.map(heading).indexOf(name)]?.trim() || []),
  };
}

/** One member for each row that has an id. The first of a row's ids is the student's own. */
export function membersIn(
  { rows, cells }: Narrowed,
  outOf: number,
  idsOf: (row: string[]) => string[],
): Member[] {
  return rows.slice(1).flatMap((row) => {
    const [student, ...aliases] = idsOf(row);
    const name = cells(row, NAMES).join(', ');
    return student ? { student, name, aliases, flags: [], row, outOf } : [];
  });
}
