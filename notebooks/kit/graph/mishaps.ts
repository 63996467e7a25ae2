// Two ways in which a saver that shares values between checkpoints can go wrong, on a real graph.
import { Annotation, START, StateGraph } from '@langchain/langgraph';
import { BaseCheckpointSaver } from '@langchain/langgraph-checkpoint';
import { openShop } from '../../../agent/graph/shop-graph.js';
import { show } from '../ending.js';
import { withYourSaver } from './your-saver.js';

/** Counts 4 tubs, replays to count 9, and approves the order. Says what each branch then has. */
export function replayWithWholeNumbers(): Promise<string> {
  return withYourSaver(async (saver) => {
    saver.getNextVersion = BaseCheckpointSaver.prototype.getNextVersion;
    const [first, second] = [openShop(saver, () => 4), openShop(saver, () => 9)];
    await first.start('order-1');
    const history = await first.history('order-1');
    const beforeCount = history.find(({ next }) => next[0] === 'count');
    await second.resume('order-1', beforeCount?.id);
    const { outcome } = await second.answer('order-1', 'yes');
    const old = (await first.history('order-1')).find(({ id }) => id === history[0]?.id);
    return `${outcome}, and the old branch says that it counted ${old?.state.tubs}`;
  });
}

function hideUnchangedValues(saver: BaseCheckpointSaver): void {
  const put = saver.put.bind(saver);
  saver.put = (config, checkpoint, metadata, newVersions) => {
    const changed = Object.entries(checkpoint.channel_values).filter(
      ([name]) => name in newVersions,
    );
    const channel_values = Object.fromEntries(changed);
    return put(config, { ...checkpoint, channel_values }, metadata, newVersions);
  };
}

/**
 * The thread is removed while a node is running. Returns the state that a resume would load.
 * With `onlyChanges`, put() is shown no unchanged value, so even a finished saver loses them.
 */
export function loadAfterASweep({ onlyChanges = false } = {}): Promise<string> {
  return withYourSaver(async (saver) => {
    if (onlyChanges) hideUnchangedValues(saver);
    const config = { configurable: { thread_id: 'order-1' } };
    const State = Annotation.Root({ menu: Annotation<string>, tubs: Annotation<number> });
    const slow = new StateGraph(State)
      .addNode('count', async () => {
        await saver.deleteThread('order-1');
        return { tubs: 4 };
      })
      .addEdge(START, 'count')
      .compile({ checkpointer: saver });
    const inMemory = await slow.invoke({ menu: 'fig, mint' }, { ...config, durability: 'sync' });
    const { values } = await slow.getState(config);
    return `The graph ended with ${show(inMemory)}, and the file has ${show(values)}.`;
  });
}
