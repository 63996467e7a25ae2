// Writes what goes back to the platform, the pages, and the sheets that nobody types in.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sha256 } from '../../tools/sha256.ts';
import { recall, remember } from '../record/database.ts';
import type { ClassRecord } from '../record/database.ts';
import type { Folder } from '../record/folder.ts';
import type { Results } from '../record/results.ts';
import type { Settings } from '../record/settings.ts';
import { howMany } from '../shared/words.ts';
import { FEEDBACK_ZIP, feedbackZip } from './feedback-zip.ts';
import type { MarkedClass } from './marked-class.ts';
import { flagsOf } from './notes.ts';
import { alikePage, pairsIn } from './pages/alike.ts';
import { feedbackPage } from './pages/feedback/index.ts';
import { overviewPage } from './pages/overview/index.ts';
import { gradesCsv, historyCsv } from './sheets/grades.ts';
import { ROSTER_DRAFT, rosterDraft, strangersAmong } from './sheets/roster.ts';
import { uploadCsv } from './upload.ts';

interface Upload {
  isWritten: boolean;
  remarks: string[];
  /** Why there is no upload.csv, if the educator has to put something right. */
  error?: string;
}

/** A draft is for typing in, so one that has been edited is left alone. Returns what to do next. */
function offerDraft(draft: string, folder: Folder): string {
  const path = join(folder.path, ROSTER_DRAFT);
  if (folder.has(ROSTER_DRAFT) && readFileSync(path, 'utf8') !== folder.recall(ROSTER_DRAFT))
    return 'Say whose they are in a roster, and give it with --roster.';
  folder.remember(ROSTER_DRAFT, draft);
  folder.write(ROSTER_DRAFT, draft);
  return `Fill in and check the student column of ${path}, and give that with --roster.`;
}

/** `marked.gradebook` is left out if the platform would take no upload. */
export function writeUpload(
  { results, scheme, gradebook }: MarkedClass,
  { links, toRemember }: Settings,
  before: Results | undefined,
  folder: Folder,
  record: ClassRecord,
): Upload {
  const { students } = results;
  const strangers = gradebook ? strangersAmong(students) : [];
  const draft = gradebook && strangers.length > 0 && rosterDraft(students, gradebook, links);
  const advice = draft ? offerDraft(draft, folder) : 'The notes in grades.csv say why.';

  const handedIn = students.filter(({ status }) => status !== 'missing');
  const isMatched = handedIn.length === 0 || handedIn.some(({ gradebookId }) => gradebookId);
  if (!gradebook || !isMatched) {
    folder.remove('upload.csv'); // It would hold marks that are out of date.
    const error = `No hand-in matches a row of the gradebook, so there is no upload.csv. ${advice}`;
    return { isWritten: false, remarks: [], error: gradebook && error };
  }
  const filledRows = `rows filled in ${sha256(toRemember.gradebook?.base64 ?? '')}`;
  const { csv, filled, remarks } = uploadCsv(
    gradebook,
    results,
    scheme.questions,
    before,
    recall(record, filledRows),
  );
  remember(record, filledRows, filled);
  folder.write('upload.csv', csv);
  if (draft)
    remarks.push(`The gradebook has no row for ${howMany(strangers.length, 'hand-in')}. ${advice}`);
  return { isWritten: true, remarks };
}

/** results.json is last, because the next run takes it as the sign of what this one said. */
export async function writeResults(
  marked: MarkedClass,
  before: Results | undefined,
  folder: Folder,
): Promise<{ hasZip: boolean; remarks: string[] }> {
  const { results, scheme, likenesses } = marked;
  for (const row of results.students)
    folder.write(`feedback/${row.slug}.html`, feedbackPage(row, marked));
  const slugs = new Set(results.students.map(({ slug }) => slug));
  for (const { slug } of before?.students ?? [])
    if (!slugs.has(slug)) folder.remove(`feedback/${slug}.html`);

  const { zip, remarks } = await feedbackZip(results.students, (row) => feedbackPage(row, marked));
  const pairs = [...pairsIn(likenesses)].map(([path, own]) => [path, () => alikePage(own)]);
  folder.writeAll('results', {
    ...Object.fromEntries(pairs),
    ...(zip && { [FEEDBACK_ZIP]: () => zip }),
    'history.csv': () => historyCsv(results),
  });
  folder.write('index.html', overviewPage(marked));
  folder.write('grades.csv', gradesCsv(results, scheme.questions));
  const students = results.students.map((row) => ({
    ...row,
    flags: flagsOf(row, scheme.questions),
  }));
  folder.write('results.json', `${JSON.stringify({ ...results, students }, null, 1)}\n`);
  return { hasZip: Boolean(zip), remarks };
}
