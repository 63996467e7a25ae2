// What a new process does with each answer that restore() can give.
import { catchUpWith, freshStart } from './menu-job.js';
import type { World } from './menu-job.js';
import type { Loaded, Snapshot, SnapshotStore } from './snapshot-store.js';

export type DriftPolicy = 'refresh' | 'afresh' | 'blind';

/** `found` says, for a person, what restore() answered. */
export function pickUp(
  snapshots: SnapshotStore,
  runId: string,
  world: World,
  onDrift: DriftPolicy,
): { from: Snapshot; found: string } {
  try {
    const loaded = snapshots.restore(runId, world.folder);
    return loaded
      ? { from: loaded.snapshot, found: 'all is well' }
      : { from: freshStart(), found: 'no snapshot' };
  } catch (error) {
    const { code, message } = error as Error & { code?: string };
    if (code === 'DAMAGED_SNAPSHOT') return { from: freshStart(), found: message };
    // That includes UNSUPPORTED_SNAPSHOT: a newer program has this run, so we must leave it alone.
    if (code !== 'WORLD_CHANGED') throw error;
    const { snapshot } = snapshots.load(runId) as Loaded;
    if (onDrift === 'blind') return { from: snapshot, found: message };
    return {
      from: onDrift === 'afresh' ? freshStart() : catchUpWith(snapshot, world),
      found: message,
    };
  }
}
