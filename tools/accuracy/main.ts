// `npm run accuracy`: the whole corpus against the whole chapter, then mutants of the solution.
import { spawn } from 'node:child_process';
import { availableParallelism } from 'node:os';
import type { Report } from '../../checker/results.ts';
import { editSolution, SOLUTION } from '../../tests/corpus/edits.ts';
import { RIGHT_STORES, WRONG_STORES } from '../../tests/corpus/index.ts';
import { median } from '../bench/measure.ts';
import { CHECKS, gradeFile, gradeSource } from '../grade-source.ts';
import { mutantsOf } from './mutants.ts';
import { HARMLESS } from './survivors.ts';

const BUSY_RUNS = 20;

function complain(text: string): void {
  console.log(`  WRONG MARK  ${text}`);
  process.exitCode = 1;
}

function isRight(name: string, { passed, score, checks }: Report): boolean {
  const first = checks.find(({ status }) => status !== 'passed');
  if (!passed) complain(`${name} got ${score}. ${first?.id}: ${first?.message}`);
  return passed;
}

async function right(): Promise<string> {
  let passed = 0;
  for (const { name, file } of RIGHT_STORES) if (isRight(name, await gradeFile(file))) passed += 1;
  return `${passed} of ${RIGHT_STORES.length} right stores got 100`;
}

async function wrong(): Promise<string> {
  const scores: number[] = [];
  for (const { name, rule, edits } of WRONG_STORES) {
    const { checks, score } = await gradeSource(editSolution(...edits));
    const blamed = checks.filter(({ status }) => status === 'failed' || status === 'blocked');
    if (checks.some(({ status }) => status === 'error')) complain(`${name} broke the checker`);
    else if (blamed.some(({ rules }) => rules.includes(rule))) scores.push(score);
    else complain(`${name} passed every check of ${rule}`);
  }
  const kept = scores.filter((score) => score >= 80).length;
  return `${scores.length} of ${WRONG_STORES.length} wrong stores lost marks under their own rule
  median score ${median(scores)}, lowest ${Math.min(...scores)}; ${kept} kept 80 or more`;
}

/** Most mutants fall at an early step, which saves running the later ones. */
async function survives(name: string, source: string): Promise<boolean> {
  for (const steps of [
    [1, 2, 3, 4],
    [6, 7],
    [5, 8],
  ]) {
    const checks = CHECKS.filter(({ step }) => steps.includes(step));
    const report = await gradeSource(source, { checks });
    if (report.problem) complain(`${name} does not load, so it proves nothing`);
    if (report.checks.some(({ status }) => status === 'error'))
      complain(`${name} broke the checker`);
    if (!report.passed) return false;
  }
  return true;
}

async function mutants(): Promise<string> {
  const all = mutantsOf(SOLUTION);
  const survivors: string[] = [];
  for (const { name, source } of all) {
    const isHarmless = HARMLESS.some(([pattern]) => pattern.test(name));
    const survived = await survives(name, source);
    if (survived) survivors.push(name);
    if (survived && !isHarmless) complain(`survived, with no reason on record: ${name}`);
    if (isHarmless && !survived) complain(`harmless, yet failed: ${name}`);
  }
  const reasons = HARMLESS.map(([pattern, why]) => {
    const count = survivors.filter((name) => pattern.test(name)).length;
    if (count === 0) complain(`no mutant matches ${pattern}`);
    return `\n  ${String(count).padStart(2)}  ${why}`;
  });
  return `${all.length - survivors.length} of ${all.length} mutants lost marks. ${survivors.length} survived:${reasons.join('')}`;
}

async function busy(): Promise<string> {
  const hogs = Array.from({ length: availableParallelism() }, () =>
    spawn(process.execPath, [
      '-e',
      'for (const parent = process.ppid; parent === process.ppid; );',
    ]),
  );
  let passed = 0;
  for (let run = 1; run <= BUSY_RUNS; run++) {
    if (isRight(`run ${run}`, await gradeFile('solutions/state-store.ts'))) passed += 1;
  }
  for (const hog of hogs) hog.kill();
  return `${passed} of ${BUSY_RUNS} runs of the solution got 100 with every core busy`;
}

const PARTS = { right, wrong, mutants, busy };
const asked = process.argv.slice(2);
if (!asked.every((name) => name in PARTS)) {
  console.error(`Usage: npm run accuracy -- [${Object.keys(PARTS).join('] [')}]`);
  process.exit(2);
}
for (const [name, measure] of Object.entries(PARTS)) {
  if (asked.length === 0 || asked.includes(name)) console.log(await measure());
}
