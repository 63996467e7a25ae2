// The problem that ends Unit C, part 4: replacing a plain file, with a crash at each change.
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describeEnding, settle, show } from '../../ending.js';
import { demand, runExercise } from '../../exercises/trial.js';
import type { Trial } from '../../exercises/trial.js';
import { newFolder } from '../../scratch.js';

export interface Disk {
  exists(name: string): boolean;
  read(name: string): string;
  write(name: string, text: string): void;
  rename(from: string, to: string): void;
}

type Save = (disk: Disk, text: string) => void;
type Files = { handoff?: string; previous?: string };

const [OLDER, OLD, NEW] = ['Order 4 fig.', 'Count the figs.', 'Order 5 mint.'];

/** The process dies in change number `diesAt`: halfway through a write, or just before a rename. */
function diskIn(folder: string, diesAt = Infinity): Disk & { isDead(): boolean } {
  const path = (name: string): string => join(folder, name);
  let changes = 0;
  function change(whole: () => void, half = (): void => {}): void {
    if (++changes < diesAt) return whole();
    if (changes === diesAt) half();
    throw new Error('the process has died');
  }
  return {
    exists: (name) => existsSync(path(name)),
    read: (name) => readFileSync(path(name), 'utf8'),
    write: (name, text) =>
      change(
        () => writeFileSync(path(name), text),
        () => writeFileSync(path(name), text.slice(0, text.length / 2)),
      ),
    rename: (from, to) => change(() => renameSync(path(from), path(to))),
    isDead: () => changes >= diesAt,
  };
}

function look(trial: Trial, story: string, { exists, read }: Disk): Files {
  const [handoff, previous] = ['handoff', 'previous'].map((name) =>
    exists(name) ? read(name) : undefined,
  );
  const [first, second] = [handoff, previous].map((text) =>
    text === undefined ? 'missing' : show(text),
  );
  trial.showLine(`${story}, handoff is ${first}, and previous is ${second}.`);
  return { handoff, previous };
}

function expectSaved(trial: Trial, save: Save, story: string, disk: Disk, text: string): void {
  const before = look(trial, story, disk);
  const ending = settle(() => save(disk, text));
  const { handoff, previous } = look(trial, `After saving ${show(text)} ${story}`, disk);
  demand('returned' in ending, `The call ${describeEnding(ending)}`);
  demand(handoff === text, 'handoff should have the new text.');
  demand(previous === before.handoff, 'previous should be just as handoff was before.');
}

/** Returns whether the call got as far as that change. */
function crashAt(trial: Trial, save: Save, change: number): boolean {
  const folder = newFolder();
  const [disk, dying] = [diskIn(folder), diskIn(folder, change)];
  expectSaved(trial, save, 'on the first day', disk, OLDER);
  expectSaved(trial, save, 'on the second day', disk, OLD);
  settle(() => save(dying, NEW));
  const { handoff, previous } = look(trial, `After a crash in write or rename ${change}`, disk);
  demand(handoff === OLD || handoff === NEW, 'The next agent would find no whole handoff.');
  demand(previous === OLDER || previous === OLD, 'previous has no whole earlier text.');
  demand(handoff === OLD || previous === OLD, 'The old text is lost.');
  if (dying.isDead()) trial.keep();
  expectSaved(trial, save, 'the day after a crash', disk, 'Go home.');
  return dying.isDead();
}

function crashOnFirstDay(trial: Trial, save: Save): void {
  const folder = newFolder();
  settle(() => save(diskIn(folder, 1), NEW));
  const { handoff = NEW } = look(trial, 'After a crash on the first day', diskIn(folder));
  demand(handoff === NEW, 'The next agent would take half a handoff for a whole one.');
}

export function wholeFiles(save: Save): void {
  runExercise('wholeFiles', 'No crash leaves half a handoff, or none.', (trial) => {
    let change = 1;
    while (crashAt(trial, save, change)) change += 1;
    crashOnFirstDay(trial, save);
  });
}
