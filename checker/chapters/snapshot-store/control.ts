// The negative control: the solution, except that it never looks at a checksum.
import { SnapshotStore as Solution } from '../../../solutions/snapshot-store.ts';
import type { Loaded, Store } from '../../../solutions/snapshot-store.ts';

export class SnapshotStore extends Solution {
  private readonly trusted: Store;

  constructor(store: Store) {
    super(store);
    this.trusted = store;
  }

  override load(runId: string): Loaded | undefined {
    const sql = 'SELECT body FROM snapshots WHERE run_id = ? ORDER BY number DESC';
    const body = this.trusted.immediate((db) => db.prepare(sql).pluck().get(runId));
    return typeof body === 'string' ? { snapshot: JSON.parse(body), skipped: 0 } : undefined;
  }
}
