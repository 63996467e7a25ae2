// One run over a class, from its download to the output folder.
import { escapeControlCharacters } from '../checker/index.ts';
import { sha256 } from '../tools/sha256.ts';
import { gradeAll, savedReports } from './marking/batch.ts';
import type { Batch } from './marking/batch.ts';
import { inWords } from './chapters.ts';
import type { Config } from './config.ts';
import { enrol } from './intake/enrol.ts';
import type { Arrival } from './intake/enrol.ts';
import { addUp, whyWaiting } from './marking/marks.ts';
import { describeMoves } from './marking/moves.ts';
import { feedbackPage } from './outputs/pages/feedback.ts';
import { headline, overviewPage } from './outputs/pages/overview.ts';
import { questionsOf } from './marking/questions.ts';
import { openRecord, recall, remember } from './record/database.ts';
import type { ClassRecord } from './record/database.ts';
import { append, history } from './record/hand-ins.ts';
import { GRADING, settingsFor } from './record/settings.ts';
import type { Asked } from './record/settings.ts';
import { readLog } from './record/typed.ts';
import { upgrade } from './record/upgrade.ts';
import type { Results } from './marking/results.ts';
import { gradesCsv } from './outputs/sheets/grades.ts';
import { HAS_VERSIONS, readTypedSheets } from './outputs/sheets/typed-sheets.ts';
import type { Read } from './outputs/sheets/typed-sheets.ts';
import { uploadCsv } from './outputs/sheets/upload.ts';
import { WRITTEN, writtenCsv } from './outputs/sheets/written.ts';
import { who } from './words.ts';

export interface Run extends Omit<Batch, 'config'>, Asked, Partial<Omit<Arrival, 'skip'>> {
  /** Markers' copies of written.csv that lie outside the folder. */
  sheets?: string[];
}

const ANONYMOUS =
  'These hand-ins are anonymous, and Canvas takes no upload until its marks are posted, so there is no upload.csv. Enter the marks from grades.csv in SpeedGrader.';

const say = (line: string): void => console.log(escapeControlCharacters(line));

/** Signs that the educator may have meant other chapters than these. */
function remarksOnChapters(
  { chapters, overrides }: Config,
  before: number[] | undefined,
  begun: number[],
): string[] {
  const later = [...new Set(begun)].filter((number) => number > Math.max(...chapters)).toSorted();
  const remarks = later.map((number) => {
    const count = begun.filter((each) => each === number).length;
    return `Chapter ${number} was not graded, and ${count} of the hand-ins ${count === 1 ? 'holds' : 'hold'} work on it. To grade it, add --chapters ${number} or --chapters ${[...chapters, ...later.filter((each) => each <= number)]}.`;
  });
  if (before && String(before) !== String(chapters) && Object.keys(overrides).length > 0)
    remarks.push(
      `An override is a whole mark, and the last run was of ${inWords(before)}. Look at the overrides again.`,
    );
  return remarks;
}

/** Marking that has begun may look finished when a whole question has been overlooked. */
function remarksOnMarking({ students, config, writtenMax }: Results): string[] {
  const isUntouched = (id: string): boolean =>
    students.some(({ responses }) => responses[id]?.answer) &&
    !students.some(({ typed, waiting }) => typed[id]?.mark !== undefined || waiting?.[id]);
  const ids = questionsOf(config)
    .map(({ id }) => id)
    .filter(isUntouched);
  return writtenMax > 0 && ids.length > 0
    ? [`Not counted, because no answer to it has been marked: ${ids.join(', ')}.`]
    : [];
}

function report(results: Results, before: Results | undefined): void {
  const { students, maxScore } = results;
  for (const row of students) {
    if (row.status !== 'graded') say(`  ${row.status}: ${who(row)}. ${row.reason}`);
    if (row.score !== null && row.score > maxScore) say(`  over the maximum: ${who(row)}.`);
    for (const [id, wait] of Object.entries(row.waiting ?? {}))
      if (wait !== 'unmarked') say(`  waiting: ${who(row)}. ${whyWaiting(id, wait)}`);
  }
  if (before) describeMoves(before, results).forEach(say);
}

async function gradeInto(record: ClassRecord, run: Run): Promise<Results> {
  const { input, folder, checker, sheets = [], isWholeClass = false, toRemove = [] } = run;
  const before = folder.lastResults();
  const settings = settingsFor(run, folder, record);
  const { config, gradebook, toRemember } = settings;
  const skip = [
    folder.path,
    ...sheets,
    toRemember.config?.path ?? [],
    toRemember.gradebook?.path ?? [],
  ].flat();
  const arrival = { input, skip, isWholeClass, toRemove };
  const enrolment = await enrol(arrival, settings, folder, history(record), before);
  const readSheets = (): Read => readTypedSheets(folder, record, sheets, before?.students ?? []);
  record.transaction(() => {
    readSheets(); // A slip in a sheet is better reported before the long part.
    append(record, enrolment.changes);
    remember(record, GRADING, toRemember);
  })();
  [`Grading ${inWords(config.chapters)}.`, ...enrolment.remarks, ...settings.remarks].forEach(say);

  const batch = { ...run, config };
  const { findings, fresh, begun } = await gradeAll(enrolment.places, batch);

  // A marker may have saved the sheet meanwhile. It is replaced straight after this reading.
  const read = readSheets();
  const log = readLog(record);
  const results: Results = {
    format: 1,
    platform: enrolment.platform,
    contained: checker.isContained,
    config,
    ...addUp(findings, log, config, checker.version),
  };
  folder.write(WRITTEN, writtenCsv(results, log, read.columns));
  remember(record, HAS_VERSIONS, true);

  const filledRows = `rows filled in ${sha256(toRemember.gradebook?.base64 ?? '')}`;
  const upload =
    gradebook &&
    !enrolment.isAnonymous &&
    uploadCsv(gradebook, results, before, recall(record, filledRows));
  if (upload) {
    remember(record, filledRows, upload.filled);
    folder.write('upload.csv', upload.csv);
  } else folder.remove('upload.csv'); // It would hold marks that are out of date.
  for (const row of results.students)
    folder.write(
      `feedback/${row.slug}.html`,
      feedbackPage(row, savedReports(batch, row.chapters), results),
    );
  const slugs = new Set(results.students.map(({ slug }) => slug));
  for (const { slug } of before?.students ?? [])
    if (!slugs.has(slug)) folder.remove(`feedback/${slug}.html`);
  folder.write('index.html', overviewPage(results));
  folder.write('grades.csv', gradesCsv(results));
  folder.write('results.json', `${JSON.stringify(results, null, 1)}\n`);

  say(`Ran ${fresh} of them. ${headline(results)}`);
  report(results, before);
  [
    ...read.remarks,
    ...remarksOnMarking(results),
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
    return await gradeInto(record, run);
  } finally {
    record.close();
  }
}
