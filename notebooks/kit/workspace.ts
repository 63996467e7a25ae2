// Where the learner's work is. The kernel starts in the workspace's folder.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { decodeText } from '../../agent/text.js';

export const ROOT = process.cwd();
export const LEARNERS_STORE = 'learner/state-store.ts';

/** The workbook's own code: this same folder in a clone, and else somewhere in node_modules. */
export const PACKAGE = process.env.WORKBOOK_PACKAGE ?? ROOT;
export const COMMAND = join(PACKAGE, 'tools', 'launch', 'command.js');
export const requireFromPackage = createRequire(COMMAND);

export const workspace = { storeFile: LEARNERS_STORE, keepsJournal: true };

/** The later chapters' files lie beside the StateStore. */
export const learnersFolder = (): string => dirname(workspace.storeFile);

/** For the worked notebooks: use another store, and leave the learner's journal alone. */
export function workOn(storeFile: string): void {
  Object.assign(workspace, { storeFile, keepsJournal: false });
}

export const readText = (path: string): string => decodeText(readFileSync(path));

/** The StateStore that the checker hands to a later chapter's class. */
export const SPARE_STORE = join(PACKAGE, 'checker/chapters/shared/support.ts');
