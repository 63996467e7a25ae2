export { carryOver } from './carry-over.js';
export { claimRun } from './claim-run.js';
export { compaction, searchedHistory } from './history.js';
export { gitCheckpoints, handoffFile, notesFile } from './other-homes.js';
export { ownServer } from './own-server.js';
export { progressCallback } from './progress-callback.js';
export { readsBesideWriter, readTransaction } from './reading.js';
