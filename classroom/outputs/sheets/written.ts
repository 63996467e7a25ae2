// written.csv, and each marker's share of it: answers by question, with room for marks and comments.
// They are views of the record. marking/markers-sheets.ts reads them back.
import { saidIn } from '../../intake/responses.ts';
import { HEADINGS, SHARED_HEADINGS } from '../../marking/markers-sheets.ts';
import { MARKERS, sheetOf } from '../../marking/shares.ts';
import type { Task } from '../../marking/shares.ts';
import { handInsOf, markedAs } from '../../record/results.ts';
import type { Row } from '../../record/results.ts';
import { cellOf, digestOf, keyOf, markingOf, standing } from '../../record/typed.ts';
import type { TypedEntry, TypedLog } from '../../record/typed.ts';
import type { Sharing } from '../../shared/config.ts';
import type { Question } from '../../shared/coursework.ts';
import { BOM, toCsv } from '../../shared/csv.ts';
import { groupBy } from '../../shared/group-by.ts';

/** A row of a sheet. Any cell that is not given is what markers have typed in it. */
interface Line {
  key: string;
  /** The digest of the answer that it shows. */
  digest: string;
  cells: Record<string, unknown>;
}

function toSheet(headings: string[], lines: Line[], log: TypedLog, marker?: string): string {
  const rows = lines.map(({ key, digest, cells }) => {
    const entries = log.get(key) ?? [];
    const version = [`v${entries.at(-1)?.id ?? 0}`, digest, marker ?? []].flat().join('-');
    const fixed = new Map(Object.entries({ key, version, ...cells }));
    return headings.map((name) => fixed.get(name) ?? cellOf(entries, name, digest));
  });
  // The byte order mark is what tells Excel that the accents are UTF-8.
  return BOM + toCsv([headings, ...rows]);
}

/** The headings of the columns that markers have added, and typed in. */
const columnsIn = (log: TypedLog, sheet?: string): string[] =>
  [...log.values()].flatMap((entries) =>
    entries
      .filter((entry) => (!sheet || entry.sheet === sheet) && cellOf(entries, entry.field, ''))
      .map(({ field }) => field),
  );

const namesOf = (team: Row[] = []): Record<string, string> => ({
  student: team.map(({ student }) => student).join(', '),
  name: team.map(({ name }) => name).join('; '),
});

const titleLine = ({ id, question, rubric, max }: Question): Line => ({
  key: keyOf('', id),
  digest: digestOf(undefined),
  cells: {
    question: id,
    max,
    name: 'QUESTION AND RUBRIC',
    answer: `${question}\n${rubric}`,
    key: '',
  },
});

/** `notes` say where any picture is, and why the answer may be missing. */
function answerLine(
  row: Row,
  { id, max }: Question,
  log: TypedLog,
  notes: (string | undefined)[],
): Line {
  const [key, response] = [keyOf(markedAs(row), id), row.responses[id]];
  const [entries, digest] = [log.get(key) ?? [], digestOf(response)];
  const { conflict, formerMark } = markingOf(entries, digest);
  const isCounted = row.predicted?.includes(id);
  const flags = [
    conflict && `conflict: ${conflict}`,
    isCounted && 'made in time, and counted',
    !isCounted &&
      formerMark !== undefined &&
      `changed since it was marked ${formerMark}: mark it again`,
    !saidIn(response) && 'blank',
    response?.lateGuess && !response.guess && 'made after the outcome',
    standing(entries, 'comment', '').length > 1 && 'has comments from several sheets',
    ...notes,
  ];
  const flag = flags.filter(Boolean).join('; ');
  const cells = { question: id, answer: saidIn(response), outcome: response?.outcome, flag, max };
  return { key, digest, cells };
}

/** What was typed for a hand-in or a question that has since been taken out. */
function orphanLine(key: string, entries: TypedEntry[], handIns: Map<string, Row[]>): Line {
  const [slug = '', question] = key.split('/');
  const { answer } =
    entries.findLast(({ field }) => field === 'mark') ?? (entries[0] as TypedEntry);
  const { conflict } = markingOf(entries, answer);
  const why = handIns.has(slug)
    ? 'not counted: its chapter is not graded'
    : 'no longer in the class';
  const flag = conflict ? `${why}; conflict: ${conflict}` : why;
  return { key, digest: answer, cells: { question, ...namesOf(handIns.get(slug)), flag } };
}

/** `emptyColumns` are the marker's own that have nothing in them yet. */
export function writtenCsv(
  students: Row[],
  questions: Question[],
  log: TypedLog,
  emptyColumns: string[],
  tasks: Task[] = [],
): string {
  const handIns = handInsOf(students);
  const markers = new Map(
    tasks.map(({ row, question, marker }) => [keyOf(markedAs(row), question.id), marker]),
  );
  function lineFor(team: Row[], question: Question): Line {
    const row = team[0] as Row;
    const { pictures, doubt } = row.responses[question.id] ?? {};
    const line = answerLine(row, question, log, [
      pictures && "has a picture: see the student's page",
      doubt,
    ]);
    const shared = { assigned_to: markers.get(line.key), marked_in: row.typed[question.id]?.sheet };
    return { ...line, cells: { ...line.cells, ...namesOf(team), ...shared } };
  }

  const lines = questions
    .toSorted((left, right) => left.kind.localeCompare(right.kind))
    .flatMap((question) => [
      titleLine(question),
      ...[...handIns.values()].map((team) => lineFor(team, question)),
    ]);
  const shown = new Set(lines.map(({ key }) => key));
  const orphans = [...log]
    .filter(([key]) => !shown.has(key) && !key.startsWith('/'))
    .map(([key, entries]) => orphanLine(key, entries, handIns));
  const shared = tasks.some(({ marker }) => marker) ? SHARED_HEADINGS : [];
  const headings = new Set([...HEADINGS, ...shared, ...columnsIn(log), ...emptyColumns]);
  return toSheet([...headings], [...lines, ...orphans], log);
}

/** Each marker's sheet, and the pictures in their answers, by their paths in the output folder. */
export function markersFiles(
  students: Row[],
  tasks: Task[],
  log: TypedLog,
  { markers, hideNames }: Sharing,
  codeOf: (slug: string) => string,
): Record<string, () => string | Buffer> {
  const handIns = handInsOf(students);
  const files: Record<string, () => string | Buffer> = {};

  function lineFor({ row, question }: Task): Line {
    const slug = markedAs(row);
    const label = hideNames ? codeOf(slug) : slug;
    const { pictures = [], doubt } = row.responses[question.id] ?? {};
    const paths = pictures.map((picture, index) => {
      const [, type, base64 = ''] = /^data:image\/(\w+);base64,(.*)/s.exec(picture) ?? [];
      const path = `pictures/${label}-${question.id}-${index + 1}.${type}`;
      files[`${MARKERS}/${path}`] = () => Buffer.from(base64, 'base64');
      return `has a picture: ${path}`;
    });
    // A doubt names the student's files.
    const warning = hideNames && doubt ? 'may be incomplete: written.csv says why' : doubt;
    const line = answerLine(row, question, log, [...paths, warning]);
    const names = hideNames
      ? { student: label, key: keyOf(label, question.id) }
      : namesOf(handIns.get(slug));
    return { ...line, cells: { ...line.cells, ...names } };
  }

  const byCode = (left: Line, right: Line): number =>
    hideNames ? String(left.cells.key).localeCompare(String(right.cells.key)) : 0;
  for (const marker of markers) {
    const byQuestion = groupBy(tasks, (task) => (task.marker === marker ? [task.question] : []));
    const lines = [...byQuestion].flatMap(([question, own]) => [
      titleLine(question),
      ...own.map(lineFor).toSorted(byCode),
    ]);
    const headings = [...new Set([...HEADINGS, ...columnsIn(log, sheetOf(marker))])];
    files[`${MARKERS}/${sheetOf(marker)}`] = () => toSheet(headings, lines, log, marker);
  }
  return files;
}
