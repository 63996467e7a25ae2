// Says which faults a learner's tests catch, and which right stores they wrongly fail.
import { DEFAULT_WAIT } from '../commands/table.js';
import { STARTERS } from '../lessons/catalogue.ts';
import { read } from '../lessons/make.ts';
import { runOnEach, STORE_FILE } from './run.ts';
import type { FileResult } from './run.ts';
import { FAULTY, RIGHT, sourceOf } from './stores.ts';

export interface FaultsReport {
  /** Every fault was caught, and no right store failed. */
  passed: boolean;
  /** Why nothing could be caught. */
  problem?: string;
  skipped: string[];
  right: { about: string; failedBy: { name: string; error: string }[] }[];
  faults: { name: string; about: string; caughtBy: string[] }[];
}

/** A message may name the random folder that its store was in. */
const withoutFolder = (message: string): string =>
  message.replace(/[^\s'"[]*[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}[/\\]/g, '').trim();

function problemIn(onRight: FileResult[]): string | undefined {
  const { error } = onRight.find((file) => file.error) ?? {};
  const hasRun = onRight.some(({ tests }) => tests.some(({ state }) => state !== 'skipped'));
  if (error && !error.startsWith('No test')) return `The file failed outside its tests.\n${error}`;
  return hasRun ? undefined : 'No test ran. The file has none, or they are all skipped.';
}

export async function judgeTests(
  source: string,
  names = Object.keys(FAULTY),
  seconds = DEFAULT_WAIT,
): Promise<FaultsReport> {
  const faulty = Object.entries(FAULTY).filter(([name]) => names.includes(name));
  const supplied = read(`${STARTERS}/${STORE_FILE}`);
  const variants = [...RIGHT, ...faulty.map(([, variant]) => variant)];
  const stores = variants.map((variant) => sourceOf(variant, supplied));
  const ran = await runOnEach(stores, source, seconds);

  const problem = typeof ran === 'string' ? ran : problemIn(ran.slice(0, RIGHT.length));
  const results = typeof ran === 'string' || problem ? [] : ran;
  const testsOn = (store: number): FileResult['tests'] => results[store]?.tests ?? [];
  // Two tests may share a name, so a test is known by its place as well.
  const isTrusted = (name: string, place: number): boolean =>
    RIGHT.map((_, store) => testsOn(store)[place]).every(
      (test) => test?.name === name && test.state === 'passed',
    );

  const right = RIGHT.map(({ about }, store) => ({
    about,
    failedBy: testsOn(store)
      .filter(({ state }) => state === 'failed')
      .map(({ name, error = '' }) => ({ name, error: withoutFolder(error) })),
  }));
  const faults = faulty.map(([name, { about }], index) => ({
    name,
    about,
    caughtBy: testsOn(RIGHT.length + index)
      .filter((test, place) => test.state === 'failed' && isTrusted(test.name, place))
      .map((test) => test.name),
  }));
  const skipped = RIGHT.flatMap((_, store) => testsOn(store))
    .filter(({ state }) => state === 'skipped')
    .map(({ name }) => name);
  return {
    passed:
      faults.every(({ caughtBy }) => caughtBy.length > 0) &&
      right.every(({ failedBy }) => failedBy.length === 0),
    problem: problem && withoutFolder(problem),
    skipped: [...new Set(skipped)],
    right,
    faults,
  };
}
