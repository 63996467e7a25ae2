// Grades every hand-in, several at a time. Each report is saved as it arrives, under a key made
// from all that it depends on, so a rerun or a resumed run grades only what it has not seen.
import { retried } from '../../checker/index.ts';
import type { Assignment, Report } from '../../checker/index.ts';
import { sha256 } from '../../tools/sha256.ts';
import type { Code } from '../intake/gather-code.ts';
import type { HandIn } from '../intake/hand-ins.ts';
import { doubtBlanks } from '../intake/responses.ts';
import { withPackedName } from '../intake/places.ts';
import type { Place } from '../intake/places.ts';
import { readWork, whyUnreadable } from '../intake/work.ts';
import type { Work } from '../intake/work.ts';
import { entryOf } from '../record/files.ts';
import { codeName } from '../record/folder.ts';
import type { Folder } from '../record/folder.ts';
import type { ChapterMark, Finding } from '../record/results.ts';
import { workOfRelease } from '../record/upgrade.ts';
import { Grader } from '../sandbox/grader.ts';
import { expectControlCaught, requestFor } from '../sandbox/graders.ts';
import type { Checker } from '../sandbox/graders.ts';
import type { Outcome } from '../sandbox/protocol.ts';
import { choicesFor } from '../shared/config.ts';
import { titleOf } from '../shared/coursework.ts';
import type { Coursework } from '../shared/coursework.ts';
import { isMachineError } from '../shared/entries.ts';
import { groupBy } from '../shared/group-by.ts';
import { chapterMark, unmarked, withScore } from './findings.ts';
import type { Scheme } from './scheme.ts';
import { scoreHandIn } from './score.ts';
import type { Score, ScoredPart } from './score.ts';

export interface Batch {
  coursework: Coursework;
  scheme: Scheme;
  checker: Checker;
  folder: Folder;
  workers: number;
  onProgress?(done: number, total: number): void;
}

export interface Graded {
  findings: Finding[];
  /** Each student's weighed reports, by their slug. */
  reports: Map<string, Report[]>;
  /** The hand-ins that had to be run, because they had no saved report. */
  fresh: Set<HandIn>;
  /** A chapter's number, once for each hand-in that holds work on it. */
  begun: number[];
}

const shellQuoted = (text: string): string =>
  /^[\w./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;

/** The command that runs a student's files again. */
const replayCommand = ({ folder, checker }: Batch, slug: string): string =>
  `npm run grade -- --replay ${slug} --out ${shellQuoted(folder.path)}${checker.isContained ? '' : ' --no-sandbox'}`;

function reportKeyOf({ checker, scheme }: Batch, chapter: Assignment, code: Code): string {
  const { version, isContained } = checker;
  const request = requestFor(checker, chapter, code, scheme.config.seed);
  return sha256(JSON.stringify({ request, version, isContained }));
}

/** Keeps a chapter's files, for the educator and for a replay. Its mark says where they are. */
function keep(batch: Batch, slug: string, part: ScoredPart): ChapterMark {
  const { folder, scheme } = batch;
  const { chapter, store } = part;
  const mark = chapterMark(part, scheme);
  if (!store) return mark;
  const { code } = store;
  const home = `graded/${slug}${scheme.chapters.length > 1 ? `/chapter-${chapter.number}` : ''}`;
  for (const [name, contents] of Object.entries(code.files))
    folder.write(`${home}/${name}`, Buffer.from(contents, 'base64'));
  folder.remember(codeName(slug, chapter.number), code);
  return { ...mark, copy: `${home}/${code.entry}`, reportKey: reportKeyOf(batch, chapter, code) };
}

async function workOf(batch: Batch, handIn: HandIn, team: Place[]): Promise<Work> {
  const { chapters, config, questions } = batch.scheme;
  if (handIn.released) return workOfRelease(handIn.released, chapters);
  const entries = handIn.files.map((file) => entryOf(batch.folder, file));
  const choices = Object.assign({}, ...team.map(({ student }) => choicesFor(config, student)));
  const work = await retried(() => readWork(batch.coursework, entries, chapters, choices));
  const ids = questions.map(({ id }) => id);
  for (const question of questions.filter(({ id }) => handIn.answeredBefore?.includes(id))) {
    const doubt = `This hand-in has no answer to ${titleOf(question)}, and the one that it replaced had.`;
    if (doubtBlanks(work.responses, [question.id], doubt)) work.remarks.push(doubt);
  }
  if (handIn.leftBehind) {
    doubtBlanks(work.responses, ids, handIn.leftBehind);
    work.remarks.push(handIn.leftBehind);
  }
  return work;
}

export async function gradeAll(places: Place[], batch: Batch): Promise<Graded> {
  const { scheme, checker, folder } = batch;
  const { chapters, config } = scheme;
  const graded: Graded = { findings: [], reports: new Map(), fresh: new Set(), begun: [] };

  function findingFor(place: Place, work: Work, score: Score | undefined): Finding {
    const { parts, responses, ownTests, remarks } = work;
    const unscored = {
      ...unmarked(place, 'unreadable', whyUnreadable(parts)),
      responses,
      ownTests,
    };
    const { slug, flags } = unscored;
    flags.push(...remarks);
    folder.remove(`graded/${slug}`);
    if (!score) return unscored;

    const marks = score.parts.map((part) => keep(batch, slug, part));
    const finding = withScore(unscored, score, marks);
    if (finding.file) finding.replay = replayCommand(batch, slug);
    graded.reports.set(
      slug,
      score.parts.flatMap(({ report }) => report ?? []),
    );
    return finding;
  }

  /** A group's hand-in is read and scored once, and each member gets a finding. */
  async function gradeHandIn(handIn: HandIn, team: Place[], grader: Grader): Promise<Finding[]> {
    async function savedOrRun(chapter: Assignment, code: Code): Promise<Outcome> {
      const name = `reports/${reportKeyOf(batch, chapter, code)}`;
      const report = folder.recall<Report>(name);
      if (report) return { report };
      graded.fresh.add(handIn);
      const outcome = await grader.grade(requestFor(checker, chapter, code, config.seed));
      if ('report' in outcome) folder.remember(name, outcome.report);
      return outcome;
    }

    if (handIn.fault) return team.map((place) => unmarked(place, 'error', handIn.fault));
    try {
      const work = await workOf(batch, handIn, team);
      graded.begun.push(...work.begun);
      const score = whyUnreadable(work.parts)
        ? undefined
        : await scoreHandIn(work.parts, scheme, savedOrRun);
      return team
        .map((place) => (team.length > 1 ? place : withPackedName(place, work.name ?? '', config)))
        .map((place) => findingFor(place, work, score));
    } catch (error) {
      // If the machine failed, as when its disk is full, the rest of the class goes on.
      if (!isMachineError(error)) throw error;
      return team.map((place) => unmarked(place, 'error', error.message));
    }
  }

  const teams = groupBy(places, ({ handIn }) => (handIn ? [handIn] : []));
  for (const place of places)
    if (!place.handIn) graded.findings.push(unmarked(place, 'missing', 'Nothing was handed in.'));
  let done = 0;
  const graders = Array.from({ length: batch.workers }, () => new Grader(checker.command));
  const queue = teams.entries();
  try {
    for (const chapter of chapters)
      await expectControlCaught(checker, graders[0] as Grader, chapter, config.seed);
    await Promise.all(
      graders.map(async (grader) => {
        for (const [handIn, team] of queue) {
          graded.findings.push(...(await gradeHandIn(handIn, team, grader)));
          batch.onProgress?.(++done, teams.size);
        }
      }),
    );
  } finally {
    for (const grader of graders) grader.stop();
  }
  return graded;
}
