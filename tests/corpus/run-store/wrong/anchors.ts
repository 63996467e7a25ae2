// Text of ../right/base.ts that edits in more than one file look for.
export const FIELD = 'private readonly store: Store;';
export const GET = 'return this.store.immediate((db) => readRun(db, id));';
export const ADD_TASKS = 'for (const task of tasks) addTask(db, run.id, task);';
export const SAVE_STEP =
  'return this.store.immediate((db) => addProgress(db, id, shift, progress));';
export const RESUME = 'return this.update(id, resumed);';
export const COMPLETE = 'return this.store.immediate((db) =>\n      changeRun(';
export const CONTEXT = 'return this.store.immediate((db) => ({';
