// What Units E and F import, beside the kit that all units share.
export { sweepOnTimer } from '../../../agent/graph/sweep-timer.js';
export { Refusal } from '../../../agent/refusal.js';
export { emptyWal, versionsIn } from '../../../chapters/starters/checkpoint-parts.js';
export type {
  CheckpointRow,
  Serialized,
  Store,
} from '../../../chapters/starters/checkpoint-parts.js';
export { showChatCosts } from './chat.js';
export { orderAndRestart } from './choice.js';
export type { Openers, Settings } from './choice.js';
export { graph, writeSettings } from './command.js';
export * as exercise from './exercises/index.js';
export { loadAfterASweep, replayWithWholeNumbers } from './mishaps.js';
export { bytesWritten, oneRowSaver, saveCheckpoint, threadsInFile } from './one-row.js';
export { deserialize, plainStore, serialize } from './plain-store.js';
export { fiveDays, savedThreads, sizeOnDisk } from './samples.js';
