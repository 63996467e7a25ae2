// Lucy's order, as a real LangGraph graph. Its nodes are scripted, so it needs no model and no key.
import { setTimeout as sleep } from 'node:timers/promises';
import { Annotation, Command, END, interrupt, START, StateGraph } from '@langchain/langgraph';
import type { BaseCheckpointSaver } from '@langchain/langgraph-checkpoint';

/** Each field is a channel. Two nodes write to `quotes` at once, so it says how to join them. */
const State = Annotation.Root({
  tubs: Annotation<number>,
  quotes: Annotation<string[]>({ reducer: (old, more) => [...old, ...more], default: () => [] }),
  outcome: Annotation<string>,
});

export type ShopState = Partial<typeof State.State>;
export type HistoryEntry = { id: string; step: number; next: string[]; state: ShopState };

export interface Shop {
  /** Runs until Lucy has to approve the order. */
  start(thread: string): Promise<ShopState>;
  /** Carries on after a crash. With a checkpoint's id, it replays from there as a new branch. */
  resume(thread: string, checkpointId?: string): Promise<ShopState>;
  answer(thread: string, answer: string): Promise<ShopState>;
  /** With the newest first. */
  history(thread: string): Promise<HistoryEntry[]>;
}

/** With "sync", each checkpoint is saved before the next node starts. */
function configFor(thread_id: string, checkpoint_id?: string) {
  return {
    configurable: { thread_id, ...(checkpoint_id && { checkpoint_id }) },
    durability: 'sync' as const,
  };
}

/** `onNode` is called as each node runs. For "count", it may return how many tubs are needed. */
export function openShop(
  checkpointer: BaseCheckpointSaver,
  onNode: (name: string) => number | void = () => {},
): Shop {
  const graph = new StateGraph(State)
    .addNode('count', () => ({ tubs: onNode('count') ?? 4 }))
    .addNode('askDairy', ({ tubs }) => {
      onNode('askDairy');
      return { quotes: [`dairy ${tubs * 3}`] };
    })
    .addNode('askFarm', async ({ tubs }) => {
      await sleep(20); // The farm is slower to answer.
      onNode('askFarm');
      return { quotes: [`farm ${tubs * 2}`] };
    })
    .addNode('order', ({ tubs }) => {
      const answer = interrupt(`Order ${tubs} tubs?`);
      onNode('order');
      return { outcome: answer === 'yes' ? `ordered ${tubs} tubs` : 'not ordered' };
    })
    .addEdge(START, 'count')
    .addEdge('count', 'askDairy')
    .addEdge('count', 'askFarm')
    .addEdge(['askDairy', 'askFarm'], 'order')
    .addEdge('order', END)
    .compile({ checkpointer });

  async function run(
    input: Parameters<typeof graph.invoke>[0],
    thread: string,
    from?: string,
  ): Promise<ShopState> {
    const { tubs, quotes, outcome } = await graph.invoke(input, configFor(thread, from));
    return { tubs, quotes, outcome };
  }
  return {
    start: (thread) => run({}, thread),
    resume: (thread, checkpointId) => run(null, thread, checkpointId),
    answer: (thread, answer) => run(new Command({ resume: answer }), thread),
    async history(thread) {
      const entries: HistoryEntry[] = [];
      for await (const { config, metadata, next, values } of graph.getStateHistory(
        configFor(thread),
      ))
        entries.push({
          id: config.configurable?.checkpoint_id,
          step: metadata?.step ?? 0,
          next,
          state: values,
        });
      return entries;
    },
  };
}
