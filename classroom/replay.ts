// For an appeal: runs one student's graded files again, and prints what `npm run check` would.
import { exitStatus, renderReport } from '../checker/index.ts';
import type { Report } from '../checker/index.ts';
import { notHandedIn } from './intake/work.ts';
import type { Part } from './intake/work.ts';
import { schemeOf } from './marking/scheme.ts';
import { scoreHandIn } from './marking/score.ts';
import type { Folder } from './record/folder.ts';
import { scoreIn } from './record/results.ts';
import type { ChapterMark, Row } from './record/results.ts';
import { lastCode, lastResults } from './record/upgrade.ts';
import { gradeAlone } from './sandbox/graders.ts';
import type { Checker } from './sandbox/graders.ts';
import { chaptersOf } from './shared/chapters.ts';
import type { Coursework } from './shared/coursework.ts';

interface Replay {
  coursework: Coursework;
  folder: Folder;
  checker: Checker;
  /** Without this, every chapter that was graded. */
  chapters?: number[];
}

/** `report` has the folder's weights and ceilings. */
function disagreement({ chapter, score, checks }: Report, row: Row): string | undefined {
  const recorded = scoreIn(row, chapter);
  const differing = checks
    .filter(
      ({ id, status }) =>
        row.checks?.[id] && (row.checks[id] === 'passed') !== (status === 'passed'),
    )
    .map(({ id }) => id);
  if (recorded === score && differing.length === 0) return undefined;
  return [
    `This disagrees with the record, which has ${recorded ?? 'no mark'}. With the class's weights, this run gives ${score}.`,
    ...(differing.length > 0
      ? [`Checks that differ: ${differing.length}, starting with ${differing[0]}.`]
      : []),
    'The record has not been changed. The next run of the class will grade these files again.',
  ].join(' ');
}

/** Returns the exit status that `npm run check` would. */
export async function replay(
  who: string,
  { coursework, folder, checker, chapters }: Replay,
): Promise<number> {
  const results = lastResults(folder);
  if (!results) throw new Error(`There are no results in ${folder.path}.`);
  const { students, config } = results;
  const row = students.find(({ slug, student }) => who === slug || who === student);
  if (!row?.file) throw new Error(`No file was graded for "${who}".`);
  const stranger = chapters?.find((number) => !config.chapters.includes(number));
  if (stranger) throw new Error(`Chapter ${stranger} was not graded in ${folder.path}.`);
  if (row.checkerVersion !== checker.version)
    console.log(
      `It was graded by checker ${row.checkerVersion}, and this is ${checker.version}.\n`,
    );

  const markIn = (number: number): ChapterMark | undefined =>
    row.chapters?.find(({ chapter }) => chapter === number);
  const stored = chaptersOf(coursework.course, chapters ?? config.chapters).map((chapter): Part => {
    const path = markIn(chapter.number)?.file;
    if (!path) return { chapter };
    const code = lastCode(folder, row.slug, chapter.number);
    if (!code) throw new Error(`The copy of "${who}"'s files is gone. Grade the class again.`);
    return { chapter, store: { path, code } };
  });
  const { parts } = await scoreHandIn(
    stored,
    schemeOf(coursework, config),
    async (chapter, code) => ({
      report: await gradeAlone(checker, chapter, code, row.seed),
    }),
  );

  let status = 0;
  for (const [index, { chapter, report, unweighed }] of parts.entries()) {
    if (index > 0) console.log();
    if (!report || !unweighed) {
      console.log(notHandedIn(chapter));
      status ||= 1;
      continue;
    }
    const style = { colour: false, columns: process.stdout.columns };
    const difference = disagreement(report, row);
    console.log(renderReport({ ...unweighed, next: undefined }, style));
    console.log(difference ?? 'This agrees with the record.');
    if (difference) folder.forget(`reports/${markIn(chapter.number)?.reportKey}`);
    status ||= exitStatus(unweighed);
  }
  return status;
}
