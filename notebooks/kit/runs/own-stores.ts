// The learner's RunStore, read afresh from their file, and the StateStore that it stands on.
import { resolve } from 'node:path';
import type { RunStore } from '../../../agent/runs/run-store.js';
import { withCleanup } from '../cleanup.js';
import { describeEnding, settle } from '../ending.js';
import { loadModule } from '../load-module.js';
import { newFile } from '../scratch.js';
import { usingStore } from '../store.js';
import type { Store, StoreClass } from '../store.js';
import { display, note } from '../views/view.js';
import { learnersFolder, ROOT, SPARE_STORE, workspace } from '../workspace.js';

export type RunStoreClass = new (store: Store) => RunStore;

export const NO_READ = 'Your StateStore has no read() yet. Section 3 of Unit C adds it.';

export const runStoreFile = (): string => resolve(ROOT, learnersFolder(), 'run-store.ts');

function canCarryRuns(store: Store): boolean {
  const migrate = (): void => store.migrate('trial', [{ from: 0, sql: 'CREATE TABLE trial (n)' }]);
  migrate();
  migrate();
  return store.immediate((db) => db.prepare('SELECT count(*) FROM trial').pluck().get()) === 0;
}

/** The learner's own StateStore. If chapter 1 is unfinished, this says so and gives the spare. */
export function stateStoreFile(): string {
  const ending = settle(() => usingStore(newFile(), canCarryRuns));
  if ('returned' in ending && ending.returned) return resolve(ROOT, workspace.storeFile);
  display(
    note("Your StateStore lacks a working migrate() or immediate(), so this uses the checker's."),
  );
  return SPARE_STORE;
}

export interface OpenedRuns {
  runs: RunStore;
  file: string;
  close(): void;
}

/** Returns a function that opens the learner's RunStore on a new file. */
export function runsOpener(): () => OpenedRuns {
  const StateStore = loadModule(stateStoreFile(), 'StateStore').StateStore as StoreClass;
  const Runs = loadModule(runStoreFile(), 'RunStore').RunStore as RunStoreClass;
  return () => {
    const file = newFile();
    const store = new StateStore(file);
    const close = (): void => void settle(() => store.close());
    store.read ??= () => {
      throw new Error(NO_READ);
    };
    try {
      return { runs: new Runs(store), file, close };
    } catch (error) {
      close();
      throw error;
    }
  };
}

export function usingRuns(use: (runs: RunStore, file: string) => void, open = runsOpener()): void {
  const { runs, file, close } = open();
  withCleanup(() => use(runs, file), close);
}

/** Hands `use` your RunStore, on a new file. If anything throws, this shows the error and returns. */
export function withRuns(use: (runs: RunStore, file: string) => void): void {
  const ending = settle(() => usingRuns(use));
  if ('threw' in ending) display(note(`Your RunStore ${describeEnding(ending)}`));
}
