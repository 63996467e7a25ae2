// What runs beside the learner's saver: a store to build on, and Lucy's real graph.
import type { BaseCheckpointSaver } from '@langchain/langgraph-checkpoint';
import type { Shop } from '../../../agent/graph/shop-graph.ts';

export { StateStore } from '../shared/support.ts';

/** The graph is loaded only for the checks that run it. */
export async function inShop(
  saver: BaseCheckpointSaver,
  onNode: (name: string) => number | void,
  method: keyof Shop,
  ...args: [string, string]
): Promise<unknown> {
  const { openShop } = await import('../../../agent/graph/shop-graph.ts');
  return openShop(saver, onNode)[method](...args);
}
