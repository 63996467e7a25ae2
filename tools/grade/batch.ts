// Grades every hand-in, several at a time. Each report is saved as it arrives, under a key made
// from all that it depends on, so a rerun or a resumed run grades only what it has not seen.
import type { Report } from '../../checker/results.ts';
import { retried } from '../../checker/retry.ts';
import { about, chaptersOf } from './chapters.ts';
import { choicesFor } from './config.ts';
import type { Config } from './config.ts';
import { sha256 } from '../sha256.ts';
import { slugOf } from './folder.ts';
import type { Folder } from './folder.ts';
import type { Submission } from './intake/class.ts';
import { isMachineError } from './intake/entries.ts';
import { notHandedIn, readWork, whyUnreadable } from './intake/work.ts';
import type { Part } from './intake/work.ts';
import { codeName, replayCommand } from './replay.ts';
import type { ChapterMark, Finding } from './results.ts';
import { Grader } from './sandbox/grader.ts';
import { expectControlCaught, requestFor } from './sandbox/graders.ts';
import type { Checker } from './sandbox/graders.ts';
import { flagTwins } from './twins.ts';
import type { Fingerprint } from './twins.ts';
import { countedChecks, pointsOf, reweighed, totalOf } from './weights.ts';

export interface Batch {
  config: Config;
  checker: Checker;
  folder: Folder;
  workers: number;
  onProgress?(done: number, total: number): void;
}

export interface Graded {
  findings: Finding[];
  /** How many hand-ins really had to be run. */
  fresh: number;
  /** A chapter's number, once for each hand-in that holds work on it. */
  begun: number[];
}

export function savedReports(
  { folder, config }: Pick<Batch, 'folder' | 'config'>,
  marks: Pick<ChapterMark, 'reportKey'>[] = [],
): Report[] {
  return marks
    .flatMap(
      ({ reportKey }) => (reportKey && folder.recall<Report[]>(`reports/${reportKey}`)) || [],
    )
    .map((report) => reweighed(report, config));
}

/** Keeps the chapter's files for the educator and for a replay. It has no score yet. */
function keep(
  { folder, config, checker }: Batch,
  slug: string,
  { chapter, store }: Part,
): ChapterMark {
  const { number } = chapter;
  const mark = { chapter: number, score: 0, maxScore: pointsOf(countedChecks(config), number) };
  if (!store) return mark;
  const { path, code } = store;
  const home = `graded/${slug}${config.chapters.length > 1 ? `/chapter-${number}` : ''}`;
  for (const [name, contents] of Object.entries(code.files))
    folder.write(`${home}/${name}`, Buffer.from(contents, 'base64'));
  folder.remember(codeName(slug, number), code);
  const request = requestFor(checker, chapter, code, config.seed);
  return {
    ...mark,
    score: null,
    file: path,
    sha256: sha256(Buffer.from(code.files[code.entry] ?? '', 'base64')),
    copy: `${home}/${code.entry}`,
    reportKey: sha256(JSON.stringify([request, checker.version, checker.isContained])),
  };
}

/** The machine failed while this hand-in was being read or kept. The rest of the class goes on. */
function ourFault({ student, name }: Submission, error: unknown): Finding {
  if (!isMachineError(error)) throw error;
  return {
    student,
    name: name || student,
    slug: slugOf(student),
    status: 'error',
    reason: error.message,
    flags: [],
    responses: {},
    codeScore: null,
  };
}

export async function gradeAll(submissions: Submission[], batch: Batch): Promise<Graded> {
  const { config, checker, folder } = batch;
  const chapters = chaptersOf(config);
  const findings: Finding[] = [];
  const prints: Fingerprint[] = [];
  const begun: number[] = [];
  const fresh = new Set<Finding>();

  /** Adds one chapter's verdict to the finding. */
  async function run(
    finding: Finding,
    part: Part,
    mark: ChapterMark,
    grader: Grader,
  ): Promise<void> {
    const { chapter, store } = part;
    if (!store) return void finding.flags.push(notHandedIn(chapter));
    prints.push({ finding, chapter, hash: sha256(store.text) });
    if (savedReports(batch, [mark]).length === 0) {
      fresh.add(finding);
      const outcome = await grader.grade(requestFor(checker, chapter, store.code, config.seed));
      if ('report' in outcome) folder.remember(`reports/${mark.reportKey}`, [outcome.report]);
      else finding.reason ??= about(chapters, chapter, outcome.fault);
    }
    const [report] = savedReports(batch, [mark]);
    const { score = null, points, ceiling, brokenPromise, held } = report ?? {};
    Object.assign(mark, { score, points, ceiling, brokenPromise, held });
    const problem = report?.problem?.message.slice(0, 200);
    if (problem) finding.flags.push(about(chapters, chapter, `It does not load. ${problem}`));
  }

  async function examine(submission: Submission, grader: Grader): Promise<Finding> {
    const { student, name, isLate, attempts, entries } = submission;
    const work = await retried(() => readWork(entries, chapters, choicesFor(config, student)));
    const { parts, responses, remarks } = work;
    const slug = slugOf(student);
    const flags = [...(isLate ? ['Late.'] : []), ...remarks];
    if (attempts > 1 && parts.some(({ store }) => !store))
      flags.push(`This is the latest of ${attempts} attempts.`);
    begun.push(...work.begun);
    const finding: Finding = {
      student,
      name: name || work.name || student,
      slug,
      flags,
      responses,
      codeScore: null,
      status: 'unreadable',
      reason: whyUnreadable(parts),
    };
    folder.remove(`graded/${slug}`);
    if (finding.reason) return finding;

    const marks: ChapterMark[] = [];
    for (const part of parts) {
      const mark = keep(batch, slug, part);
      marks.push(mark);
      await run(finding, part, mark, grader);
    }
    const { file, sha256: hash, copy, reportKey } = marks.find((mark) => mark.file) ?? {};
    const replay = file && replayCommand(slug, folder, checker);
    Object.assign(finding, { file, sha256: hash, copy, replay, reportKey, chapters: marks });
    if (marks.some(({ score }) => score === null))
      return Object.assign(finding, { status: 'error' });

    const reports = savedReports(batch, marks);
    const checks = reports.flatMap((report) => report.checks);
    finding.status = 'graded';
    finding.checks = Object.fromEntries(checks.map(({ id, status }) => [id, status]));
    finding.codeScore = totalOf(reports);
    return finding;
  }

  const graders = Array.from({ length: batch.workers }, () => new Grader(checker.command));
  const queue = submissions.values();
  try {
    for (const chapter of chapters)
      await expectControlCaught(checker, graders[0] as Grader, chapter, config.seed);
    await Promise.all(
      graders.map(async (grader) => {
        for (const submission of queue) {
          findings.push(
            await examine(submission, grader).catch((error) => ourFault(submission, error)),
          );
          batch.onProgress?.(findings.length, submissions.length);
        }
      }),
    );
  } finally {
    for (const grader of graders) grader.stop();
  }
  flagTwins(prints, chapters);
  return { findings, fresh: fresh.size, begun };
}
