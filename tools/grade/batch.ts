// Grades every hand-in, several at a time. Each report is saved as it arrives, under a key made
// from all that it depends on, so a rerun or a resumed run grades only what it has not seen.
import type { Report } from '../../checker/results.ts';
import { forStudent } from './config.ts';
import type { Config } from './config.ts';
import { sha256, slugOf } from './folder.ts';
import type { Folder } from './folder.ts';
import type { Submission } from './intake/class.ts';
import { shipped } from './intake/find-store.ts';
import { readWork } from './intake/work.ts';
import type { Finding } from './results.ts';
import { Grader } from './sandbox/grader.ts';
import { expectControlCaught } from './sandbox/graders.ts';
import type { Checker } from './sandbox/graders.ts';
import type { Code } from './sandbox/protocol.ts';
import { chaptersOf, countedChecks, reweighed, rounded, sum } from './weights.ts';

export interface Batch {
  config: Config;
  checker: Checker;
  folder: Folder;
  workers: number;
  onProgress?(done: number, total: number): void;
}

const MOST_TWINS_NAMED = 3;

const shellQuoted = (text: string): string =>
  /^[\w./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;

export function savedReports(
  { folder, config }: Pick<Batch, 'folder' | 'config'>,
  key: string | undefined,
): Report[] {
  const counted = countedChecks(config);
  return (folder.recall<Report[]>(`reports/${key}`) ?? []).map((report) =>
    reweighed(report, counted),
  );
}

async function gradeCode(
  { config, folder }: Batch,
  grader: Grader,
  code: Code,
  key: string,
): Promise<string | undefined> {
  const reports: Report[] = [];
  for (const chapter of config.chapters) {
    const outcome = await grader.grade({ code, chapter, seed: config.seed });
    if ('fault' in outcome) return outcome.fault;
    reports.push(outcome.report);
  }
  folder.remember(`reports/${key}`, reports);
  return undefined;
}

function keepCopy({ folder }: Batch, slug: string, code: Code): string {
  folder.remove(`graded/${slug}`);
  for (const [path, contents] of Object.entries(code.files))
    folder.write(`graded/${slug}/${path}`, Buffer.from(contents, 'base64'));
  folder.remember(`code/${slug}`, code);
  return `graded/${slug}/${code.entry}`;
}

function flagTwins(byText: Map<string, Finding[]>): void {
  const known = new Map([
    [sha256(shipped('solutions/state-store.ts')), 'The same file as the public solution.'],
    [sha256(shipped('learner/state-store.ts')), 'The untouched starter.'],
  ]);
  for (const [hash, twins] of byText) {
    const students = twins.map(({ student }) => student).toSorted();
    for (const finding of twins) {
      const others = students.filter((student) => student !== finding.student);
      const more =
        others.length > MOST_TWINS_NAMED ? ` and ${others.length - MOST_TWINS_NAMED} more` : '';
      const flag =
        known.get(hash) ??
        (others.length > 0 &&
          `The same file as ${others.slice(0, MOST_TWINS_NAMED).join(', ')}${more}.`);
      if (flag) finding.flags.push(flag);
    }
  }
}

/** `fresh` counts the hand-ins that really had to be run. */
export async function gradeAll(
  submissions: Submission[],
  batch: Batch,
): Promise<{ findings: Finding[]; fresh: number }> {
  const { config, checker, folder } = batch;
  const findings: Finding[] = [];
  const byText = new Map<string, Finding[]>();
  let fresh = 0;

  async function examine(
    { student, name, isLate, attempts, entries }: Submission,
    grader: Grader,
  ): Promise<Finding> {
    const {
      store,
      unreadable,
      responses,
      remarks,
      name: signed,
    } = await readWork(entries, forStudent(config.files, student));
    const flags = [...(isLate ? ['Late.'] : []), ...remarks];
    const base = {
      student,
      name: name || signed || student,
      slug: slugOf(student),
      flags,
      responses,
      codeScore: null,
    };
    if (!store) {
      if (attempts > 1) flags.push(`This is the latest of ${attempts} attempts.`);
      return { ...base, status: 'unreadable', reason: unreadable };
    }

    const { code } = store;
    const reportKey = sha256(
      JSON.stringify([code, config.chapters, config.seed, checker.version, checker.isContained]),
    );
    const finding: Finding = {
      ...base,
      status: 'graded',
      file: store.path,
      sha256: sha256(Buffer.from(code.files[code.entry] ?? '', 'base64')),
      copy: keepCopy(batch, base.slug, code),
      replay: `npm run grade -- --replay ${base.slug} --out ${shellQuoted(folder.path)}${checker.isContained ? '' : ' --no-sandbox'}`,
      reportKey,
    };
    const textHash = sha256(store.text);
    byText.set(textHash, [...(byText.get(textHash) ?? []), finding]);

    if (savedReports(batch, reportKey).length === 0) {
      fresh += 1;
      const reason = await gradeCode(batch, grader, code, reportKey);
      if (reason) return Object.assign(finding, { status: 'error', reason });
    }
    const reports = savedReports(batch, reportKey);
    flags.push(
      ...reports.flatMap(({ problem }) =>
        problem ? [`It does not load. ${problem.message.slice(0, 200)}`] : [],
      ),
    );
    finding.checks = Object.fromEntries(
      reports.flatMap(({ checks }) => checks.map(({ id, status }) => [id, status])),
    );
    finding.codeScore = rounded(sum(reports.map(({ score }) => score)));
    return finding;
  }

  const graders = Array.from({ length: batch.workers }, () => new Grader(checker.command));
  const queue = submissions.values();
  try {
    for (const chapter of chaptersOf(config))
      await expectControlCaught(graders[0] as Grader, chapter, config.seed);
    await Promise.all(
      graders.map(async (grader) => {
        for (const submission of queue) {
          findings.push(await examine(submission, grader));
          batch.onProgress?.(findings.length, submissions.length);
        }
      }),
    );
  } finally {
    for (const grader of graders) grader.stop();
  }
  flagTwins(byText);
  return { findings, fresh };
}
