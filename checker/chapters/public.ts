// `durable-state-workbook/chapters`: the built-in chapters, and the helpers that their checks use.
export { CHAPTERS } from './index.ts';

export { stateStoreChapter } from './state-store/chapter.ts';
export { drawCounts, openShop, stockedShop } from './state-store/shop.ts';

export { runStoreChapter } from './run-store/chapter.ts';
export { Runs } from './run-store/runs.ts';
export { drawPair } from './run-store/samples.ts';

export { snapshotStoreChapter } from './snapshot-store/chapter.ts';
export { drawSamples } from './snapshot-store/samples.ts';
export { Snapshots } from './snapshot-store/snapshots.ts';

export { checkpointerChapter } from './checkpointer/chapter.ts';
export { drawThread, wholeThread } from './checkpointer/samples.ts';
export { Saver } from './checkpointer/saver.ts';

export { tillChapter } from './till/chapter.ts';
export { Tills } from './till/tills.ts';

// For any assignment. Chapter 5 uses these, the entry, and nothing else.
export { asItIs, fields, inAnyOrder, tidied } from './shared/answers.ts';
export { VERSION_TABLE } from './shared/database-file.ts';
export { upTo } from './shared/edges.ts';
export { SUPPORT } from './shared/on-a-store.ts';
export { randomStoryCheck } from './shared/random-stories.ts';
