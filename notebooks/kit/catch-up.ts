import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { decode } from '../../agent/text.js';
import { passesUnitA } from './check-store.js';
import { display, note } from './views/view.js';
import { LEARNERS_STORE, ROOT, workspace } from './workspace.js';

const SUPPLIED = 'notebooks/kit/supplied/hasty-store.ts';

const read = (path: string): Buffer => readFileSync(join(ROOT, path));
const firstLine = (file: Buffer): string | undefined => decode(file).split(/\r?\n/)[0];
const backup = (index: number): string =>
  `learner/state-store.before-unit-b${index ? `-${index + 1}` : ''}.txt`;

function keptVersions(): Buffer[] {
  const kept: Buffer[] = [];
  while (existsSync(join(ROOT, backup(kept.length)))) kept.push(read(backup(kept.length)));
  return kept;
}

/** The first line tells which store a file has grown from, whatever has been typed in it since. */
function hasComeBack(mine: Buffer, kept: Buffer[], supplied: Buffer): boolean {
  const line = firstLine(mine);
  return line !== firstLine(supplied) && kept.some((old) => firstLine(old) === line);
}

/**
 * Puts a store that has most of Unit A in the learner's file, after a backup. Its cell will be run
 * again and again, so it acts a second time only if an editor has put the unfinished store back.
 */
export function catchUp(wanted: boolean): void {
  if (!wanted || !workspace.keepsJournal) return display(note('Your file is untouched.'));
  const store = join(ROOT, LEARNERS_STORE);
  const [supplied, kept] = [read(SUPPLIED), keptVersions()];
  const mine = existsSync(store) ? read(LEARNERS_STORE) : Buffer.alloc(0);

  if (kept.length > 0 && mine.length > 0 && (!hasComeBack(mine, kept, supplied) || passesUnitA())) {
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
