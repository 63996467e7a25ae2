// The pragmas that the learner chooses. The checker accepts some that Unit B's prompt does not.
import { codeOf } from '../ending.js';
import { powerCut } from '../power-cut/index.js';
import { newFile, withConnection } from '../scratch.js';
import { usingStore } from '../store.js';
import type { Store } from '../store.js';
import { demandWorkingStore } from './own-store.js';
import { demand, runExercise } from './trial.js';

function countBesideReader(store: Store, file: string): unknown {
  store.initialize();
  return withConnection(file, (till) => {
    till.exec('BEGIN; SELECT * FROM stock');
    return store.recordStock('e1', 'vanilla', 2);
  });
}

export async function safeSettings(): Promise<void> {
  const worst = await powerCut();
  runExercise('safeSettings', 'No cut lost a commit, and no reader blocked one.', (trial) => {
    demandWorkingStore();
    demand(worst === 'safe', `With your settings, the simulation's verdict is "${worst}".`);
    const file = newFile();
    const ending = trial.watch('While the till is reading, a count', file, () =>
      usingStore(file, (store) => countBesideReader(store, file), { busyTimeoutMs: 0 }),
    );
    demand(codeOf(ending) !== 'SQLITE_BUSY', 'No cut lost a commit, but a reader blocked one.');
    if ('threw' in ending) throw ending.threw;
  });
}
