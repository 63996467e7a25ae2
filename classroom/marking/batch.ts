// Grades every hand-in, several at a time. Each report is saved as it arrives, under a key made
// from all that it depends on, so a rerun or a resumed run grades only what it has not seen.
import { retried } from '../../checker/index.ts';
import type { Report } from '../../checker/index.ts';
import { idsAsked } from './asked.ts';
import { about, chaptersOf } from '../chapters.ts';
import { choicesFor, forStudent } from '../config.ts';
import type { Config } from '../config.ts';
import { sha256 } from '../../tools/sha256.ts';
import { slugOf } from '../record/folder.ts';
import type { Folder } from '../record/folder.ts';
import { isMachineError } from '../intake/entries.ts';
import { filesRun } from '../intake/gather-code.ts';
import { doubtBlanks } from '../intake/responses.ts';
import { notHandedIn, readWork, whyUnreadable } from '../intake/work.ts';
import type { Part, Work } from '../intake/work.ts';
import { namesAgree } from '../intake/names.ts';
import { entryOf } from '../record/files.ts';
import type { HandIn } from '../record/hand-ins.ts';
import { workOfRelease } from '../record/upgrade.ts';
import { codeName, replayCommand } from '../replay.ts';
import type { ChapterMark, Finding } from './results.ts';
import { otherNameDoubt } from '../intake/roster.ts';
import type { Place } from '../intake/roster.ts';
import { Grader } from '../sandbox/grader.ts';
import { expectControlCaught, requestFor } from '../sandbox/graders.ts';
import type { Code } from '../sandbox/protocol.ts';
import type { Checker } from '../sandbox/graders.ts';
import { fingerprint, flagTwins } from './twins.ts';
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

/** For a store in one file, it is that file's own hash. */
function hashOf(code: Code): string {
  const hashes = [...filesRun(code).values()].map(sha256);
  return hashes.length === 1 ? (hashes[0] as string) : sha256(hashes.join('\n'));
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
    sha256: hashOf(code),
    copy: `${home}/${code.entry}`,
    reportKey: sha256(JSON.stringify([request, checker.version, checker.isContained])),
  };
}

function unmarked(place: Place, status: Finding['status'], reason: string | undefined): Finding {
  const { student, name, handIn, member, doubt, flags } = place;
  return {
    student,
    name: name || student,
    slug: slugOf(student),
    ...(handIn &&
      handIn.student !== student && {
        handIn: { student: handIn.student, slug: slugOf(handIn.student) },
      }),
    gradebookId: doubt ? undefined : member?.student,
    status,
    reason,
    flags: [handIn?.flags ?? [], handIn?.remark ?? [], flags].flat(),
    responses: {},
    codeScore: null,
  };
}

/** The machine failed while this hand-in was being read or kept. The rest of the class goes on. */
function ourFault(place: Place, error: unknown): Finding {
  if (!isMachineError(error)) throw error;
  return unmarked(place, 'error', error.message);
}

async function workOf({ folder, config }: Batch, handIn: HandIn, team: Place[]): Promise<Work> {
  const chapters = chaptersOf(config);
  if (handIn.released) return workOfRelease(handIn.released, chapters);
  const entries = handIn.files.map((file) => entryOf(folder, file));
  const choices = Object.assign({}, ...team.map(({ student }) => choicesFor(config, student)));
  const work = await retried(() => readWork(entries, chapters, choices));
  const questions = idsAsked(chapters);
  for (const id of questions.filter((each) => handIn.answeredBefore?.includes(each))) {
    const doubt = `This hand-in has no answer to "${id}", and the one that it replaced had.`;
    if (doubtBlanks(work.responses, [id], doubt)) work.remarks.push(doubt);
  }
  if (handIn.leftBehind) {
    doubtBlanks(work.responses, questions, handIn.leftBehind);
    work.remarks.push(handIn.leftBehind);
  }
  return work;
}

/** A file that is named only with a number may say whose it is inside. */
function withNameInside(place: Place, { name = '' }: Work, config: Config): Place {
  const { handIn, member, doubt, flags } = place;
  const isByNumber = handIn?.platform === 'plain' && !handIn.name && /^\d+$/.test(handIn.student);
  const isSettled = doubt || forStudent(config.owners, handIn?.student ?? '');
  const isAnonymous =
    handIn?.isAnonymous || (member?.hiddenName && member.hiddenName === handIn?.name);
  if (isSettled || isAnonymous || namesAgree(name, place.name))
    return { ...place, name: place.name || name };
  // The name is not given, as marking may be anonymous without our knowing.
  if (!isByNumber || !member)
    return { ...place, flags: [...flags, 'Its hand-in.json was packed under another name.'] };
  const why = otherNameDoubt(handIn, name, member);
  return { ...place, name, doubt: why, flags: [...flags, why] };
}

export async function gradeAll(places: Place[], batch: Batch): Promise<Graded> {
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
    prints.push(fingerprint(finding, chapter, store.code));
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

  async function examine(place: Place, work: Work, grader: Grader): Promise<Finding> {
    const { parts, responses, remarks } = work;
    const finding = { ...unmarked(place, 'unreadable', whyUnreadable(parts)), responses };
    finding.flags.push(...remarks);
    const { slug } = finding;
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

  /** A hand-in is read once. The first of a group runs its code, and the others find the report. */
  async function examineAll(handIn: HandIn, team: Place[], grader: Grader): Promise<Finding[]> {
    if (handIn.fault) return team.map((place) => unmarked(place, 'error', handIn.fault));
    const work = await workOf(batch, handIn, team);
    begun.push(...work.begun);
    const found: Finding[] = [];
    for (const place of team) {
      const named = team.length > 1 ? place : withNameInside(place, work, config);
      found.push(await examine(named, work, grader).catch((error) => ourFault(place, error)));
    }
    return found;
  }

  const teams = new Map<HandIn, Place[]>();
  for (const place of places) {
    const { handIn } = place;
    if (handIn) teams.set(handIn, [...(teams.get(handIn) ?? []), place]);
    else findings.push(unmarked(place, 'missing', 'Nothing was handed in.'));
  }
  let done = 0;
  const graders = Array.from({ length: batch.workers }, () => new Grader(checker.command));
  const queue = teams.entries();
  try {
    for (const chapter of chapters)
      await expectControlCaught(checker, graders[0] as Grader, chapter, config.seed);
    await Promise.all(
      graders.map(async (grader) => {
        for (const [handIn, team] of queue) {
          const allFail = (error: unknown): Finding[] =>
            team.map((place) => ourFault(place, error));
          findings.push(...(await examineAll(handIn, team, grader).catch(allFail)));
          batch.onProgress?.(++done, teams.size);
        }
      }),
    );
  } finally {
    for (const grader of graders) grader.stop();
  }
  flagTwins(prints, chapters);
  return { findings, fresh: fresh.size, begun };
}
