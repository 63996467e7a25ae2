import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { decodeText } from '../../agent/text.js';
import { passesUnitA } from './check-store.js';
import { display, note } from './views/view.js';
import { LEARNERS_STORE, ROOT, workspace } from './workspace.js';

const SUPPLIED = 'notebooks/kit/supplied/hasty-store.ts';

const read = (path: string): Buffer => readFileSync(join(ROOT, path));
const firstLine = (file: Buffer): string | undefined => decodeText(file).split(/\r?\n/)[0];
const backup = (index: number): string =>
  `learner/state-store.before-unit-b${index ? `-${index + 1}` : ''}.txt`;

function keptVersions(): Buffer[] {
  const kept: Buffer[] = [];
  while (existsSync(join(ROOT, backup(kept.length)))) kept.push(read(backup(kept.length)));
  return kept;
}

/** Whether an editor has saved the old store over the supplied one. Their first lines differ. */
function isOldStoreBack(mine: Buffer, kept: Buffer[], supplied: Buffer): boolean {
  const line = firstLine(mine);
  return line !== firstLine(supplied) && kept.some((old) => firstLine(old) === line);
}

/**
 * Backs up the learner's store, and replaces it with one that has most of Unit A. The cell will be
 * run many times, so it replaces the file again only if the unfinished store has come back.
 */
export function catchUp(wanted: boolean): void {
  if (!wanted || !workspace.keepsJournal) return display(note('Your file is untouched.'));
  const store = join(ROOT, LEARNERS_STORE);
  const [supplied, kept] = [read(SUPPLIED), keptVersions()];
  const mine = existsSync(store) ? read(LEARNERS_STORE) : Buffer.alloc(0);

  if (
    kept.length > 0 &&
    mine.length > 0 &&
    (!isOldStoreBack(mine, kept, supplied) || passesUnitA())
  ) {
    return display(
      note(
        `You have caught up already, so your file is untouched. To begin again, rename ${LEARNERS_STORE} and run this cell.`,
      ),
    );
  }
  const known = kept.findIndex((old) => mine.length === 0 || old.equals(mine));
  const copy = backup(known < 0 ? kept.length : known);
  if (known < 0) writeFileSync(join(ROOT, copy), mine, { flag: 'wx', flush: true });
  writeFileSync(store, supplied);
  display(
    note(
      `${LEARNERS_STORE} has been replaced, and your own work is in ${copy}. If it is open in a tab, close that and open it again. If the tab saves your old store over the new one, run this cell again.`,
    ),
  );
}
