export { carryTasks } from './carry-tasks.js';
export { claimRun } from './claim-run.js';
export { compaction, pagedSearch } from './history.js';
export { folderCheckpoints, handoffFile, notesFile } from './other-homes.js';
export { progressCallback } from './progress-callback.js';
export { readsBesideWriter, readTransaction } from './reading.js';
export { serverStart } from './server-start.js';
export { storedSummary } from './stored-summary.js';
