// Where the learner's work is. The kernel starts in the project's folder.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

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

/** Some Windows editors save as UTF-16, and say so in the first byte. */
export function readText(path: string): string {
  const bytes = readFileSync(path);
  const encoding = bytes[0] === 0xff ? 'utf-16le' : bytes[0] === 0xfe ? 'utf-16be' : 'utf-8';
  return new TextDecoder(encoding).decode(bytes);
}
