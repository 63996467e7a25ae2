// One run over a class, from its download to the output folder.
import { harmless } from '../../checker/views/page.ts';
import { gradeAll, savedReports } from './batch.ts';
import type { Batch } from './batch.ts';
import { FIRST_CHAPTER, inWords } from './chapters.ts';
import type { Config } from './config.ts';
import type { Folder } from './folder.ts';
import { readClass } from './intake/class.ts';
import { addUp } from './marks.ts';
import { describeMoves, who } from './moves.ts';
import { feedbackPage } from './pages/feedback.ts';
import { headline, overviewPage } from './pages/overview.ts';
import type { Results } from './results.ts';
import type { Gradebook } from './sheets/gradebook.ts';
import { gradesCsv } from './sheets/grades.ts';
import { uploadCsv, withRoster } from './sheets/upload.ts';
import { readTyped, writeWritten } from './sheets/written.ts';

export interface Run extends Batch {
  input: string;
  gradebook?: Gradebook;
  /** The educator's own files, which are nobody's hand-in. */
  ownFiles: string[];
}

const say = (line: string): void => console.log(harmless(line));

/** A folder with marks and no record of its chapters is from when there was only one. */
export const lastChapters = (folder: Folder): number[] | undefined =>
  folder.recall<number[]>('chapters') ?? (folder.has('results.json') ? [FIRST_CHAPTER] : undefined);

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

export async function gradeClass(run: Run): Promise<Results> {
  const { input, folder, config, checker, gradebook } = run;
  const { platform, submissions, ignored } = await readClass(input, [folder.path, ...run.ownFiles]);
  if (submissions.length === 0) throw new Error(`There are no hand-ins in ${input}.`);
  const known = [
    ...submissions.map(({ student }) => student),
    ...(gradebook?.members.map(({ ids }) => ids[0]) ?? []),
  ];
  const stranger = Object.keys({ ...config.overrides, ...config.files }).find(
    (student) => !known.includes(student),
  );
  if (stranger)
    throw new Error(
      `The config names the student "${stranger}", who is not in this class. Use the student column of grades.csv.`,
    );
  folder.claim();
  const before = folder.lastResults();
  const chaptersBefore = lastChapters(folder);
  readTyped(folder); // A slip in the sheet is better reported before the long part.

  say(
    `${submissions.length} hand-ins${platform === 'plain' ? '' : ` from ${platform}`}, for ${inWords(config.chapters)}.${ignored.length > 0 ? ` Ignored: ${ignored.join(', ')}.` : ''}`,
  );
  const { findings, fresh, begun } = await gradeAll(submissions, run);
  const typed = readTyped(folder);
  const everyone = gradebook ? withRoster(findings, gradebook) : findings;
  const results: Results = {
    format: 1,
    platform,
    contained: checker.isContained,
    config,
    ...addUp(everyone, typed, config, checker.version),
  };
  const { students } = results;

  writeWritten(folder, results, typed);
  for (const row of students)
    folder.write(
      `feedback/${row.slug}.html`,
      feedbackPage(row, savedReports(run, row.chapters), results),
    );
  folder.write('index.html', overviewPage(results));
  folder.write('grades.csv', gradesCsv(results));
  const upload = gradebook && uploadCsv(gradebook, results);
  if (upload) folder.write('upload.csv', upload.csv);
  else folder.remove('upload.csv'); // It would hold marks that are out of date.
  folder.write('results.json', `${JSON.stringify(results, null, 1)}\n`);
  folder.remember('chapters', config.chapters);

  say(`Ran ${fresh} of them. ${headline(results)}`);
  for (const row of students)
    if (row.status !== 'graded') say(`  ${row.status}: ${who(row)}. ${row.reason}`);
  for (const row of students)
    if (row.score !== null && row.score > results.maxScore) say(`  over the maximum: ${who(row)}.`);
  if (before) describeMoves(before, results).forEach(say);
  for (const { slug } of before?.students ?? [])
    if (!students.some((row) => row.slug === slug)) folder.remove(`feedback/${slug}.html`);
  upload?.remarks.forEach(say);
  remarksOnChapters(config, chaptersBefore, begun).forEach(say);
  say(
    `Open ${folder.path}/index.html. The marks are in grades.csv${gradebook ? `, and in upload.csv for ${gradebook.platform}` : ''}.`,
  );
  return results;
}
