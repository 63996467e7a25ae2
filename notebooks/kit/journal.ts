// What the learner has predicted and earned, kept for `npm run submit`.
import { existsSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readText, ROOT, workspace } from './workspace.js';

const JOURNAL = 'learner/journal.json';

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

export function readJournal(root: string): Entries {
  const path = join(root, JOURNAL);
  if (!existsSync(path)) return {};
  try {
    const { format, entries } = JSON.parse(readText(path));
    if (format === 1 && entries?.constructor === Object) return entries;
  } catch {
    // Said below.
  }
  throw new Error(
    `${JOURNAL} is damaged, or from a newer workbook. It has been left as it is. Rename it to start a new one.`,
  );
}

const currentEntries = (): Entries => (workspace.keepsJournal ? readJournal(ROOT) : unsaved);

export const entryFor = (id: string): Entry => currentEntries()[id] ?? {};

export function record(id: string, change: (entry: Entry) => Entry): Entry {
  const entries = currentEntries();
  const entry = (entries[id] = change(entries[id] ?? {}));
  if (workspace.keepsJournal) {
    const draft = join(ROOT, `${JOURNAL}.${process.pid}`);
    writeFileSync(draft, `${JSON.stringify({ format: 1, entries }, null, 2)}\n`);
    renameSync(draft, join(ROOT, JOURNAL));
  }
  return entry;
}
