// The negative control: it saves a run, and keeps the run's steps only in memory. Learners are
// given this file, so it has only what its two checks call.
import type { StateStore } from '../shared/support.ts';
import type { Progress, Run, Task } from './model.ts';

export class RunStore {
  private readonly store: StateStore;
  private readonly unsaved: Progress[] = [];

  constructor(store: StateStore) {
    this.store = store;
  }

  save({ id, goal, status, shift, stepCount, state }: Run, tasks: readonly Task[] = []): void {
    this.store.immediate((db) => {
      const row = [id, goal, status, shift, stepCount, JSON.stringify(state)];
      db.prepare('INSERT INTO runs VALUES (?, ?, ?, ?, ?, ?)').run(row);
      const addTask = db.prepare(
        'INSERT INTO tasks VALUES (?, :name, :criteria, :status, :attempts)',
      );
      for (const task of tasks) addTask.run(id, task);
    });
  }

  saveStep(_id: string, _shift: number, progress: Progress): void {
    this.unsaved.push(progress);
  }
}
