// What markers have typed. Each entry says which earlier entries its marker had in front of them,
// and it replaces only those. So two people who mark one answer separately can't overwrite each other,
// and an old copy of the sheet can't undo anything.
import { collapseWhitespace } from '../../tools/collapse-whitespace.ts';
import type { Response } from '../../tools/hand-in-format.ts';
import { sha256 } from '../../tools/sha256.ts';
import { saidIn } from '../intake/responses.ts';
import { groupBy } from '../shared/group-by.ts';
import type { ClassRecord } from './database.ts';

export interface Typing {
  /** A hand-in's slug and a question. */
  key: string;
  /** `mark`, `comment`, or the heading of a column of the marker's own. */
  field: string;
  /** Empty if they deleted it. */
  value: string;
  /** The digest of the answer that their sheet showed. */
  answer: string;
  /** The id of the key's last entry when their sheet was written, or 0. */
  seen: number;
  sheet: string;
}

export interface TypedEntry extends Typing {
  id: number;
}

/** Each key's entries, oldest first. */
export type TypedLog = Map<string, TypedEntry[]>;

export const keyOf = (slug: string, question: string): string => `${slug}/${question}`;

export const digestOf = (response: Response | undefined): string =>
  sha256(collapseWhitespace(saidIn(response)) + (response?.pictures ?? []).join()).slice(0, 8);

export function readLog(record: ClassRecord): TypedLog {
  const entries = record.prepare<[], TypedEntry>('SELECT * FROM typed ORDER BY id').all();
  return groupBy(entries, ({ key }) => [key]);
}

export function addTypings(record: ClassRecord, typings: Typing[]): void {
  const insert = record.prepare(
    `INSERT INTO typed (key, field, value, answer, seen, sheet)
     SELECT @key, @field, @value, @answer, @seen, @sheet
     WHERE NOT EXISTS (SELECT 1 FROM typed WHERE key = @key AND field = @field
       AND value = @value AND answer = @answer AND seen = @seen)`,
  );
  record.transaction(() => typings.forEach((typing) => insert.run(typing)))();
}

/** The entries that nothing has replaced, one for each value. A mark is for one answer only. */
export function standing(entries: TypedEntry[], field: string, answer: string): TypedEntry[] {
  const own = entries.filter(
    (entry) => entry.field === field && (field !== 'mark' || entry.answer === answer),
  );
  const left = own.filter(({ id }) => !own.some(({ seen }) => seen >= id));
  return [...new Map(left.map((entry) => [entry.value, entry])).values()];
}

/** What the sheet shows. Two markers' comments are joined. Two markers' marks conflict, and leave it blank. */
export function cellOf(entries: TypedEntry[], field: string, answer: string): string {
  const values = standing(entries, field, answer).map(({ value }) => value);
  return field === 'mark' && values.length > 1 ? '' : values.filter(Boolean).join(' / ');
}

export interface Marking {
  mark?: number;
  /** The sheet that `mark` came from. */
  sheet?: string;
  comment: string;
  /** Where different marks were typed: "1 in a.csv and 2 in b.csv". */
  conflict?: string;
  /** The mark that an earlier version of this answer had, until this one has its own. */
  formerMark?: number;
}

export function markingOf(entries: TypedEntry[], answer: string): Marking {
  const comment = cellOf(entries, 'comment', answer);
  const marks = standing(entries, 'mark', answer);
  if (marks.length > 1) {
    const each = marks.map(({ value, sheet }) => `${value || 'a deletion'} in ${sheet}`);
    return { comment, conflict: each.join(' and ') };
  }
  const { value } = marks[0] ?? entries.findLast(({ field }) => field === 'mark') ?? {};
  if (!value) return { comment };
  return marks[0]
    ? { mark: Number(value), sheet: marks[0].sheet, comment }
    : { comment, formerMark: Number(value) };
}
