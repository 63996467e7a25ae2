// What the learner's save() and load() give back, and where their transactions begin and end.
import { isDeepStrictEqual } from 'node:util';
import type {
  Loaded,
  Snapshot,
  SnapshotStore,
} from '../../../../agent/snapshots/snapshot-store.js';
import { sha256 } from '../../../../chapters/starters/snapshot-store.js';
import { describeEnding, settle, show } from '../../ending.js';
import { asRival } from '../../exercises/interruptions.js';
import { demand, runExercise } from '../../exercises/trial.js';
import { withConnection } from '../../scratch.js';
import {
  atEveryStatement,
  getsIn,
  isBusy,
  isKeyTaken,
  onNewFile,
  OVERTAKEN,
  snapshotsOn,
} from './bench.js';

const at = (step: number): Snapshot => ({ goal: 'menu', step, steps: [], memory: null, files: [] });

/** The step of each stored snapshot, by its number. */
function stepsIn(file: string): Record<number, unknown> {
  const sql = "SELECT number, body ->> 'step' FROM snapshots";
  const rows = withConnection(file, (db) => db.prepare(sql).raw().all());
  return Object.fromEntries(rows as [number, unknown][]);
}

function rivalSaves(file: string, step: number): void {
  const body = JSON.stringify({ version: 1, ...at(step) });
  const number = Object.keys(stepsIn(file)).length + 1;
  const sql = "INSERT INTO snapshots (number, body, checksum, run_id) VALUES (?, ?, ?, 'menu')";
  asRival(file, (db) => db.prepare(sql).run(number, body, sha256(body)));
}

export function twoSavers(): void {
  runExercise('twoSavers', 'Wherever the rival cuts in, both snapshots are kept.', (trial) =>
    onNewFile('', (store, file) => {
      const first = settle(() => snapshotsOn(store).save('menu', at(1)));
      trial.showLine(`With no rival, saving ${describeEnding(first)}`);
      demand(
        'returned' in first && show(stepsIn(file)) === show({ 1: 1 }),
        'Get checker step 1 to pass first.',
      );
      let statement = 0;
      atEveryStatement((interrupted) => {
        asRival(file, (db) => db.exec('DELETE FROM snapshots'));
        const snapshots = snapshotsOn(store);
        snapshots.save('menu', at(1));
        let gotIn: boolean | undefined;
        const ending = settle(() =>
          interrupted(
            () => snapshots.save('menu', at(2)),
            () => (gotIn = getsIn(() => rivalSaves(file, 7))),
          ),
        );
        if (gotIn === undefined && 'returned' in ending) return; // save() has no more statements.
        if (!gotIn) rivalSaves(file, 7);
        const rows = Object.entries(stepsIn(file));
        const held = rows
          .map(([number, step]) => `#${number} ${step === 7 ? "the rival's" : 'yours'}`)
          .join(', ');
        trial.showLine(
          `Before your statement ${++statement}, the rival ${gotIn ? 'gets in' : 'has to wait'}. save() ${describeEnding(ending)}. The file holds ${held}.`,
        );
        demand(!isBusy(ending), OVERTAKEN);
        demand(
          !isKeyTaken(ending),
          'The rival took the number after save() had chosen it, and before save() had used it.',
        );
        demand('returned' in ending, 'A rival is no reason for save() to fail.');
        demand(
          show(rows.map(([, step]) => step).sort()) === show([1, 2, 7]),
          'Both saves reported success, and one of the snapshots is not in the file. Did they choose the same number?',
        );
        trial.keep();
      });
    }),
  );
}

const sample = (): Snapshot => ({
  goal: 'menu',
  step: 1,
  steps: ['read'],
  memory: { fig: 10 },
  files: [{ name: 'menu.txt', hash: '525df829', notes: 'fig 3.50' }],
});

export function sameSnapshotBack(): void {
  runExercise('sameSnapshotBack', 'What was loaded equals what was saved.', (trial) =>
    onNewFile('', (store) => {
      const saved = settle(() => snapshotsOn(store).save('menu', sample()));
      trial.showLine(`Saving ${describeEnding(saved)}`);
      demand('returned' in saved, 'Get checker step 1 to pass first.');

      const loaded = settle(() => snapshotsOn(store).load('menu'));
      trial.showLine(`After saving ${show(sample())}, load() ${describeEnding(loaded)}`);
      const snapshot = 'returned' in loaded && (loaded.returned as Loaded)?.snapshot;
      demand(!!snapshot, 'load() gave no snapshot. Get checker step 2 to pass first.');
      const extra = Object.keys(snapshot).filter((field) => !(field in sample()));
      demand(
        extra.length === 0,
        `The loaded snapshot has ${extra.join(' and ')} in it, and the saved one did not. Is a body the same thing as a snapshot?`,
      );
      const differing = Object.entries(sample())
        .filter(([field, value]) => !isDeepStrictEqual(snapshot[field as keyof Snapshot], value))
        .map(([field]) => field);
      demand(differing.length === 0, `The two snapshots differ in ${differing.join(' and ')}.`);
      trial.keep();
    }),
  );
}

export function loadBesideWriter(): void {
  runExercise('loadBesideWriter', 'It loads while another program is writing.', (trial) =>
    onNewFile('', (store, file) => {
      const opened = settle(() => snapshotsOn(store));
      trial.showLine(`The constructor ${'threw' in opened ? describeEnding(opened) : 'worked'}`);
      demand('returned' in opened, 'Get checker step 1 to pass first.');
      const snapshots = opened.returned as SnapshotStore;
      const loadStep = (): unknown => (snapshots.load('menu') as Loaded)?.snapshot?.step;

      rivalSaves(file, 1);
      const alone = settle(loadStep);
      trial.showLine(
        `With step 1 saved, asking load() for the newest step ${describeEnding(alone)}`,
      );
      demand('returned' in alone && alone.returned === 1, 'Get checker step 2 to pass first.');

      rivalSaves(file, 2);
      const beside = asRival(file, () => settle(loadStep));
      trial.showLine(
        `With step 2 saved, and the write lock taken, asking load() for the newest step ${describeEnding(beside)}`,
      );
      demand(!isBusy(beside), 'load() waited for the write lock, though it has nothing to write.');
      demand(
        'returned' in beside && beside.returned === 2,
        'Step 2 was committed, and load() did not return it. A busy file must not change the answer.',
      );
      trial.keep();
    }),
  );
}
