// written.csv: the class's answers by question, with room for the educator's marks and comments.
// What is typed there is also kept in the folder's state, so a deleted row or file loses nothing.
import type { Folder } from '../folder.ts';
import type { Response } from '../intake/documents.ts';
import { saidIn } from '../intake/responses.ts';
import { QUESTIONS, questionsOf } from '../questions.ts';
import type { Question } from '../questions.ts';
import type { Results, Typed } from '../results.ts';
import { BOM, heading, parseNumber, parseSheet, toCsv, withoutApostrophe } from './csv.ts';

const FILE = 'written.csv';
const HEADINGS = [
  'question',
  'student',
  'name',
  'answer',
  'outcome',
  'flag',
  'mark',
  'max',
  'comment',
  'key',
];

/** `answer` is the text that was in the sheet when the mark or comment was last changed. */
export type TypedRows = Record<string, Typed & { answer: string }>;

export const keyOf = (slug: string, question: string): string => `${slug}/${question}`;

export function readTyped(folder: Folder): TypedRows {
  const typed = folder.recall<TypedRows>('typed') ?? {};
  if (!folder.has(FILE)) return typed;
  const sheet = parseSheet(folder.read(FILE), FILE, (headings) =>
    ['key', 'mark', 'comment'].every((name) => headings.includes(name)),
  );
  if (!sheet)
    throw new Error(
      `${FILE} has lost one of its columns key, mark and comment. Nothing has been changed.`,
    );

  const shown = folder.recall<Record<string, string>>('shown') ?? {};
  const headings = (sheet.rows[sheet.header] ?? []).map(heading);
  const seen = new Map<string, string>();
  for (const [index, row] of sheet.rows.entries()) {
    const [key = '', markText = '', comment = ''] = ['key', 'mark', 'comment'].map((name) =>
      withoutApostrophe(row[headings.indexOf(name)] ?? '').trim(),
    );
    const refuse = (why: string): Error =>
      new Error(`${FILE}, row ${index + 1}: ${why} Nothing has been changed.`);
    if (index <= sheet.header || (!key && !markText && !comment)) continue;
    const question = QUESTIONS.find(({ id }) => key.endsWith(`/${id}`));
    if (!question) throw refuse("this row has a mark or a comment, and no student's key.");
    const mark = markText ? parseNumber(markText) : undefined;
    if (mark !== undefined && !(mark <= question.max))
      throw refuse(`"${markText}" is not a mark from 0 to ${question.max}.`);
    if ((seen.get(key) ?? `${mark} ${comment}`) !== `${mark} ${comment}`)
      throw refuse('an earlier row has the same key, and another mark.');
    seen.set(key, `${mark} ${comment}`);

    if (mark === undefined && !comment) delete typed[key];
    else if (typed[key]?.mark !== mark || typed[key]?.comment !== comment)
      typed[key] = { mark, comment, answer: shown[key] ?? typed[key]?.answer ?? '' };
  }
  return typed;
}

function flagOf(response: Response | undefined, typed: TypedRows[string] | undefined): string {
  if (typed && typed.answer !== saidIn(response)) return 'changed since it was marked';
  if (!saidIn(response)) return 'blank';
  return response?.lateGuess && !response.guess ? 'made after the outcome' : '';
}

export function writeWritten(
  folder: Folder,
  { students, config }: Results,
  typed: TypedRows,
): void {
  const shown: Record<string, string> = {};
  function section({ id, question, rubric, max }: Question): unknown[][] {
    const rows = students.flatMap(({ student, name, slug, status, responses }) => {
      const [key, response] = [keyOf(slug, id), responses[id]];
      if (status === 'missing' && !typed[key]) return [];
      shown[key] = saidIn(response);
      return [
        [
          id,
          student,
          name,
          shown[key],
          response?.outcome,
          flagOf(response, typed[key]),
          typed[key]?.mark,
          max,
          typed[key]?.comment,
          key,
        ],
      ];
    });
    return [
      [id, '', 'QUESTION AND RUBRIC', `${question}\n${rubric}`, '', '', '', max, '', ''],
      ...rows,
    ];
  }
  const rows = questionsOf(config)
    .toSorted((left, right) => left.kind.localeCompare(right.kind))
    .flatMap(section);
  const orphans = Object.entries(typed)
    .filter(([key]) => !(key in shown))
    .map(([key, { answer, mark, comment }]) => {
      const [slug, id] = key.split('/');
      const { student, name } = students.find((row) => row.slug === slug) ?? {};
      const flag = student ? 'not counted: its chapter is not graded' : 'no longer in the class';
      return [id, student, name, answer, '', flag, mark, '', comment, key];
    });

  folder.remember('typed', typed);
  // The byte order mark is what tells Excel that the accents are UTF-8.
  folder.write(FILE, BOM + toCsv([HEADINGS, ...rows, ...orphans]));
  folder.remember('shown', shown);
}
