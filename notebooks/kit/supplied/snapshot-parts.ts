// For cells: the same helpers, under the same names, that learner/snapshot-store.ts supplies.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import type { Snapshot } from '../../../agent/snapshots/snapshot-store.js';

export { Refusal as SnapshotError } from '../../../agent/refusal.js';

export type SnapshotRow = { body: string; checksum: string };
export const VERSION = 1;

export function filesIn(folder: string): Map<string, Buffer> {
  const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort();
  const files = paths.filter((path) => statSync(join(folder, path)).isFile());
  return new Map(
    files.map((path) => [path.split(sep).join('/'), readFileSync(join(folder, path))]),
  );
}

export function pack(_key: string, value: unknown): unknown {
  if (value instanceof Set) return { $set: [...value] };
  return value instanceof Map ? { $map: [...value] } : value;
}

export function unpack(_key: string, value: unknown): unknown {
  const { $set, $map } = (value ?? {}) as { $set?: unknown; $map?: unknown };
  if (Array.isArray($set)) return new Set($set);
  return Array.isArray($map) ? new Map($map) : value;
}

export function fromBody(body: string): Snapshot {
  const { goal, step, steps, memory, files } = JSON.parse(body, unpack);
  return { goal, step, steps, memory, files };
}
