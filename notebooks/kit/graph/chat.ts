// A graph whose one channel grows at every superstep, and what that costs the learner's saver.
import { Annotation, BinaryOperatorAggregate, END, START, StateGraph } from '@langchain/langgraph';
import type { BaseChannel } from '@langchain/langgraph';
import type { BaseCheckpointSaver } from '@langchain/langgraph-checkpoint';
import { NOTHING_YET } from '../journal.js';
import { showTable } from '../views/grid.js';
import { withYourSaver } from './your-saver.js';

const MESSAGE = 'x'.repeat(200);
const CONFIG = { configurable: { thread_id: 'chat' } };

type MakeChannel = () => BaseChannel<string[], unknown>;

const ordinaryChannel: MakeChannel = () =>
  new BinaryOperatorAggregate<string[]>(
    (old, more) => [...old, ...more],
    () => [],
  );

/** Runs the chat, loads its latest state, and returns how many checkpoints that load fetched. */
async function chatAndLoad(
  saver: BaseCheckpointSaver,
  supersteps: number,
  channel: MakeChannel,
): Promise<number> {
  const chat = new StateGraph(Annotation.Root({ messages: channel }))
    .addNode('say', () => ({ messages: [MESSAGE] }))
    .addEdge(START, 'say')
    .addConditionalEdges('say', ({ messages }) => (messages.length < supersteps ? 'say' : END))
    .compile({ checkpointer: saver });
  await chat.invoke({ messages: [] }, { ...CONFIG, recursionLimit: 999, durability: 'sync' });

  const fetched = new Set<unknown>();
  const getTuple = saver.getTuple.bind(saver);
  saver.getTuple = async (config) => {
    const tuple = await getTuple(config);
    fetched.add(tuple?.checkpoint.id);
    return tuple;
  };
  await chat.getState(CONFIG);
  return fetched.size;
}

/** Shows a table for 25, 50 and 100 supersteps, and returns two of its columns in words. */
export async function showChatCosts(
  channel = ordinaryChannel,
): Promise<{ stored: string; fetched: string }> {
  const rows: [supersteps: number, values: number, writes: number, fetched: number][] = [];
  for (const supersteps of [25, 50, 100]) {
    const row = await withYourSaver<(typeof rows)[number]>(async (saver, store) => {
      const fetched = await chatAndLoad(saver, supersteps, channel);
      const kilobytesIn = (table: string): number => {
        const sql = `SELECT round(total(length(bytes)) / 1000) FROM ${table}`;
        return store.read((db) => db.prepare(sql).pluck().get() as number);
      };
      return [supersteps, kilobytesIn('channel_values'), kilobytesIn('writes'), fetched];
    });
    if (row === NOTHING_YET) return { stored: NOTHING_YET, fetched: NOTHING_YET };
    rows.push(row);
  }
  const headings = ['supersteps', 'values, kB', 'writes, kB', 'checkpoints read by one load'];
  showTable('A chat that gains 200 bytes at each superstep', headings, rows);
  return {
    stored: rows.map(([supersteps, values]) => `${values} kB after ${supersteps}`).join(', '),
    fetched: rows.map(([supersteps, , , count]) => `${count} after ${supersteps}`).join(', '),
  };
}
