// Your Checkpointer. Replace each "Not built yet", and run `npm run check -- --chapter 4` to see
// what comes next. Add any functions that you want. A tag such as (K2) is a rule in
// docs/contract-4.md. The tables, the row types and list() are supplied, in checkpoint-parts.ts.
import { setTimeout as sleep } from 'node:timers/promises';
import type { RunnableConfig } from '@langchain/core/runnables';
import type * as graph from '@langchain/langgraph-checkpoint';
import * as parts from './checkpoint-parts.ts';
import type { Connection, Place, Serialized } from './checkpoint-parts.ts';

export class Checkpointer extends parts.SaverBase {
  /** Afterwards the file has parts.TABLES, under the owner 'checkpoints' (K1). */
  constructor(store: parts.Store, serde?: graph.SerializerProtocol) {
    super(store, serde);
    throw new Error('Not built yet: the constructor (checker step 1)');
  }

  /** The checkpoint, its new values and its thread's time are all saved, or none is (K2, K3). */
  async put(
    config: RunnableConfig,
    checkpoint: graph.Checkpoint,
    metadata: graph.CheckpointMetadata,
    newVersions: graph.ChannelVersions,
  ): Promise<RunnableConfig> {
    const { thread, ns, id: parent } = parts.placeIn(config, 'thread_id');
    const saved = parts.configFor({ thread, ns, id: checkpoint.id }); // What put() returns.
    throw new Error('Not built yet: put (checker step 1)');
  }

  /** Each write, a [channel, value], is saved with its thread's time, or none is (K5). */
  async putWrites(
    config: RunnableConfig,
    writes: graph.PendingWrite[],
    task: string,
    path = '',
  ): Promise<void> {
    const { thread, ns, id } = parts.placeIn(config, 'thread_id', 'checkpoint_id');
    const rows: (Serialized & { channel: string; position: number })[] = [];
    for (const [index, [channel, value]] of writes.entries()) {
      const position = parts.positionOf(channel, index);
      rows.push({ channel, position, ...(await this.serialize(value)) });
    }
    throw new Error('Not built yet: putWrites (checker step 1)');
  }

  /** The checkpoint `id`, or the latest if that is null, as it was at one moment (G1, G2, Z3). */
  async getTuple(config: RunnableConfig): Promise<graph.CheckpointTuple | undefined> {
    if (config.configurable?.thread_id === undefined) return undefined;
    const { thread, ns, id } = parts.placeIn(config);
    throw new Error('Not built yet: getTuple (checker step 2)');
  }

  /** All of this thread goes, or none of it, and no other thread changes (G6). */
  async deleteThread(thread: string): Promise<void> {
    throw new Error('Not built yet: deleteThread (checker step 2)');
  }

  /** A channel version above `current`, that no other branch is ever given (K4). */
  override getNextVersion(current: number | undefined): number {
    throw new Error('Not built yet: getNextVersion (checker step 3)');
  }

  /** Removes whole threads that are due. Says how many, and what is left on disk (A1 to A5). */
  async sweep(retention: parts.Retention): Promise<{ threads: number; bytes: number }> {
    const { maxAgeMs, maxBytes, batchSize, vacuum } = parts.withDefaults(retention);
    throw new Error('Not built yet: sweep (checker step 5)');
  }
}

/** Supplied: a checkpoint's pending writes, in the order in which the graph applies them. */
function writesOf(db: Connection, row: parts.CheckpointRow): parts.WriteRow[] {
  const sql = `SELECT * FROM writes WHERE thread_id = ? AND ns = ? AND checkpoint_id = ?
    ORDER BY task_path, task_id, position`;
  return db.prepare(sql).all(row.thread_id, row.ns, row.checkpoint_id) as parts.WriteRow[];
}
