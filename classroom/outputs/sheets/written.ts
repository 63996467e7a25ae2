// written.csv: the class's answers by question, with room for marks and comments. It is a view of
// the record. marking/markers-sheets.ts reads it back.
import { saidIn } from '../../intake/responses.ts';
import { HEADINGS } from '../../marking/markers-sheets.ts';
import { markedAs } from '../../record/results.ts';
import type { Row } from '../../record/results.ts';
import { cellOf, digestOf, keyOf, markingOf, standing } from '../../record/typed.ts';
import type { TypedEntry, TypedLog } from '../../record/typed.ts';
import type { Question } from '../../shared/coursework.ts';
import { BOM, toCsv } from '../../shared/csv.ts';
import { groupBy } from '../../shared/group-by.ts';

function flagOf({ responses }: Row, id: string, entries: TypedEntry[]): string {
  const response = responses[id];
  const { conflict, formerMark } = markingOf(entries, digestOf(response));
  return [
    conflict && `conflict: ${conflict}`,
    formerMark !== undefined && `changed since it was marked ${formerMark}: mark it again`,
    !saidIn(response) && 'blank',
    response?.lateGuess && !response.guess && 'made after the outcome',
    response?.pictures && "has a picture: see the student's page",
    standing(entries, 'comment', '').length > 1 && 'has comments from several sheets',
    response?.doubt,
  ]
    .filter(Boolean)
    .join('; ');
}

/** `emptyColumns` are the marker's own that have nothing in them yet. */
export function writtenCsv(
  students: Row[],
  questions: Question[],
  log: TypedLog,
  emptyColumns: string[],
): string {
  const used = [...log.values()].flatMap((entries) =>
    entries.map(({ field }) => field).filter((field) => cellOf(entries, field, '')),
  );
  const headings = [...new Set([...HEADINGS, ...used, ...emptyColumns])];
  const shown = new Set<string>();

  function line(key: string, answer: string, cells: Record<string, unknown>): unknown[] {
    const entries = log.get(key) ?? [];
    shown.add(key);
    const version = `v${entries.at(-1)?.id ?? 0}-${answer}`;
    const fixed = new Map(Object.entries({ key, version, ...cells }));
    return headings.map((name) => fixed.get(name) ?? cellOf(entries, name, answer));
  }

  const byHandIn = groupBy(students, (row) => (row.status === 'missing' ? [] : [markedAs(row)]));
  const namesOf = (slug: string): Record<string, string> => {
    const rows = byHandIn.get(slug) ?? [];
    return {
      student: rows.map(({ student }) => student).join(', '),
      name: rows.map(({ name }) => name).join('; '),
    };
  };

  function section({ id, question, rubric, max }: Question): unknown[][] {
    const title = { name: 'QUESTION AND RUBRIC', answer: `${question}\n${rubric}`, key: '' };
    const answers = [...byHandIn].map(([slug, rows]) => {
      const [row, key] = [rows[0] as Row, keyOf(slug, id)];
      const response = row.responses[id];
      return line(key, digestOf(response), {
        question: id,
        ...namesOf(slug),
        answer: saidIn(response),
        outcome: response?.outcome,
        flag: flagOf(row, id, log.get(key) ?? []),
        max,
      });
    });
    return [line(keyOf('', id), digestOf(undefined), { question: id, max, ...title }), ...answers];
  }

  const rows = questions
    .toSorted((left, right) => left.kind.localeCompare(right.kind))
    .flatMap(section);
  const orphans = [...log]
    .filter(([key]) => !shown.has(key) && !key.startsWith('/'))
    .map(([key, entries]) => {
      const [slug = '', question] = key.split('/');
      const { answer } =
        entries.findLast(({ field }) => field === 'mark') ?? (entries[0] as TypedEntry);
      const { conflict } = markingOf(entries, answer);
      const why = byHandIn.has(slug)
        ? 'not counted: its chapter is not graded'
        : 'no longer in the class';
      const flag = conflict ? `${why}; conflict: ${conflict}` : why;
      return line(key, answer, { question, ...namesOf(slug), flag });
    });
  // The byte order mark is what tells Excel that the accents are UTF-8.
  return BOM + toCsv([headings, ...rows, ...orphans]);
}
