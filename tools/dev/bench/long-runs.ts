// Whether a run store's costs stay flat as a run grows. The two runs are timed in turns.
import { join } from 'node:path';
import { RunStore } from '../../../solutions/run-store.ts';
import type { Progress } from '../../../solutions/run-store.ts';
import { StateStore } from '../../../solutions/state-store.ts';
import { median } from './measure.ts';
import { printRow } from './table.ts';

const LENGTHS = [1000, 10_000];
const SAMPLES = 101;
const PROGRESS: Progress = {
  step: { action: 'count fig', result: { tubs: 6 }, tokens: 120, durationMs: 40 },
  state: { owed: [], shelf: { fig: 6 } },
  attempt: { task: 'fig', passed: false },
};

function runOfLength(path: string, length: number): { store: StateStore; runs: RunStore } {
  const store = new StateStore(path);
  const runs = new RunStore(store);
  const run = { id: 'r', goal: 'restock', shift: 1, stepCount: 0, state: null };
  runs.save({ ...run, status: 'running' }, [
    { name: 'fig', criteria: '', status: 'open', attempts: 0 },
  ]);
  for (let step = 0; step < length; step++) runs.saveStep('r', 1, PROGRESS);
  return { store, runs };
}

function time(action: () => unknown): number {
  const start = performance.now();
  action();
  return performance.now() - start;
}

/** A resume is all that a new process does: open the file, start a shift, and load the context. */
function resume(path: string): void {
  const store = new StateStore(path);
  const runs = new RunStore(store);
  runs.resume('r');
  runs.context('r', 3);
  store.close();
}

export function benchLongRuns(folder: string): void {
  const subjects = LENGTHS.map((length) => {
    const path = join(folder, `run-${length}.db`);
    return { path, ...runOfLength(path, length), save: [] as number[], resume: [] as number[] };
  });
  for (let shift = 1; shift <= SAMPLES; shift++) {
    for (const { path, runs, ...times } of subjects) {
      times.save.push(time(() => runs.saveStep('r', shift, PROGRESS)));
      runs.pause('r');
      times.resume.push(time(() => resume(path)));
    }
  }
  for (const { store } of subjects) store.close();
  for (const cost of ['save', 'resume'] as const) {
    const [short = NaN, long = NaN] = subjects.map((subject) => median(subject[cost]));
    const figures = `${short.toFixed(2)} → ${long.toFixed(2)} ms  ${(long / short).toFixed(2)}×`;
    printRow(`${cost}, 1,000 → 10,000 steps`, figures, '1.5×', long / short <= 1.5);
  }
}
