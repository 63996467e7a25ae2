// What the exercises on the learner's checkpointer.ts share.
import type { BaseCheckpointSaver } from '@langchain/langgraph-checkpoint';
import type { Store } from '../../../../chapters/starters/checkpoint-parts.js';
import { describeEnding, settleAsync } from '../../ending.js';
import { demand } from '../../exercises/trial.js';
import type { Trial } from '../../exercises/trial.js';
import { plainStore } from '../plain-store.js';
import { yourSaver } from '../your-saver.js';

export async function expectToResolve<T>(
  trial: Trial,
  story: string,
  action: () => T | Promise<T>,
): Promise<T> {
  const ending = await settleAsync(async () => action());
  if ('returned' in ending) return ending.returned as T;
  const error = describeEnding(ending);
  trial.showLine(`${story} ${error}`);
  demand(!/Not built yet/.test(error), 'This needs a part of your saver that is not built yet.');
  demand(!/cannot return a promise/.test(error), "A transaction can't await anything.");
  demand(false, 'That call should not have thrown. Its error is below.');
}

/** Opens the learner's saver on `file`. `wrap` can put a watcher between it and its store. */
export async function onYourSaver<T>(
  trial: Trial,
  file: string,
  use: (saver: BaseCheckpointSaver) => Promise<T>,
  wrap = (store: Store): Store => store,
): Promise<T> {
  const store = plainStore(file);
  try {
    return await use(await expectToResolve(trial, 'Opening it', () => yourSaver(wrap(store))));
  } finally {
    store.close();
  }
}
