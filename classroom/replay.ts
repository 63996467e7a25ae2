// For an appeal: runs one student's graded files again, and prints what `npm run check` would.
import { exitStatus, renderReport } from '../checker/index.ts';
import type { Report } from '../checker/index.ts';
import { chaptersOf, FIRST_CHAPTER } from './chapters.ts';
import { readConfig } from './config.ts';
import type { Folder } from './record/folder.ts';
import { notHandedIn } from './intake/work.ts';
import type { Row } from './marking/results.ts';
import { gradeAlone } from './sandbox/graders.ts';
import type { Checker } from './sandbox/graders.ts';
import type { Code } from './sandbox/protocol.ts';
import { scoreIn } from './outputs/sheets/grades.ts';
import { reweighed } from './marking/weights.ts';

const shellQuoted = (text: string): string =>
  /^[\w./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;

export const replayCommand = (slug: string, folder: Folder, checker: Checker): string =>
  `npm run grade -- --replay ${slug} --out ${shellQuoted(folder.path)}${checker.isContained ? '' : ' --no-sandbox'}`;

/** Where a chapter's files are in the folder's state. Older folders have the first name only. */
export const codeName = (slug: string, chapter: number): string =>
  chapter === FIRST_CHAPTER ? `code/${slug}` : `code/${slug}.${chapter}`;

/** `report` has the folder's weights and ceilings. */
function disagreement({ chapter, score, checks }: Report, row: Row): string | undefined {
  const recorded = row.chapters ? scoreIn(row, chapter) : row.codeScore;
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

/** Without `wanted`, every chapter that was graded. */
export async function replay(
  who: string,
  folder: Folder,
  checker: Checker,
  wanted?: number[],
): Promise<number> {
  const results = folder.lastResults();
  if (!results) throw new Error(`There are no results in ${folder.path}.`);
  const { students } = results;
  const config = { ...readConfig(undefined), ...results.config };
  const row = students.find(({ slug, student }) => who === slug || who === student);
  if (!row?.file) throw new Error(`No file was graded for "${who}".`);
  const stranger = wanted?.find((number) => !config.chapters.includes(number));
  if (stranger) throw new Error(`Chapter ${stranger} was not graded in ${folder.path}.`);
  if (row.checkerVersion !== checker.version)
    console.log(
      `It was graded by checker ${row.checkerVersion}, and this is ${checker.version}.\n`,
    );

  let status = 0;
  for (const [index, chapter] of chaptersOf({ chapters: wanted ?? config.chapters }).entries()) {
    if (index > 0) console.log();
    if (row.chapters?.some((mark) => mark.chapter === chapter.number && !mark.file)) {
      console.log(notHandedIn(chapter));
      status ||= 1;
      continue;
    }
    const code = folder.recall<Code>(codeName(row.slug, chapter.number));
    if (!code) throw new Error(`The copy of "${who}"'s files is gone. Grade the class again.`);
    const report = await gradeAlone(checker, chapter, code, row.seed);
    process.stdout.write(
      renderReport(
        { ...report, next: undefined },
        { colour: false, columns: process.stdout.columns },
      ),
    );
    const difference = disagreement(reweighed(report, config), row);
    console.log(`\n${difference ?? 'This agrees with the record.'}`);
    const { reportKey } = row.chapters?.find((mark) => mark.chapter === chapter.number) ?? {};
    if (difference && reportKey) folder.forget(`reports/${reportKey}`);
    status ||= exitStatus(report);
  }
  return status;
}
