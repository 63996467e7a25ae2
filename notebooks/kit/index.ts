// What the notebooks import. tslab compiles this folder with TypeScript 5.0, as CommonJS, so its
// imports end in .js and it does without import.meta.
export { checkStore, checkWithoutTransaction } from './check-store.js';
export { crashTimeline } from './crash-timeline.js';
export { attempt } from './ending.js';
export * as exercise from './exercises/index.js';
export { observe } from './observe.js';
export { powerCut } from './power-cut/index.js';
export { predict, reveal } from './predictions.js';
export { runProgram } from './program.js';
export { connect, newFile, newFolder } from './scratch.js';
export type { Connection } from './scratch.js';
export { catchUp } from './catch-up.js';
export { lucysShop, shopAtVersion } from './shop.js';
export { checkCopy, copyStore } from './store-copy.js';
export { withStore } from './store.js';
export type { Migration, Store, Transactions } from './store.js';
export { countTubs } from './supplied/count-tubs.js';
export type { CountResult } from './supplied/count-tubs.js';
export { showTable } from './views/grid.js';
export { workOn } from './workspace.js';
