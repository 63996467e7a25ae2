// What Unit C imports, beside the kit that all units share.
export { newRun, RESTOCK_TASKS, restockAgent } from '../../../agent/runs/agent.js';
export { Dairy } from '../../../agent/runs/dairy.js';
export { drive } from '../../../agent/runs/drive.js';
export { tokensIn } from '../../../agent/runs/planner.js';
export type { Planner } from '../../../agent/runs/planner.js';
export type { Progress, Task } from '../../../agent/runs/run-store.js';
export * from '../supplied/run-parts.js';
export * as exercise from './exercises.js';
export { existingRun, FIGS_COUNTED, longHistory, mondaysRun, runRow } from './samples.js';
export { withServer } from './server.js';
