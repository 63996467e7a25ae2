// A DeltaChannel is stored as its writes, all along the thread, and now and then as a snapshot.
import { join } from 'node:path';
import {
  Annotation,
  Command,
  DeltaChannel,
  END,
  interrupt,
  START,
  StateGraph,
} from '@langchain/langgraph';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { openSaver } from '../../agent/graph/open-saver.ts';
import { Checkpointer } from '../../solutions/checkpointer.ts';
import { StateStore } from '../../solutions/state-store.ts';
import { Checkpointer as Learners } from '../corpus/checkpointer/right/beginner-longhand.ts';
import { scratch } from '../support/scratch.ts';

const REFUSED = { code: 'PAST_REMOVED', message: expect.stringMatching(/sold .*monday/) };
const joined = (old, writes) => [...old, ...writes.flat()];

const SAVERS = {
  'the solution': (store) => new Checkpointer(store),
  "a learner's, from openSaver()": async (store) =>
    (await openSaver({}, scratch(), () => ({ saver: new Learners(store) }))).saver,
};

/** Each sale is a step. The thread is swept during the sale numbered `sweptAt`. */
async function openShop(whose, { sales, sweptAt = -1, snapshotFrequency = 100, isNested = false }) {
  const store = new StateStore(join(scratch(), 'checkpoints.db'));
  onTestFinished(() => store.close());
  const saver = await SAVERS[whose](store);
  function sweep() {
    store.immediate((db) => db.exec('UPDATE threads SET touched_at = 0'));
    return saver.sweep({ maxAgeMs: 60_000 });
  }
  const State = Annotation.Root({ sold: () => new DeltaChannel(joined, { snapshotFrequency }) });
  const selling = new StateGraph(State)
    .addNode('sell', async ({ sold }) => {
      if (sold.length === sweptAt) expect(await sweep()).toMatchObject({ threads: 1 });
      return { sold: [sold.length] };
    })
    .addNode('cashUp', () => ({ sold: [interrupt('Any more?')] }))
    .addEdge(START, 'sell')
    .addConditionalEdges('sell', ({ sold }) => (sold.length < sales ? 'sell' : 'cashUp'))
    .addEdge('cashUp', END);
  const whole = isNested
    ? new StateGraph(State).addNode('day', selling.compile()).addEdge(START, 'day')
    : selling;
  return { store, saver, sweep, graph: whole.compile({ checkpointer: saver }) };
}

const SETTINGS = Object.keys(SAVERS).flatMap((whose) =>
  ['sync', 'async', 'exit'].map((durability) => [whose, durability]),
);

describe.for(SETTINGS)('%s, with durability %s', ([whose, durability]) => {
  const config = { configurable: { thread_id: 'monday' }, durability };
  const resume = (graph) => graph.invoke(new Command({ resume: 'last' }), config);

  test.for([false, true])('a thread that is kept is whole (nested: %s)', async (isNested) => {
    const { graph } = await openShop(whose, { sales: 3, isNested });
    await graph.invoke({ sold: [] }, config);
    expect(await resume(graph)).toEqual({ sold: [0, 1, 2, 'last'] });
    await graph.updateState(config, { sold: ['late'] });
    expect((await graph.getState(config)).values.sold).toEqual([0, 1, 2, 'last', 'late']);
  });

  test('a thread that is swept while it runs is refused by name', async () => {
    const { graph } = await openShop(whose, { sales: 2, sweptAt: 3 });
    await graph.invoke({ sold: [] }, config);
    await resume(graph);
    await graph.invoke({ sold: [] }, config);
    await expect(graph.getState(config)).rejects.toMatchObject(REFUSED);
    await expect(resume(graph)).rejects.toMatchObject(REFUSED);
  });

  test('so is one that is swept just as it is being loaded', async () => {
    const { graph, saver, sweep } = await openShop(whose, { sales: 3 });
    await graph.invoke({ sold: [] }, config);
    const latest = await saver.getTuple(config);
    vi.spyOn(saver, 'getTuple').mockImplementationOnce(() => sweep().then(() => latest));
    await expect(resume(graph)).rejects.toMatchObject(REFUSED);
  });
});

test.for([0, 1, 2, 3, 4, 5])(
  'swept in sale %i, it is whole if a snapshot followed',
  async (sweptAt) => {
    const { graph } = await openShop('the solution', { sales: 6, sweptAt, snapshotFrequency: 5 });
    const config = { configurable: { thread_id: 'monday' } };
    await graph.invoke({ sold: [] }, config);
    const resumed = await graph
      .invoke(new Command({ resume: 'last' }), config)
      .catch((error) => error);
    expect(resumed).toMatchObject(sweptAt < 5 ? { sold: [0, 1, 2, 3, 4, 5, 'last'] } : REFUSED);
  },
);

test('writes that are swept before their checkpoint is saved are not lost', async () => {
  const { graph, store } = await openShop("a learner's, from openSaver()", { sales: 3 });
  const immediate = store.immediate.bind(store);
  const isEarly = 'SELECT 1 FROM writes WHERE NOT EXISTS (SELECT 1 FROM checkpoints)';
  let sweeps = 0;
  // As another process's sweep would, between two of the saver's transactions.
  store.immediate = (work) => {
    immediate((db) => {
      if (!db.prepare(isEarly).get()) return;
      db.exec('DELETE FROM writes; DELETE FROM threads');
      sweeps += 1;
    });
    return immediate(work);
  };
  const config = { configurable: { thread_id: 'monday' }, durability: 'exit' };
  await graph.invoke({ sold: [] }, config);
  expect(sweeps).toBeGreaterThan(0);
  expect((await graph.getState(config)).values.sold).toEqual([0, 1, 2]);
});
