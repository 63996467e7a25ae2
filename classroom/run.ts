// One run over a class, from its download to the output folder. The stages run one way:
// platforms → intake → record → sandbox → marking → outputs. None imports a later one.
import { escapeControlCharacters } from '../checker/index.ts';
import { sha256 } from '../tools/sha256.ts';
import { enrol } from './enrol.ts';
import type { Arrival } from './enrol.ts';
import { gradeAll } from './marking/batch.ts';
import type { Batch } from './marking/batch.ts';
import { HAS_VERSIONS, readMarkersSheets, WRITTEN } from './marking/markers-sheets.ts';
import type { SheetsRead } from './marking/markers-sheets.ts';
import { addUp } from './marking/marks.ts';
import { schemeOf } from './marking/scheme.ts';
import { describeMoves } from './outputs/moves.ts';
import { feedbackPage } from './outputs/pages/feedback.ts';
import { headline, overviewPage } from './outputs/pages/overview.ts';
import { remarksOnChapters, remarksOnMarking, remarksOnStudents } from './outputs/remarks.ts';
import { gradesCsv } from './outputs/sheets/grades.ts';
import { writtenCsv } from './outputs/sheets/written.ts';
import { uploadCsv } from './outputs/upload.ts';
import { expectSameProblem, rememberAssignment } from './record/assignment.ts';
import { append, history, openRecord, recall, remember } from './record/database.ts';
import type { ClassRecord } from './record/database.ts';
import type { Results } from './record/results.ts';
import { GRADING, settingsFor } from './record/settings.ts';
import type { Asked } from './record/settings.ts';
import { readLog } from './record/typed.ts';
import { lastResults, upgrade } from './record/upgrade.ts';
import { namesOf } from './shared/chapters.ts';

export interface Run extends Omit<Batch, 'scheme'>, Asked, Partial<Omit<Arrival, 'skip'>> {
  /** Markers' copies of written.csv that lie outside the folder. */
  sheets?: string[];
}

const ANONYMOUS =
  'These hand-ins are anonymous, and Canvas takes no upload until its marks are posted, so there is no upload.csv. Enter the marks from grades.csv in SpeedGrader.';

const say = (line: string): void => console.log(escapeControlCharacters(line));

async function gradeInto(record: ClassRecord, run: Run): Promise<Results> {
  const { input, folder, checker, sheets = [], isWholeClass = false, toRemove = [] } = run;
  const { course, questions } = run.coursework;
  const before = lastResults(folder);
  if (before) expectSameProblem(folder, course);
  const settings = settingsFor(course, run, folder, record);
  const { config, gradebook, toRemember } = settings;
  const scheme = schemeOf(run.coursework, config);
  await run.coursework.vet?.(config.seed);
  const skip = [
    folder.path,
    ...sheets,
    toRemember.config?.path ?? [],
    toRemember.gradebook?.path ?? [],
  ].flat();
  const arrival = { input, skip, isWholeClass, toRemove };
  const enrolment = await enrol(course, arrival, settings, folder, history(record), before);
  const readSheets = (): SheetsRead =>
    readMarkersSheets(questions, folder, record, sheets, before?.students ?? []);
  record.transaction(() => {
    readSheets(); // So that a mistake in a sheet is reported before the slow grading.
    append(record, enrolment.changes);
    remember(record, GRADING, toRemember);
  })();
  rememberAssignment(folder, course);
  [`Grading ${namesOf(scheme.chapters)}.`, ...enrolment.remarks, ...settings.remarks].forEach(say);

  const { findings, reports, fresh, begun } = await gradeAll(enrolment.places, { ...run, scheme });

  // A marker may have saved the sheet meanwhile. It is replaced straight after this reading.
  const read = readSheets();
  const log = readLog(record);
  const results: Results = {
    format: 1,
    platform: enrolment.platform,
    contained: checker.isContained,
    config,
    ...addUp(findings, log, scheme, checker.version),
  };
  folder.write(WRITTEN, writtenCsv(results.students, scheme.questions, log, read.columns));
  remember(record, HAS_VERSIONS, true);

  const filledRows = `rows filled in ${sha256(toRemember.gradebook?.base64 ?? '')}`;
  const upload =
    gradebook &&
    !enrolment.isAnonymous &&
    uploadCsv(gradebook, results, questions, before, recall(record, filledRows));
  if (upload) {
    remember(record, filledRows, upload.filled);
    folder.write('upload.csv', upload.csv);
  } else folder.remove('upload.csv'); // It would hold marks that are out of date.
  for (const row of results.students)
    folder.write(
      `feedback/${row.slug}.html`,
      feedbackPage(row, reports.get(row.slug) ?? [], results, scheme),
    );
  const slugs = new Set(results.students.map(({ slug }) => slug));
  for (const { slug } of before?.students ?? [])
    if (!slugs.has(slug)) folder.remove(`feedback/${slug}.html`);
  folder.write('index.html', overviewPage(results, reports, scheme));
  folder.write('grades.csv', gradesCsv(results));
  folder.write('results.json', `${JSON.stringify(results, null, 1)}\n`);

  [
    `Ran ${fresh.size} of them. ${headline(results)}`,
    ...remarksOnStudents(results),
    ...(before ? describeMoves(before, results) : []),
    ...read.remarks,
    ...remarksOnMarking(results, scheme.questions),
    ...(upload ? upload.remarks : gradebook ? [ANONYMOUS] : []),
    ...remarksOnChapters(config, settings.chaptersBefore, begun),
    `Open ${folder.path}/index.html. The marks are in grades.csv${upload ? `, and in upload.csv for ${gradebook.platform}` : ''}.`,
  ].forEach(say);
  return results;
}

export async function gradeClass(run: Run): Promise<Results> {
  run.folder.claim();
  const record = openRecord(run.folder, (empty) => upgrade(run.folder, empty));
  try {
    run.folder.removeDrafts();
    return await gradeInto(record, run);
  } finally {
    record.close();
  }
}
