// One run over a class, from its download to the output folder. The stages run one way:
// platforms → intake → record → sandbox → marking → outputs. None imports a later one.
import { join } from 'node:path';
import { escapeControlCharacters } from '../checker/index.ts';
import { enrol } from './enrol.ts';
import type { Arrival } from './enrol.ts';
import { gradeAll } from './marking/batch.ts';
import type { Batch } from './marking/batch.ts';
import { authorsIn, earlierAuthors, textsOf } from './marking/copies/authors.ts';
import { flagCopies } from './marking/copies/flag.ts';
import { recordMoves } from './marking/history.ts';
import { expectInStep, reviewPolicy } from './marking/lateness.ts';
import { HAS_VERSIONS, readMarkersSheets, WRITTEN } from './marking/markers-sheets.ts';
import type { SheetsRead } from './marking/markers-sheets.ts';
import { addUp } from './marking/marks.ts';
import { schemeOf } from './marking/scheme.ts';
import { codesIn, expectAssignable, MARKERS, shareOut } from './marking/shares.ts';
import type { MarkedClass } from './outputs/marked-class.ts';
import * as remarks from './outputs/remarks.ts';
import { markersFiles, writtenCsv } from './outputs/sheets/written.ts';
import { writeResults, writeUpload } from './outputs/write.ts';
import { expectSameProblem, rememberAssignment } from './record/assignment.ts';
import { append, history, openRecord, remember } from './record/database.ts';
import type { ClassRecord } from './record/database.ts';
import type { Results } from './record/results.ts';
import { GRADING, settingsFor } from './record/settings.ts';
import type { Asked } from './record/settings.ts';
import { readLog } from './record/typed.ts';
import { lastCode, lastResults, upgrade } from './record/upgrade.ts';
import { namesOf } from './shared/chapters.ts';
import { howMany } from './shared/words.ts';

export interface Run extends Omit<Batch, 'scheme'>, Asked, Partial<Omit<Arrival, 'skip'>> {
  /** Markers' copies of written.csv that lie outside the folder. */
  sheets?: string[];
  /** Earlier years' output folders or downloads, to compare the class's work with. */
  earlier?: string[];
}

export interface Outcome {
  results: Results;
  /** Why the marks can't go to the platform. */
  error?: string;
}

const ANONYMOUS =
  'These hand-ins are anonymous, and Canvas takes no upload until its marks are posted, so there is no upload.csv. Enter the marks from grades.csv in SpeedGrader.';

const say = (line: string): void => console.log(escapeControlCharacters(line));

async function gradeInto(record: ClassRecord, run: Run): Promise<Outcome> {
  const {
    input,
    folder,
    checker,
    coursework,
    sheets = [],
    isWholeClass = false,
    toRemove = [],
  } = run;
  const { course, questions } = coursework;
  const before = lastResults(folder);
  if (before) expectSameProblem(folder, course);
  const settings = settingsFor(course, run, folder, record);
  const { config, toRemember } = settings;
  const scheme = schemeOf(coursework, config);
  await coursework.vet?.(config.seed);
  const ownFiles = [toRemember.config, toRemember.gradebook, toRemember.roster].flatMap(
    (copy) => copy?.path ?? [],
  );
  const skip = [folder.path, ...sheets, ...ownFiles, ...(run.earlier ?? [])];
  const arrival = { input, skip, isWholeClass, toRemove };
  const enrolment = await enrol(course, arrival, settings, folder, history(record), before);
  const { places, platform, isAnonymous } = enrolment;
  if (config.late)
    expectInStep(
      places,
      enrolment.changes.map(({ handIn }) => handIn),
      before?.students ?? [],
      {
        hasDownload: Boolean(input),
        hasGradebook: Boolean(run.gradebookFile),
      },
    );
  const onLateness = reviewPolicy(config.late, places);
  expectAssignable(
    config.marking,
    places.map(({ student }) => student),
    questions,
  );
  const earlier = await earlierAuthors(folder, run.earlier, coursework);
  const readSheets = (): SheetsRead =>
    readMarkersSheets(questions, folder, record, sheets, before?.students ?? []);
  record.transaction(() => {
    readSheets(); // So that a mistake in a sheet is reported before the slow grading.
    append(record, enrolment.changes);
    remember(record, GRADING, toRemember);
  })();
  rememberAssignment(folder, course);
  [
    `Grading ${namesOf(scheme.chapters)}.`,
    ...enrolment.remarks,
    ...settings.remarks,
    ...earlier.remarks,
  ].forEach(say);

  const { findings, reports, fresh, begun } = await gradeAll(places, { ...run, scheme });
  const likenesses = await flagCopies(
    [...authorsIn(folder, findings), ...earlier.authors],
    coursework,
    scheme,
  );

  // A marker may have saved a sheet meanwhile. The sheets are replaced straight after this reading.
  const read = readSheets();
  const log = readLog(record);
  const marks = addUp(findings, log, scheme, checker.version);
  const results: Results = {
    format: 1,
    platform,
    contained: checker.isContained,
    config,
    ...marks,
  };
  const { students } = results;
  const tasks = shareOut(results, scheme.questions, record);
  folder.write(WRITTEN, writtenCsv(students, scheme.questions, log, read.columns, tasks));
  remember(record, HAS_VERSIONS, true);
  folder.writeAll(
    MARKERS,
    config.marking ? markersFiles(students, tasks, log, config.marking, codesIn(record)) : {},
  );

  const moves = recordMoves(record, before, results, scheme);
  const gradebook = isAnonymous ? undefined : settings.gradebook;
  function filesOf(slug: string, chapter: number): Record<string, string> {
    const code = lastCode(folder, slug, chapter);
    return code ? textsOf(code) : {};
  }
  const marked: MarkedClass = {
    results,
    scheme,
    coursework,
    reports,
    filesOf,
    tasks,
    likenesses,
    gradebook,
  };
  const upload = writeUpload(marked, settings, before, folder, record);
  const written = await writeResults(marked, before, folder);

  [
    `Ran the checks on ${howMany(fresh.size, 'hand-in')}. ${remarks.headline(results)}`,
    ...remarks.remarksOnStudents(results, scheme.questions),
    ...(before ? remarks.remarksOnMoves(before, results, moves) : []),
    ...onLateness,
    ...remarks.remarksOnCopies(likenesses),
    ...read.remarks,
    ...remarks.remarksOnMarking(results, scheme.questions, tasks),
    ...(isAnonymous && settings.gradebook ? [ANONYMOUS] : upload.remarks),
    ...written.remarks,
    ...remarks.remarksOnChapters(config, settings.chaptersBefore, begun),
    `Open ${join(folder.path, 'index.html')}. The marks are in grades.csv${upload.isWritten ? `, and in upload.csv for ${gradebook?.platform}` : ''}.${written.hasZip ? ` The students' pages go back to ${platform} in feedback.zip.` : ''}`,
  ].forEach(say);
  return { results, error: upload.error };
}

export async function gradeClass(run: Run): Promise<Outcome> {
  run.folder.claim();
  const record = openRecord(run.folder, (empty) => upgrade(run.folder, empty));
  try {
    run.folder.removeDrafts();
    return await gradeInto(record, run);
  } finally {
    record.close();
  }
}
