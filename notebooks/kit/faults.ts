// Unit H's helpers. Each runs `npm run faults`, and shows what it printed.
import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { card, div, MONO } from '../../checker/views/shared/html.js';
import { demand, runExercise } from './exercises/trial.js';
import { newPath } from './scratch.js';
import { display } from './views/view.js';
import type { View } from './views/view.js';
import { COMMAND, learnersFolder, PACKAGE, readText, ROOT } from './workspace.js';

const TEST_FILE = 'gift-cards.test.ts';

export interface Result {
  view: View;
  problem?: string;
  caught: string[];
  slipped: string[];
  /** For each right store that was failed, the names of the tests that failed it. */
  failedRight: string[][];
}

interface Printed {
  text: string;
  problem?: string;
  right: { failedBy: { name: string }[] }[];
  faults: { name: string; caughtBy: string[] }[];
}

function runFaults(path: string, wanted: string[]): Result {
  const flags = wanted.length > 0 ? [`--fault=${wanted.join(',')}`] : [];
  const { stdout, stderr } = spawnSync(
    process.execPath,
    [COMMAND, 'faults', path, '--json', ...flags],
    { cwd: ROOT, encoding: 'utf8', maxBuffer: Infinity },
  );
  const refusal = { text: stderr.trim(), problem: stderr, right: [], faults: [] };
  const { text, problem, right, faults }: Printed = stdout ? JSON.parse(stdout) : refusal;
  return {
    view: { html: div(MONO, text), text },
    problem,
    caught: faults.filter(({ caughtBy }) => caughtBy.length > 0).map(({ name }) => name),
    slipped: faults.filter(({ caughtBy }) => caughtBy.length === 0).map(({ name }) => name),
    failedRight: right
      .map(({ failedBy }) => failedBy.map(({ name }) => name))
      .filter((names) => names.length > 0),
  };
}

const ownFile = (): string => resolve(ROOT, learnersFolder(), TEST_FILE);

function show(title: string, { html, text }: View): void {
  display({ html: card('plain', title, html), text });
}

/** Runs a lesson's example, with the imports and the setUp() of the starter above it. */
export function tryTests(tests: string, ...faults: string[]): Result {
  const starter = readText(join(PACKAGE, 'chapters/starters', TEST_FILE));
  const path = newPath('.ts');
  writeFileSync(path, starter.replace(/^test\([^]*/m, '') + tests);
  const result = runFaults(path, faults);
  // An example that didn't run has no outcome to reveal.
  if (result.problem) throw new Error(result.problem);
  show('The tests in this cell', result.view);
  return result;
}

export function tryMyTests(...faults: string[]): void {
  show('Your tests', runFaults(ownFile(), faults).view);
}

export const exercise = {
  catchFaults(): void {
    runExercise('catchFaults', 'Your tests fail every faulty store, and no right one.', (trial) => {
      const { view, problem, slipped, failedRight } = runFaults(ownFile(), []);
      trial.latest = view;
      demand(problem === undefined, 'Your tests could not be run to the end.');
      demand(failedRight.length === 0, 'A test fails a right store. Which rule promises that?');
      demand(slipped.length === 0, `These slipped by: ${slipped.join(', ')}.`);
      trial.keep();
    });
  },
};
