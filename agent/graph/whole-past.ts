// The contract leaves a DeltaChannel's past to the framework, so a learner's saver is guarded here.
import type { RunnableConfig } from '@langchain/core/runnables';
import { BaseCheckpointSaver } from '@langchain/langgraph-checkpoint';
import type { CheckpointTuple } from '@langchain/langgraph-checkpoint';
import { Refusal } from '../refusal.js';

/**
 * The framework rebuilds a DeltaChannel by walking back through the thread, to its last snapshot.
 * It takes a checkpoint that was swept for the thread's start, and goes on with half a value.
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

/** A checkpoint is put soon after its first writes. Older ones belong to threads that have stopped. */
const MOST_CHECKPOINTS = 1000;

function keyOf({ configurable = {} }: RunnableConfig): string {
  const { thread_id: thread, checkpoint_ns: ns = '', checkpoint_id: id } = configurable;
  return JSON.stringify([String(thread), ns, id]);
}

/**
 * A checkpoint's writes can reach the saver before it does. A sweep in between would take them and
 * leave no gap for refuseLostPasts() to find, so they are sent again once it is saved.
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
