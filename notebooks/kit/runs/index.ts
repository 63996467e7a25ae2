// What Unit C imports, beside the kit that all units share.
export { Refusal as RunError } from '../../../agent/refusal.js';
export { newRun, RESTOCK_TASKS, restockAgent } from '../../../agent/runs/agent.js';
export { Dairy } from '../../../agent/runs/dairy.js';
export { drive } from '../../../agent/runs/drive.js';
export { tokensIn } from '../../../agent/runs/planner.js';
export type { Planner } from '../../../agent/runs/planner.js';
export { AGENT_STATUSES, expectStatus } from '../../../agent/runs/run-store.js';
export type { AgentStatus, Progress, Run, Step, Task } from '../../../agent/runs/run-store.js';
export * from '../supplied/run-rows.js';
export * as exercise from './exercises.js';
export { FIGS_COUNTED, longHistory, mondaysRun } from './samples.js';
export { withServer } from './server.js';
