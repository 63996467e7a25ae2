// What the parts of Unit C import, beside the kit that all units share.
export { newRun, RESTOCK_TASKS, restockAgent } from '../../../agent/runs/agent.js';
export { Dairy } from '../../../agent/runs/dairy.js';
export { drive } from '../../../agent/runs/drive.js';
export type { OnProgress } from '../../../agent/runs/drive.js';
export { tokensIn } from '../../../agent/runs/planner.js';
export type { Planner } from '../../../agent/runs/planner.js';
export type {
  AgentStatus,
  Context,
  Progress,
  Run,
  Step,
  Task,
} from '../../../agent/runs/run-store.js';
export type { RunStore as Runs } from '../../../agent/runs/run-store.js';
export { RunError } from '../../../chapters/starters/run-store.js';
export * as exercise from './exercises/index.js';
export type { Page } from './exercises/history.js';
export type { Summarize } from './exercises/stored-summary.js';
export type { Disk } from './exercises/whole-files.js';
export { showFinished } from './finished-code.js';
export { withGit } from './git.js';
export type { Git } from './git.js';
export { withRuns } from './own-stores.js';
export { cakeShop, FIGS_COUNTED, longHistory, mondaysRun } from './samples.js';
export { withServer } from './server.js';
export type { ServerParts } from './server.js';
