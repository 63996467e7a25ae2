import { copyFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type {
  Drift,
  FileNote,
  Loaded,
  Refresh,
  Snapshot,
} from '../../../agent/snapshots/snapshot-store.js';
import { codeOf, settle, show, describeEnding } from '../ending.js';
import { demand, demandPassed, runExercise } from '../exercises/trial.js';
import { unpack } from '../supplied/snapshot-parts.js';
import type { SnapshotRow } from '../supplied/snapshot-parts.js';
import { colleagueRaisesFigs, hashOf, lucysFolder, notesOn } from './folder.js';

const ERROR = 'SnapshotError';

const at = (step: number, memory: unknown = null): Snapshot => ({
  goal: 'menu',
  step,
  steps: [],
  memory,
  files: [],
});

const saving = (memory: unknown): string => `toBody(a memory of ${show(memory)})`;

export function convertOrRefuse(toBody: (snapshot: Snapshot) => string): void {
  runExercise('convertOrRefuse', 'It is converted or refused, and never lost.', (trial) => {
    for (const memory of [{ fig: 6 }, new Set(['fig'])]) {
      const body = trial.expectReturn(saving(memory), () => toBody(at(1, memory)));
      const isWhole =
        typeof body === 'string' &&
        isDeepStrictEqual(JSON.parse(body, unpack), { version: 1, ...at(1, memory) });
      demand(isWhole, 'This one can be saved. Return its body, with the version in it.');
    }
    trial.keep();
    for (const memory of [
      { price: NaN },
      { due: new Date(0) },
      { note: undefined },
      { sold: BigInt(7) },
      { $set: [] },
    ]) {
      trial.expectRefusal(saving(memory), () => toBody(at(1, memory)), 'UNSAVEABLE', ERROR);
    }
    trial.keep();
    const outsideMemory = settle(() => toBody(at(NaN)));
    trial.showLine(`toBody(a snapshot whose step is NaN) ${describeEnding(outsideMemory)}`);
    demand(
      codeOf(outsideMemory) === 'UNSAVEABLE',
      'Any part of a snapshot can be lost, and not only its memory. Compare the whole copy with whole.',
    );
  });
}

export function fingerprint(sha256: (contents: string | Uint8Array) => string): void {
  runExercise('fingerprint', 'Two digits swapped, and nothing alike.', (trial) => {
    for (const text of ['fig 3.50', 'fig 5.30']) {
      const hash = trial.expectReturn(`sha256('${text}')`, () => sha256(text));
      demand(
        typeof hash === 'string' && /^[\da-f]{64}$/.test(hash),
        "It should be 64 hex digits. Start with createHash('sha256'), and end with digest('hex').",
      );
      demand(
        hash === hashOf(text),
        `It should begin ${hashOf(text).slice(0, 8)}. Give update() the contents as they are.`,
      );
      trial.keep();
    }
    const bytes = new Uint8Array([255, 216]);
    const hash = trial.expectReturn('sha256(the bytes of a photo)', () => sha256(bytes));
    demand(
      hash === hashOf(bytes),
      "Hash the contents as they are. Don't turn bytes into text first.",
    );
  });
}

function rowOf(step: number, version: unknown = 1): SnapshotRow {
  const body = JSON.stringify({ version, ...at(step) });
  return { body, checksum: hashOf(body) };
}
const altered = (row: SnapshotRow): SnapshotRow => ({
  ...row,
  body: row.body.replace('menu', 'meny'),
});
const cutShort = (row: SnapshotRow): SnapshotRow => ({ ...row, body: row.body.slice(0, 20) });

export function twoQuestions(newestGood: (newestFirst: SnapshotRow[]) => Loaded | undefined): void {
  runExercise('twoQuestions', 'Each "no" has an answer of its own.', (trial) => {
    demandPassed('fingerprint', 'sha256');
    const expectLoaded = (
      story: string,
      rows: SnapshotRow[],
      step: number,
      skipped: number,
    ): void => {
      const loaded = trial.expectReturn(`newestGood(${story})`, () => newestGood(rows));
      demand(
        isDeepStrictEqual(loaded, { snapshot: at(step), skipped }),
        `That should be step ${step}'s snapshot, with ${skipped} skipped.`,
      );
    };
    demand(
      isDeepStrictEqual(
        settle(() => newestGood([])),
        { returned: undefined },
      ),
      'With no rows, nothing is damaged. Return undefined.',
    );
    expectLoaded('steps 2 and 1, both intact', [rowOf(2), rowOf(1)], 2, 0);
    expectLoaded('step 2 altered, step 1 intact', [altered(rowOf(2)), rowOf(1)], 1, 1);
    const wrecks = [cutShort(rowOf(3)), altered(rowOf(2))];
    demand(
      'returned' in settle(() => newestGood([...wrecks, rowOf(1)])),
      'A body that was cut short is not JSON. Test the checksum before you parse.',
    );
    expectLoaded('step 3 cut short, step 2 altered, step 1 intact', [...wrecks, rowOf(1)], 1, 2);
    trial.keep();
    trial.expectRefusal(
      'newestGood(two damaged rows)',
      () => newestGood(wrecks),
      'DAMAGED_SNAPSHOT',
      ERROR,
    );
    trial.keep();
    for (const version of [null, 0, '1', 2]) {
      const rows = [rowOf(2, version), rowOf(1)];
      trial.expectRefusal(
        `newestGood(an intact row at version ${show(version)})`,
        () => newestGood(rows),
        'UNSUPPORTED_SNAPSHOT',
        ERROR,
      );
    }
    trial.keep();
  });
}

/** The notes were taken before one file was changed, one added and one removed. */
function driftedFolder(): { folder: string; notes: FileNote[] } {
  const folder = lucysFolder();
  writeFileSync(join(folder, 'photo.jpg'), new Uint8Array([255, 216]));
  const notes = notesOn(folder);
  colleagueRaisesFigs(folder);
  copyFileSync(join(folder, 'sales/1-mon.txt'), join(folder, 'copy.txt'));
  rmSync(join(folder, 'sales/7-sun.txt'));
  return { folder, notes };
}

export function whatDrifted(drift: (files: readonly FileNote[], folder: string) => Drift): void {
  runExercise('whatDrifted', 'Changed, added and removed: all three are seen.', (trial) => {
    demandPassed('fingerprint', 'sha256');
    const { folder, notes } = driftedFolder();
    const story = 'With menu.txt edited, copy.txt added and sales/7-sun.txt removed, drift()';
    const { changed, added, removed } = trial.expectReturn(story, () =>
      drift(notes, folder),
    ) as Drift;
    demand(
      !changed.includes('sales/1-mon.txt'),
      'Files that nobody touched are listed as changed. A file has changed if known.get(name) !== sha256(bytes).',
    );
    demand(!changed.includes('copy.txt'), 'A new file is added, and not changed too. Use else if.');
    demand(
      !changed.includes('photo.jpg'),
      'The photo has not changed. Hash its bytes, and not a text made from them.',
    );
    demand(
      show(changed) === show(['menu.txt']),
      'changed should list the noted files whose bytes no longer have the noted hash.',
    );
    demand(show(added) === show(['copy.txt']), 'added should list the files that have no note.');
    demand(
      new Set(removed).size === removed.length,
      'A name is in removed more than once. Put the second loop after the first, and not inside it.',
    );
    demand(
      show(removed) === show(['sales/7-sun.txt']),
      'removed should list the noted names that are not in the folder.',
    );
    trial.keep();
    copyFileSync(join(folder, 'sales/1-mon.txt'), join(folder, 'menu.txt'));
    const swapped = trial.expectReturn("With Monday's sales copied over menu.txt, drift()", () =>
      drift(notes, folder),
    ) as Drift;
    demand(
      swapped.changed.includes('menu.txt'),
      'menu.txt has changed, though another note has its hash. Compare it with its own note, by name.',
    );
    rmSync(join(folder, 'photo.jpg'));
    writeFileSync(join(folder, 'sales/1-mon.txt'), '');
    const several = trial.expectReturn('With two files changed and two removed, drift()', () =>
      drift(notes, folder),
    ) as Drift;
    demand(
      several.changed.length === 2 && several.removed.length === 2,
      'More than one file can change, or be removed. push() each name, and go on to the next.',
    );
  });
}

export function onlyTheNews(refresh: Refresh): void {
  runExercise('onlyTheNews', 'Two files studied, and no more.', (trial) => {
    demandPassed('fingerprint', 'sha256');
    const { folder, notes } = driftedFolder();
    const studied: string[] = [];
    const fresh = refresh(notes, folder, (name, text) => {
      studied.push(name);
      return text;
    });
    trial.showLine(
      `With menu.txt edited and copy.txt added, it studied ${studied.join(', ') || 'nothing'}.`,
    );
    demand(studied.includes('menu.txt'), 'A file whose hash has changed has to be studied again.');
    demand(
      studied.includes('copy.txt'),
      'copy.txt is new, though another file has its hash. Find the old note by name.',
    );
    demand(studied.length === 2, 'Keep the old note of a file whose hash is as it was.');
    demand(
      isDeepStrictEqual(fresh, notesOn(folder)),
      'Return one whole note for each file that is there now.',
    );
    trial.keep();
  });
}
