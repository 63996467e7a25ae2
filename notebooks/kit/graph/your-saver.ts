// The learner's Checkpointer, read afresh from their file each time it is wanted.
import { join } from 'node:path';
import type { BaseCheckpointSaver } from '@langchain/langgraph-checkpoint';
import type { Store } from '../../../chapters/starters/checkpoint-parts.js';
import { describeEnding } from '../ending.js';
import { NOTHING_YET } from '../journal.js';
import { loadModule } from '../load-module.js';
import { newFile } from '../scratch.js';
import { display, note } from '../views/view.js';
import { learnersFolder } from '../workspace.js';
import { plainStore } from './plain-store.js';

export function yourSaver(store: Store): BaseCheckpointSaver {
  const { Checkpointer } = loadModule(join(learnersFolder(), 'checkpointer.ts'), 'Checkpointer');
  return new (Checkpointer as new (store: Store) => BaseCheckpointSaver)(store);
}

/** Runs an experiment on a new file. If the saver throws, this shows the error and returns. */
export async function withYourSaver<T>(
  experiment: (saver: BaseCheckpointSaver, store: Store) => Promise<T>,
): Promise<T | typeof NOTHING_YET> {
  const store = plainStore(newFile());
  try {
    return await experiment(yourSaver(store), store);
  } catch (threw) {
    display(note(`This experiment runs on your saver, which ${describeEnding({ threw })}`));
    return NOTHING_YET;
  } finally {
    store.close();
  }
}
