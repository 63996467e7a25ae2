// Moodle's grading worksheet: Identifier, Full name, Status, Grade, Maximum grade, …
import { heading } from '../../shared/csv.ts';
import type { Sheet } from '../../shared/csv.ts';
import { DAY, parseSpelledTime } from '../../shared/times.ts';
import { maximum, titleNamed } from './gradebook.ts';
import type { Gradebook, GradebookFormat, Member } from './gradebook.ts';

// Moodle writes its headings in the marker's language. For any other, there is --column.
const MOODLE = {
  id: /^(identifier|id|identifiant|identificador|identificatie|identificativo|kennung)$/,
  grade: /^(grade|bewertung|note|calificación|nota|cijfer|valutazione)$/,
  comments:
    /^(feedback comments|feedback als kommentar|commentaires?( de feedback)?|feedback par commentaires|comentarios de retroalimentación)$/,
  name: /^(full name|vollständiger name|nom complet|nombre completo|nome completo|volledige naam)$/,
  group: /^(group|gruppe|groupe|grupo|groep|gruppo)$/,
  status: /^(status|statut|estado|stato)$/,
  handedIn: /^last modified \(submission\)$/,
  aliases: /^(id number|username|e-?mail.*)$/,
};
const LATE_ELSEWHERE = /zu spät|retard|retraso|te laat|ritardo/i;
const DRAFT_ELSEWHERE = /entwurf|brouillon|borrador|bozza/i;
const MINUTES: Record<string, number> = { year: 365 * DAY, day: DAY, hour: 60, min: 1, sec: 0 };

/** From "2 days 3 hours". */
const minutesIn = (duration: string): number =>
  [...duration.matchAll(/(\d+) (year|day|hour|min|sec)/g)].reduce(
    (total, [, count, unit = '']) => total + Number(count) * (MINUTES[unit] ?? 0),
    0,
  );

function readStatus(status: string): Pick<Member, 'flags' | 'late' | 'isAbsent'> {
  const [, lateBy] = /(?:^| - )([^-]*?) late\b/i.exec(status) ?? [];
  const flags = [
    lateBy && `Late, by ${lateBy}.`,
    /^draft/i.test(status) && 'A draft, which was not submitted.',
    [LATE_ELSEWHERE, DRAFT_ELSEWHERE].some((words) => words.test(status)) &&
      `Moodle says: ${status}.`,
  ].flatMap((flag) => flag || []);
  if (lateBy) return { flags, late: minutesIn(lateBy) };
  if (LATE_ELSEWHERE.test(status)) return { flags, late: true };
  if (/^no submission/i.test(status)) return { flags, isAbsent: true };
  // Moodle calls a draft neither late nor on time.
  return { flags, late: status && flags.length === 0 ? 0 : undefined };
}

/** A worksheet is for one assignment, so all of it goes back. */
function read(whole: Sheet, wanted: string | undefined): Gradebook {
  const rows = whole.rows.slice(whole.header);
  const [titles = [], ...body] = rows;
  const headings = titles.map(heading);
  const at = (pattern: RegExp): number => headings.findIndex((name) => pattern.test(name));
  const column = wanted ? titles.indexOf(titleNamed(titles, wanted) as string) : at(MOODLE.grade);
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
        ...readStatus(cell(at(MOODLE.status))),
        handedInAt: parseSpelledTime(cell(at(MOODLE.handedIn))),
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

export const moodle: GradebookFormat = {
  recognises: (headings) => headings.length > 2 && headings.some((name) => MOODLE.id.test(name)),
  read,
};
