// Lucy's folder, a colleague who edits it, and the menu job run in this process.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { freshStart, isFinished, MENU, takeStep } from '../../../agent/snapshots/menu-job.js';
import type { FileNote, Snapshot } from '../../../agent/snapshots/snapshot-store.js';
import { filesIn, sha256 } from '../../../chapters/starters/snapshot-store.js';
import { newFolder } from '../scratch.js';

const DAYS = ['1-mon', '2-tue', '3-wed', '4-thu', '5-fri', '6-sat', '7-sun'];

/** A new folder, with a menu and a week of sales. */
export function lucysFolder(): string {
  const folder = newFolder();
  mkdirSync(join(folder, 'sales'));
  writeFileSync(join(folder, MENU), 'fig 3.50\nmint 3.00\n');
  for (const [index, day] of DAYS.entries())
    writeFileSync(join(folder, 'sales', `${day}.txt`), `fig ${10 + index}\nmint ${14 - index}\n`);
  return folder;
}

export function menuIn(folder: string): string {
  return readFileSync(join(folder, MENU), 'utf8').trim().split('\n').join(', ');
}

/** The edit keeps the file's length, so comparing sizes would miss it. */
export function colleagueRaisesFigs(folder: string): void {
  const path = join(folder, MENU);
  writeFileSync(path, readFileSync(path, 'utf8').replace('3.50', '3.80'));
}

export function notesOn(folder: string): FileNote[] {
  return [...filesIn(folder)].map(([name, bytes]) => ({
    name,
    hash: sha256(bytes),
    notes: String(bytes),
  }));
}

/** Takes the job from a snapshot, or from the start, until step `until` or the end. It doesn't check for drift. */
export function workOnMenu(
  folder: string,
  { from = freshStart(), until = Infinity } = {},
): Snapshot {
  const world = {
    folder,
    refresh: () => notesOn(folder),
    study: (_name: string, text: string) => text,
  };
  let now = from;
  while (!isFinished(now) && now.step < until) now = takeStep(now, world);
  return now;
}
