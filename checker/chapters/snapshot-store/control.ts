// The negative control: it never looks at a checksum. Learners are given this file, so it has only
// what its two checks call.
import type { StateStore } from '../shared/support.ts';

export class SnapshotStore {
  private readonly store: StateStore;

  constructor(store: StateStore) {
    this.store = store;
  }

  load(runId: string): { snapshot: unknown; skipped: number } | undefined {
    const sql = 'SELECT body FROM snapshots WHERE run_id = ? ORDER BY number DESC';
    const body = this.store.immediate((db) => db.prepare(sql).pluck().get(runId));
    return typeof body === 'string' ? { snapshot: JSON.parse(body), skipped: 0 } : undefined;
  }
}
