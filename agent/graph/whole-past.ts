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
