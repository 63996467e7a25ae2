// The negative control: it stores deliveries, and remembers their ids only in memory. Learners are
// given this file, so it has only what its two checks call.
import type { StateStore } from '../shared/support.ts';

const TABLE = 'CREATE TABLE till_stock (place, sku, tubs)';

export class Till {
  private readonly store: StateStore;
  private readonly seen = new Set<string>();

  constructor(store: StateStore) {
    this.store = store;
    store.migrate('till', [{ sql: '' }, { sql: TABLE }]);
  }

  receive(id: string, ...row: unknown[]): string {
    if (this.seen.has(id)) return 'duplicate';
    this.seen.add(id);
    this.store.immediate((db) => db.prepare('INSERT INTO till_stock VALUES (?, ?, ?)').run(row));
    return 'done';
  }
}
