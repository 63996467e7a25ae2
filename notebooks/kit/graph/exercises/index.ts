export { saverFromSettings } from './choosing.js';
export { noLostFavourite } from './favourites.js';
export { heartbeat } from './heartbeat.js';
export { loadBesideAWriter } from './loading.js';
export { atomicPut, atomicWrites, checkpointRow } from './saving.js';
export { politeSweep } from './sweeping.js';
export { unusedValues } from './unused-values.js';
export { whoIsWaiting } from './waiting.js';
