// What the learner has predicted and earned, kept for `npm run submit`.
import { existsSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { withLock } from './lock.js';
import { readText, ROOT, workspace } from './workspace.js';

const JOURNAL = 'learner/journal.json';
const LOCK = '.cache/journal.lock';

/** What an experiment returns when the learner's code can't run it yet. It is never recorded. */
export const NOTHING_YET = 'nothing yet';

export interface Entry {
  /** A prediction, as it stood when its outcome was first shown. */
  guess?: string;
  /** A prediction made or changed after that. */
  lateGuess?: string;
  outcome?: string;
  /** For an exercise or a check: its latest result, and what was shown. */
  passed?: boolean;
  shown?: string;
}

export type Entries = Record<string, Entry>;

const unsaved: Entries = {};

/** Release 0.1 recorded "nothing yet" as an outcome, which made every later guess a late one. */
function withoutEmptyOutcomes(entries: Entries): Entries {
  for (const [id, { guess, lateGuess, outcome }] of Object.entries(entries)) {
    if (outcome === NOTHING_YET || (id === 'nodes-rerun' && outcome === 'nothing'))
      entries[id] = { guess: lateGuess ?? guess };
  }
  return entries;
}

export function readJournal(root: string): Entries {
  const path = join(root, JOURNAL);
  if (!existsSync(path)) return {};
  try {
    const { format, entries } = JSON.parse(readText(path));
    if (format === 1 && entries?.constructor === Object) return withoutEmptyOutcomes(entries);
  } catch {
    // The error below covers text that isn't JSON too.
  }
  throw new Error(
    `${JOURNAL} is damaged, or from a newer workbook. It has been left as it is. Rename it to start a new one.`,
  );
}

const currentEntries = (): Entries => (workspace.keepsJournal ? readJournal(ROOT) : unsaved);

export const entryFor = (id: string): Entry => currentEntries()[id] ?? {};

/** Windows can't replace a file while another kernel, or a virus scanner, is reading it. */
function replaceJournal(draft: string, pauses = [20, 100, 400, 1000]): void {
  try {
    renameSync(draft, join(ROOT, JOURNAL));
  } catch (error) {
    if (pauses.length === 0) throw error;
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pauses[0]);
    replaceJournal(draft, pauses.slice(1));
  }
}

export function record(id: string, change: (entry: Entry) => Entry): Entry {
  if (!workspace.keepsJournal) return (unsaved[id] = change(unsaved[id] ?? {}));
  // Each open notebook has a kernel of its own, and they all write this file.
  return withLock(join(ROOT, LOCK), () => {
    const entries = readJournal(ROOT);
    const entry = (entries[id] = change(entries[id] ?? {}));
    // Not write-file-atomic: it resets the SIGINT handler, and Stop would then kill the kernel.
    const draft = join(ROOT, `${JOURNAL}.draft`);
    writeFileSync(draft, `${JSON.stringify({ format: 1, entries }, null, 2)}\n`, { flush: true });
    replaceJournal(draft);
    return entry;
  });
}
