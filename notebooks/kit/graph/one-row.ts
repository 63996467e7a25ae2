// The flawed saver that keeps everything in one row, and helpers that read that row.
import type { BaseCheckpointSaver } from '@langchain/langgraph-checkpoint';
import { OneRowSaver } from '../../../agent/graph/one-row-saver.js';
import { newFile } from '../scratch.js';
import { rowsOf, readTables } from '../read-tables.js';
import { plainStore } from './plain-store.js';

export function oneRowSaver(file: string): OneRowSaver {
  return new OneRowSaver(plainStore(file));
}

/** Saves one small checkpoint, as a graph would after a superstep. */
export async function saveCheckpoint(
  saver: BaseCheckpointSaver,
  thread: string,
  step = 1,
): Promise<void> {
  const checkpoint = {
    v: 4,
    id: `c${String(step).padStart(4, '0')}`,
    ts: '2030-05-01T10:00:00.000Z',
    channel_values: { tubs: step },
    channel_versions: { tubs: step },
    versions_seen: {},
  };
  await saver.put(
    { configurable: { thread_id: thread } },
    checkpoint,
    { source: 'loop', step, parents: {} },
    { tubs: step },
  );
}

const theRowIn = (file: string): string =>
  String(rowsOf(readTables(file), 'saver')[0]?.[2] ?? '{"storage":{}}');

/** The threads that the observer finds in the one row. */
export function threadsInFile(file: string): string {
  return Object.keys(JSON.parse(theRowIn(file)).storage).join(', ') || 'none';
}

/** The total written in a run of that many supersteps: the row's size after each, added up. */
export async function bytesWritten(supersteps: number): Promise<number> {
  const file = newFile();
  const saver = oneRowSaver(file);
  let bytes = 0;
  for (let step = 1; step <= supersteps; step++) {
    await saveCheckpoint(saver, 'order-1', step);
    bytes += theRowIn(file).length;
  }
  return bytes;
}
