// Where the learner's work is. The kernel starts in the project's folder.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { decode } from '../../agent/text.js';

export const ROOT = process.cwd();
export const LEARNERS_STORE = 'learner/state-store.ts';
export const requireFromRoot = createRequire(join(ROOT, 'package.json'));

export const workspace = { storeFile: LEARNERS_STORE, keepsJournal: true };

/** The later chapters' files lie beside the StateStore. */
export const learnersFolder = (): string => dirname(workspace.storeFile);

/** For the worked notebooks: use another store, and leave the learner's journal alone. */
export function workOn(storeFile: string): void {
  Object.assign(workspace, { storeFile, keepsJournal: false });
}

export const readText = (path: string): string => decode(readFileSync(path));
