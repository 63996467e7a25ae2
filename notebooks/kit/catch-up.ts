import { constants, copyFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { display, note } from './views/view.js';
import { LEARNERS_STORE, ROOT, workspace } from './workspace.js';

const SUPPLIED = 'notebooks/kit/supplied/hasty-store.ts';
const BACKUP = 'learner/state-store.before-unit-b.txt';

/** Puts a store that has most of Unit A in the learner's file. It happens once, after a backup. */
export function catchUp(wanted: boolean): void {
  const [store, backup] = [join(ROOT, LEARNERS_STORE), join(ROOT, BACKUP)];
  if (!wanted || !workspace.keepsJournal) return display(note('Your file is untouched.'));
  if (existsSync(backup)) {
    return display(note(`You have caught up already: see ${BACKUP}. Your file is untouched.`));
  }
  copyFileSync(store, backup, constants.COPYFILE_EXCL);
  copyFileSync(join(ROOT, SUPPLIED), store);
  display(
    note(
      `Your own work is now in ${BACKUP}. If ${LEARNERS_STORE} is open in a tab, close it without saving and open it again.`,
    ),
  );
}
