// `npm run accuracy`: the whole corpus against the whole chapter, then mutants of the solution.
import { spawn } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { tillChapter } from '../../../checker/chapters/till/chapter.ts';
import { checksOf, exitStatus } from '../../../checker/index.ts';
import type { Assignment, Report } from '../../../checker/index.ts';
import { baseOf, outOfBand, solutionOf } from '../../../tests/corpus/edits.ts';
import type { Band } from '../../../tests/corpus/edits.ts';
import { CORPUS } from '../../../tests/corpus/index.ts';
import type { Call } from '../../commands/types.ts';
import { UsageError } from '../../launch/arguments.js';
import { gradeFile, gradeSource } from '../../grade-in-process.ts';
import { mutantsOf } from './mutants.ts';
import { HARMLESS } from './survivors.ts';

const BUSY_RUNS = 20;

type Corpus = (typeof CORPUS)[number];

function complain(text: string): void {
  console.log(`  WRONG MARK  ${text}`);
  process.exitCode = 1;
}

function isRight(name: string, { passed, score, checks }: Report): boolean {
  const first = checks.find(({ status }) => status !== 'passed');
  if (!passed) complain(`${name} got ${score}. ${first?.id}: ${first?.message}`);
  return passed;
}

async function right({ chapter, right: stores }: Corpus): Promise<string> {
  let passed = 0;
  for (const { name, file } of stores)
    if (isRight(name, await gradeFile(file, { chapter }))) passed += 1;
  return `${passed} of ${stores.length} right stores got 100`;
}

async function wrong({ chapter, wrong: stores }: Corpus): Promise<string> {
  const scores: Record<Band, number[]> = { harmful: [], unguarded: [], slight: [] };
  for (const { name, rule, band, source } of stores) {
    const report = await gradeSource(source, { chapter });
    const short = report.checks.filter(({ status }) => status !== 'passed');
    const misplaced = outOfBand(band, report);
    if (exitStatus(report) === 2) complain(`${name} broke the checker`);
    else if (!short.some(({ rules }) => rules.includes(rule)))
      complain(`${name} passed every check of ${rule}`);
    else if (misplaced) complain(`${name} ${misplaced}`);
    else scores[band].push(report.score);
  }
  const bands = Object.entries(scores).map(
    ([band, own]) => `\n  ${own.length} ${band}: ${Math.min(...own)} to ${Math.max(...own)}`,
  );
  return `${Object.values(scores).flat().length} of ${stores.length} wrong stores lost marks under their own rule, and landed in their band${bands.join('')}`;
}

/** Most mutants fall at an early step, which saves running the later ones. */
async function survives(chapter: Assignment, name: string, source: string): Promise<boolean> {
  const all = checksOf(chapter);
  const middle = chapter.steps.length / 2;
  for (const isEarly of [true, false]) {
    const checks = all.filter(({ step }) => step <= middle === isEarly);
    const report = await gradeSource(source, { chapter, checks });
    if (report.problem) complain(`${name} does not load, so it proves nothing`);
    if (report.checks.some(({ status }) => status === 'error'))
      complain(`${name} broke the checker`);
    if (!report.passed) return false;
  }
  return true;
}

async function mutants({ chapter }: Corpus): Promise<string> {
  const all = mutantsOf((chapter === tillChapter ? solutionOf : baseOf)(chapter.fileName));
  const harmless = HARMLESS[chapter.number] ?? [];
  const survivors: string[] = [];
  for (const { name, source } of all) {
    const isHarmless = harmless.some(([pattern]) => pattern.test(name));
    const survived = await survives(chapter, name, source);
    if (survived) survivors.push(name);
    if (survived && !isHarmless) complain(`survived, with no reason on record: ${name}`);
    if (isHarmless && !survived) complain(`harmless, yet failed: ${name}`);
  }
  const reasons = harmless.map(([pattern, why]) => {
    const count = survivors.filter((name) => pattern.test(name)).length;
    if (count === 0) complain(`no mutant matches ${pattern}`);
    return `\n  ${String(count).padStart(2)}  ${why}`;
  });
  return `${all.length - survivors.length} of ${all.length} mutants lost marks. ${survivors.length} survived:${reasons.join('')}`;
}

async function busy({ chapter }: Corpus): Promise<string> {
  const hogs = Array.from({ length: availableParallelism() }, () =>
    spawn(process.execPath, [
      '-e',
      'for (const parent = process.ppid; parent === process.ppid; );',
    ]),
  );
  let passed = 0;
  for (let run = 1; run <= BUSY_RUNS; run++) {
    if (isRight(`run ${run}`, await gradeFile(`solutions/${chapter.fileName}`, { chapter })))
      passed += 1;
  }
  for (const hog of hogs) hog.kill();
  return `${passed} of ${BUSY_RUNS} runs of the solution got 100 with every core busy`;
}

async function conformance({ chapter }: Corpus): Promise<string | undefined> {
  return chapter.packages && (await import('./conformance.ts')).conformance();
}

const PARTS = { right, wrong, mutants, busy, conformance };

export async function main({ args: asked }: Call<'dev accuracy'>): Promise<void> {
  const parts = Object.entries(PARTS).filter(([name]) => asked.includes(name));
  const corpora = CORPUS.filter(({ chapter }) => asked.includes(String(chapter.number)));
  if (parts.length + corpora.length < new Set(asked).size)
    throw new UsageError(`Give chapters' numbers, or any of: ${Object.keys(PARTS).join(', ')}.`);
  for (const corpus of corpora.length > 0 ? corpora : CORPUS) {
    console.log(`Chapter ${corpus.chapter.number}`);
    for (const [, measure] of parts.length > 0 ? parts : Object.entries(PARTS)) {
      const result = await measure(corpus);
      if (result) console.log(result);
    }
  }
}
