// What the parts of Unit G import, beside the kit that all units share.
export * as exercise from './exercises/index.js';
export { planOf, showRows } from './queries.js';
export { lucysPayroll, lucysRota } from './samples.js';
