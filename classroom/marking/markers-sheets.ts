// Reads what markers have typed into copies of written.csv, and adds whatever is new to the record.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { saidIn } from '../intake/responses.ts';
import { history, recall } from '../record/database.ts';
import type { ClassRecord } from '../record/database.ts';
import { slugOf } from '../record/folder.ts';
import type { Folder } from '../record/folder.ts';
import { markedAs } from '../record/results.ts';
import type { Row } from '../record/results.ts';
import { addTypings, cellOf, digestOf, keyOf, readLog } from '../record/typed.ts';
import type { TypedLog, Typing } from '../record/typed.ts';
import type { Question } from '../shared/coursework.ts';
import { heading, parseNumber, parseSheet, withoutApostrophe } from '../shared/csv.ts';
import type { Sheet } from '../shared/csv.ts';
import { howMany } from '../shared/words.ts';
import { codesIn, MARKERS, sheetOf } from './shares.ts';

export const WRITTEN = 'written.csv';
export const HEADINGS =
  'question student name answer outcome flag mark max comment key version'.split(' ');
/** These are added when the marking is shared. What is typed in them is not read. */
export const SHARED_HEADINGS = ['assigned_to', 'marked_in'];

/** A row's `version` says what its marker has in front of them: the last entry, and the answer. In a named marker's sheet, it also says whose that is. */
const VERSION = /^v(?<seen>\d+)-(?<answer>[\da-f]{8})(?:-(?<marker>.+))?$/i;

/** Set once the folder's written.csv is one with versions. */
export const HAS_VERSIONS = 'written.csv has versions';
/** Headings that a gradebook, which may lie in the folder too, doesn't have. */
const SIGNS = ['key', 'question'];
const NOT_FOR_MARKERS = ['grades.csv', 'upload.csv', 'history.csv', 'roster-draft.csv'];
const MOST_MISTAKES_NAMED = 20;
const DELETE = /^delete$/i;
const SHUFFLED = "its key is another row's. Was only a part of the sheet sorted?";

export interface SheetsRead {
  /** The headings of the marker's own columns in written.csv. */
  columns: string[];
  remarks: string[];
}

interface Context {
  questions: Question[];
  log: TypedLog;
  /** The last run's rows, by the slug that their answers are marked under. */
  before: Map<string, Row>;
  students: Set<string>;
  /** Each hand-in's slug, by the code that hides it. */
  slugs: Map<string, string>;
  /** Whether a row of this sheet, though it has no version, is known to show all of the record. */
  isCurrent: boolean;
}

/** The cells of one row that are not blank, by field. Two columns may have one heading. */
type Cells = Map<string, string[]>;

/** A column with no heading is named after its place. */
function fieldsOf({ rows, header }: Sheet): string[] {
  const width = rows.reduce((most, row) => Math.max(most, row.length), 0);
  const titles = Array.from({ length: width }, (_, at) =>
    withoutApostrophe(rows[header]?.[at] ?? '').trim(),
  );
  // Students read the comments, so a marker's own "Comment" must not be taken for that column.
  const ours = titles.indexOf('comment');
  return titles.map((title, at) => {
    if (heading(title) === 'comment' && ours >= 0 && at !== ours) return `${title} (yours)`;
    return HEADINGS.includes(heading(title)) ? heading(title) : title || `column ${at + 1}`;
  });
}

const isTypedIn = (field: string): boolean =>
  ['mark', 'comment'].includes(field) || ![...HEADINGS, ...SHARED_HEADINGS].includes(field);

/** What the marker of a row with no version had in front of them, as far as that can be told. */
function unversioned(
  key: string,
  cell: string | undefined,
  { log, before, isCurrent }: Context,
): { seen: number; answer: string } {
  const [slug = '', question = ''] = key.split('/');
  const response = before.get(slug)?.responses[question];
  // A spreadsheet may have saved the answer in another encoding.
  const [inSheet, inRecord] = [cell, saidIn(response)].map((text) => text?.replace(/\W/g, ''));
  const answer = digestOf(cell === undefined || inSheet === inRecord ? response : { answer: cell });
  return { seen: (isCurrent && log.get(key)?.at(-1)?.id) || 0, answer };
}

/** Sorting only some of a sheet's columns would give each mark to somebody else. */
function isShuffled(cells: Cells, key: string, { before, students }: Context): boolean {
  const [slug = '', id] = key.split('/');
  const [[question = id] = [], [student = ''] = []] = [cells.get('question'), cells.get('student')];
  const owner = before.get(slug);
  const isOwner = owner?.student === student || Number(owner?.student) === Number(student);
  return (
    question !== id || (owner !== undefined && !owner.handIn && !isOwner && students.has(student))
  );
}

/** A row with a hidden name has a code in place of both the slug and the student. */
function revealed(cells: Cells, { slugs }: Context): string {
  const [key = ''] = cells.get('key') ?? [];
  const [code = '', question = ''] = key.split('/');
  if (!/^hidden-[\da-f]{10}$/.test(code)) return key;
  const slug = slugs.get(code);
  if (!slug) throw new Error("its key is not one of this folder's.");
  if ((cells.get('student')?.[0] ?? code) !== code) throw new Error(SHUFFLED);
  return keyOf(slug, question);
}

/** What is new in one row. `isEmptied` if a mark or comment that it showed has been rubbed out. */
function typingsIn(
  cells: Cells,
  fields: string[],
  context: Context,
): { typings: Omit<Typing, 'sheet'>[]; marker?: string; isEmptied: boolean } {
  const [given, id = ''] = [revealed(cells, context), cells.get('question')?.[0]];
  const typed = [...cells].filter(([field]) => isTypedIn(field));
  const key = given || keyOf('', id);
  const question = context.questions.find((each) => key.endsWith(`/${each.id}`));
  if (typed.length > 0 && (!question || (!given && (cells.has('mark') || cells.has('student')))))
    throw new Error("this row has something typed in it, and no student's key.");
  if (typed.length > 0 && given && isShuffled(cells, key, context)) throw new Error(SHUFFLED);

  const entries = context.log.get(key) ?? [];
  const version = VERSION.exec(cells.get('version')?.[0] ?? '')?.groups;
  const { seen, answer } = version
    ? {
        // An id that this record never gave out comes from another folder's sheet.
        seen: entries.find((entry) => entry.id === Number(version.seen))?.id ?? 0,
        answer: version.answer?.toLowerCase() ?? '',
      }
    : unversioned(
        key,
        fields.includes('answer') ? (cells.get('answer')?.[0] ?? '') : undefined,
        context,
      );
  const shown = (field: string): string =>
    cellOf(
      entries.filter((entry) => entry.id <= seen),
      field,
      answer,
    );

  function valueOf(field: string, text: string): string {
    if (DELETE.test(text)) return '';
    if (field !== 'mark') return text;
    if (parseNumber(text) <= (question?.max ?? 0)) return String(parseNumber(text));
    throw new Error(`"${text}" is not a mark from 0 to ${question?.max}, or DELETE.`);
  }

  const typings = typed.flatMap(([field, texts]) => {
    const values = [...new Set(texts.map((text) => valueOf(field, text)))];
    const isOld = (value: string): boolean =>
      version
        ? values.length === 1 && value !== '' && isSameText(value, shown(field))
        : entries.some((entry) => entry.field === field && isSameText(value, entry.value));
    return values
      .filter((value) => !isOld(value))
      .map((value) => ({ key, field, value, answer, seen }));
  });
  const isEmptied = ['mark', 'comment'].some(
    (field) => fields.includes(field) && !cells.has(field) && shown(field),
  );
  return { typings, marker: version?.marker, isEmptied };
}

/** A sheet that is saved in an old encoding has "?" for each character that this lacks. */
const isSameText = (saved: string, original: string): boolean =>
  saved === original ||
  (saved.length === original.length &&
    saved
      .split('')
      .every(
        (unit, at) => unit === original[at] || (unit === '?' && original.charCodeAt(at) > 127),
      ));

function readSheet(
  sheet: Sheet,
  name: string,
  context: Context,
): { typings: Typing[]; emptied: number; mistakes: string[] } {
  const fields = fieldsOf(sheet);
  const mistakes: string[] = [];
  const typings: Typing[] = [];
  let emptied = 0;
  for (const [index, row] of sheet.rows.entries()) {
    // Sheets that were pasted one under another repeat their headings.
    if (index <= sheet.header || heading(row[fields.indexOf('key')] ?? '') === 'key') continue;
    const cells: Cells = new Map();
    for (const [at, field] of fields.entries()) {
      const text = withoutApostrophe(row[at] ?? '').trim();
      if (text) cells.set(field, [...(cells.get(field) ?? []), text]);
    }
    try {
      const found = typingsIn(cells, fields, context);
      const source = found.marker ? sheetOf(found.marker) : name;
      typings.push(...found.typings.map((typing) => ({ ...typing, sheet: source })));
      emptied += Number(found.isEmptied);
    } catch (error) {
      mistakes.push(`${name}, row ${index + 1}: ${(error as Error).message}`);
    }
  }
  return { typings, emptied, mistakes };
}

/** They are named together, so that mending them takes one run and not one each. */
function refuse(mistakes: string[]): never {
  const more = mistakes.length - MOST_MISTAKES_NAMED;
  const lines = mistakes.slice(0, MOST_MISTAKES_NAMED);
  if (more > 0) lines.push(`And ${howMany(more, 'more row')}.`);
  throw new Error(`${lines.join('\n')} Nothing has been changed.`);
}

const filesIn = (path: string, pattern: RegExp): string[] =>
  (statSync(path, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(path) : [])
    .filter((name) => pattern.test(name) && !NOT_FOR_MARKERS.includes(name))
    .map((name) => join(path, name));

/** Every CSV file in the folder or its markers/ that is a copy of written.csv is read, and so is each of `given`. */
export function readMarkersSheets(
  questions: Question[],
  folder: Folder,
  record: ClassRecord,
  given: string[],
  rows: Row[],
): SheetsRead {
  const inFolder = [
    ...filesIn(folder.path, /^[^.~].*(\.[ct]sv|(?<=written.*)\.(txt|xlsx?|ods|numbers))$/i),
    ...filesIn(join(folder.path, MARKERS), /^[^.~].*\.([ct]sv|xlsx?|ods|numbers)$/i),
  ];
  const log = readLog(record);
  const before = new Map(
    rows.filter(({ status }) => status !== 'missing').map((row) => [markedAs(row), row]),
  );
  const students = new Set(rows.map(({ student }) => student));
  const codeOf = codesIn(record);
  const everSeen = [
    ...before.keys(),
    ...history(record).map(({ handIn }) => slugOf(handIn.student)),
  ];
  const slugs = new Map(everSeen.map((slug) => [codeOf(slug), slug]));
  const typings: Typing[] = [];
  const mistakes: string[] = [];
  const read: SheetsRead = { columns: [], remarks: [] };
  for (const path of new Set([...inFolder, ...given])) {
    const [name, isOwn] = [basename(path), path === join(folder.path, WRITTEN)];
    if (!statSync(path, { throwIfNoEntry: false })?.isFile())
      throw new Error(`${path} is not a file.`);
    if (!given.includes(path) && !/(sv|txt)$/i.test(name)) {
      read.remarks.push(`${name} was not read. If it has marks in it, save it as CSV.`);
      continue;
    }
    const bytes = readFileSync(path);
    const sheet = parseSheet(
      bytes,
      name,
      (headings) => headings.includes('key') && headings.includes('mark'),
    );
    const isMarkers =
      folder.isClaimed(MARKERS, `${MARKERS}/${name}`) && dirname(path) !== folder.path;
    const isCopy = (): unknown =>
      parseSheet(bytes, name, (headings) => SIGNS.some((sign) => headings.includes(sign)));
    if (!sheet && (given.includes(path) || /written/i.test(name) || isCopy() || isMarkers))
      throw new Error(
        `${name} has lost one of its columns key and mark. Nothing has been changed.`,
      );
    if (!sheet) continue;
    const isCurrent = isOwn && !recall(record, HAS_VERSIONS);
    const found = readSheet(sheet, name, { questions, log, before, students, slugs, isCurrent });
    for (const typing of found.typings) typings.push(typing);
    for (const mistake of found.mistakes) mistakes.push(mistake);
    if (!isOwn) continue;
    read.columns = fieldsOf(sheet).filter(
      (field) => isTypedIn(field) && !/^column \d+$/.test(field),
    );
    if (found.emptied > 0)
      read.remarks.push(
        `A blank cell erases nothing, so ${found.emptied} of ${name}'s rows were filled in again. To remove a mark or a comment, type DELETE in its place.`,
      );
  }
  if (mistakes.length > 0) refuse(mistakes);
  addTypings(record, typings);
  return read;
}
