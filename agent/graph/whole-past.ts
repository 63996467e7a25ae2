// Protects a DeltaChannel's history from sweeps. The contract doesn't ask this of a learner's saver.
import type { RunnableConfig } from '@langchain/core/runnables';
import { BaseCheckpointSaver } from '@langchain/langgraph-checkpoint';
import type { CheckpointTuple } from '@langchain/langgraph-checkpoint';
import { Refusal } from '../refusal.js';

/**
 * The framework rebuilds a DeltaChannel by walking back through the thread, to its last snapshot.
 * If a checkpoint on the way has been swept, it stops there and returns half a value. Throw instead.
 */
export function refuseLostPasts(saver: BaseCheckpointSaver): void {
  const walkBack = BaseCheckpointSaver.prototype.getDeltaChannelHistory;
  saver.getDeltaChannelHistory = (wanted) => {
    async function getTuple(config: RunnableConfig): Promise<CheckpointTuple | undefined> {
      const { thread_id: thread, checkpoint_id: id } = config.configurable ?? {};
      const tuple = await saver.getTuple(config);
      if (tuple || !id) return tuple;
      const message = `${wanted.channels.join(', ')} can't be rebuilt: thread ${thread} has lost its past`;
      throw new Refusal('PAST_REMOVED', message);
    }
    return walkBack.call(Object.create(saver, { getTuple: { value: getTuple } }), wanted);
  };
}

/** How many checkpoints' writes to remember. Older ones belong to threads that have stopped. */
const MOST_CHECKPOINTS = 1000;

function keyOf({ configurable = {} }: RunnableConfig): string {
  const { thread_id: thread, checkpoint_ns: ns = '', checkpoint_id: id } = configurable;
  return JSON.stringify([String(thread), ns, id]);
}

/**
 * Writes can reach the saver before their checkpoint. A sweep in between would delete them without
 * refuseLostPasts() noticing, so they are sent again once the checkpoint is saved.
 */
export function resendEarlyWrites(saver: BaseCheckpointSaver): void {
  const [put, putWrites] = [saver.put.bind(saver), saver.putWrites.bind(saver)];
  const sent = new Map<string, Parameters<typeof putWrites>[]>();
  saver.putWrites = (...call) => {
    const key = keyOf(call[0]);
    const calls = sent.get(key) ?? [];
    calls.push(call);
    sent.set(key, calls);
    if (sent.size > MOST_CHECKPOINTS) sent.delete(sent.keys().next().value as string);
    return putWrites(...call);
  };
  saver.put = async (parent, ...rest) => {
    const saved = await put(parent, ...rest);
    for (const call of sent.get(keyOf(saved)) ?? []) await putWrites(...call);
    sent.delete(keyOf(saved));
    sent.delete(keyOf(parent));
    return saved;
  };
}
