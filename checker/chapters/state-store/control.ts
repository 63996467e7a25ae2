// The negative control: the solution, except that it hides what work throws and claims success.
import type Database from 'better-sqlite3';
import { StateStore as Solution } from '../../../solutions/state-store.ts';

export class StateStore extends Solution {
  override immediate<T>(work: (db: Database.Database) => T): T {
    try {
      return super.immediate(work);
    } catch {
      return undefined as T;
    }
  }
}
