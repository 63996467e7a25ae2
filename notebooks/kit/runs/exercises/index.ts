export { carryTasks } from './carry-tasks.js';
export { claimRun } from './claim-run.js';
export { compaction, pagedSearch } from './history.js';
export { folderCheckpoints, handoffFile, notesWithRemarks } from './other-homes.js';
export { progressCallback } from './progress-callback.js';
export { readsBesideWriter, readTransaction } from './reading.js';
export { writesBesideRival } from './rivals.js';
export { serverStart } from './server-start.js';
export { storedSummary } from './stored-summary.js';
