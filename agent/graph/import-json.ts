// Moves a JSON file's checkpoints into another saver. Every part is safe to repeat, so after a
// crash the import simply runs again.
import { existsSync, renameSync } from 'node:fs';
import { WRITES_IDX_MAP } from '@langchain/langgraph-checkpoint';
import type { BaseCheckpointSaver, PendingWrite } from '@langchain/langgraph-checkpoint';
import type { JsonFileSaver } from './json-file-saver.js';

const isSpecial = (channel: string): number => Number(channel in WRITES_IDX_MAP);

async function copyWrites(from: JsonFileSaver, to: BaseCheckpointSaver): Promise<void> {
  for (const [key, byPosition] of Object.entries(from.writes)) {
    const [thread_id, checkpoint_ns, checkpoint_id] = JSON.parse(key) as string[];
    // Only the order of a task's ordinary writes matters, and it is in their keys: "task,position".
    const inOrder = Object.entries(byPosition)
      .sort(([left], [right]) => left.localeCompare(right, 'en', { numeric: true }))
      .map(([, write]) => write);
    inOrder.sort((left, right) => isSpecial(left[1]) - isSpecial(right[1]));
    for (const task of new Set(inOrder.map(([id]) => id))) {
      const own = inOrder.filter(([id]) => id === task);
      const writes: PendingWrite[] = [];
      for (const [, channel, bytes] of own)
        writes.push([channel, await from.serde.loadsTyped('json', bytes)]);
      await to.putWrites(
        { configurable: { thread_id, checkpoint_ns, checkpoint_id } },
        writes,
        task,
        own[0]?.[3],
      );
    }
  }
}

/** Returns how many checkpoints there were. */
export async function importCheckpoints(
  from: JsonFileSaver,
  to: BaseCheckpointSaver,
): Promise<number> {
  const newestFirst = [];
  for await (const tuple of from.list({})) newestFirst.push(tuple);
  for (const { config, parentConfig, checkpoint, metadata } of newestFirst.reverse()) {
    const root = { configurable: { ...config.configurable, checkpoint_id: undefined } };
    // Pass every channel as new. The saver skips the channel versions that it already has.
    await to.put(parentConfig ?? root, checkpoint, metadata as never, checkpoint.channel_versions);
  }
  await copyWrites(from, to);
  return newestFirst.length;
}

/** Left in place, the file would be imported at every start, and bring swept threads back. */
export function setAside(path: string): void {
  let name = `${path}.imported`;
  for (let copy = 2; existsSync(name); copy++) name = `${path}.imported-${copy}`;
  renameSync(path, name);
}
