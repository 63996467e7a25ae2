// What Units E and F import, beside the kit that all units share.
export { sweepOnTimer } from '../../../agent/graph/sweep-timer.js';
export { Refusal } from '../../../agent/refusal.js';
export * from '../supplied/checkpoint-parts.js';
export { graph, writeSettings } from './command.js';
export * as exercise from './exercises.js';
export { bytesWritten, oneRowSaver, saveStep, threadsInFile } from './one-row.js';
export type { Settings } from './retention-exercises.js';
export { fiveDays, removeThread, savedThreads, sizeOnDisk } from './samples.js';
