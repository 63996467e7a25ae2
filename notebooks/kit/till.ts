// The learner's Till, read afresh from their file, on their own StateStore.
import { resolve } from 'node:path';
import type { Till } from '../../chapters/starters/till.js';
import { withCleanup } from './cleanup.js';
import { describeEnding, settle } from './ending.js';
import { NOTHING_YET } from './journal.js';
import { loadModule } from './load-module.js';
import { stateStoreFile } from './runs/own-stores.js';
import { newFile } from './scratch.js';
import type { Store, StoreClass } from './store.js';
import { display, note } from './views/view.js';
import { learnersFolder, ROOT } from './workspace.js';

/** Hands `use` your Till, and gives back what `use` returns. If anything throws, this shows the error. */
export function withTill(use: (till: Till, file: string) => unknown, file = newFile()): unknown {
  const ending = settle(() => {
    const StateStore = loadModule(stateStoreFile(), 'StateStore').StateStore as StoreClass;
    const path = resolve(ROOT, learnersFolder(), 'till.ts');
    const OwnTill = loadModule(path, 'Till').Till as new (store: Store) => Till;
    const store = new StateStore(file);
    return withCleanup(
      () => use(new OwnTill(store), file),
      () => void settle(() => store.close()),
    );
  });
  if ('returned' in ending) return ending.returned;
  display(note(`Your Till ${describeEnding(ending)}`));
  return NOTHING_YET;
}
