// What these exercises share: the learner's StateStore, and another program to get in its way.
import { join } from 'node:path';
import type { SnapshotStore } from '../../../../agent/snapshots/snapshot-store.js';
import { withCleanup } from '../../cleanup.js';
import { codeOf, describeEnding, settle } from '../../ending.js';
import type { Ending } from '../../ending.js';
import { demand } from '../../exercises/trial.js';
import type { Trial } from '../../exercises/trial.js';
import { loadModule } from '../../load-module.js';
import { readTables } from '../../read-tables.js';
import type { Tables } from '../../read-tables.js';
import { newFile, statementListener } from '../../scratch.js';
import { usingStore } from '../../store.js';
import type { Store } from '../../store.js';
import { learnersFolder } from '../../workspace.js';

export const isBusy = (ending: Ending): boolean => String(codeOf(ending)).startsWith('SQLITE_BUSY');

export const isKeyTaken = (ending: Ending): boolean =>
  /^SQLITE_CONSTRAINT_(PRIMARYKEY|UNIQUE)/.test(String(codeOf(ending)));

export const OVERTAKEN =
  'The transaction began without the write lock. Another program wrote meanwhile, so SQLite would not let it write.';

/** Opens the learner's StateStore on a new file, in which `sql` has been run. */
export function onNewFile(sql: string, use: (store: Store, file: string) => void): void {
  const file = newFile(sql);
  const opened = settle(() =>
    usingStore(file, (store) => store.immediate(() => typeof store.read)),
  );
  demand(
    'returned' in opened,
    `This needs your finished StateStore from chapter 1, which ${describeEnding(opened)}`,
  );
  demand(opened.returned === 'function', 'Your StateStore has no read() yet. Unit C adds it.');
  usingStore(file, (store) => use(store, file), { busyTimeoutMs: 50 });
}

export function snapshotsOn(store: Store): SnapshotStore {
  const module = loadModule(join(learnersFolder(), 'snapshot-store.ts'), 'SnapshotStore');
  return new (module.SnapshotStore as new (store: Store) => SnapshotStore)(store);
}

const short = (value: unknown): unknown =>
  typeof value === 'string' ? value.replace(/^([\da-f]{8})[\da-f]{56}$/, '$1…') : value;

function withShortHashes(file: string): Tables {
  return readTables(file).map((table) => ({
    ...table,
    rows: table.rows.map((row) => row.map(short)),
  }));
}

/** Like `trial.watch`, but hashes are cut short, so that before and after fit side by side. */
export function watch(trial: Trial, story: string, file: string, action: () => unknown): Ending {
  return trial.watch(story, file, action, withShortHashes);
}

/** The same, for a call that must not throw. */
export function expectToWork(...call: Parameters<typeof watch>): unknown {
  const ending = watch(...call);
  if ('threw' in ending) throw ending.threw;
  return ending.returned;
}

/** Says whether the rival's write was committed, or found the file locked. */
export function getsIn(write: () => void): boolean {
  const ending = settle(write);
  if ('threw' in ending && !isBusy(ending)) throw ending.threw;
  return 'returned' in ending;
}

/** Runs `action`, and calls `interrupt` just before one of its SQL statements. */
type Interrupted = (action: () => unknown, interrupt: () => void) => unknown;

/** Repeats `experiment`, interrupting one statement later each time, until there are no more. */
export function atEveryStatement(experiment: (interrupted: Interrupted) => void): void {
  for (let target = 0, count = 0; target <= count; target++) {
    count = 0;
    experiment((action, interrupt) => {
      statementListener.onStatement = () => {
        if (count++ === target) interrupt();
      };
      return withCleanup(action, () => (statementListener.onStatement = undefined));
    });
  }
}
