import { join } from 'node:path';
import { Annotation, END, START, StateGraph } from '@langchain/langgraph';
import { expect, test } from 'vitest';
import { Checkpointer } from '../../solutions/checkpointer.ts';
import { StateStore } from '../../solutions/state-store.ts';
import { start } from '../support/command.ts';
import { scratch } from '../support/scratch.ts';

const SWEEPER = `
  import { Checkpointer } from './solutions/checkpointer.ts';
  import { StateStore } from './solutions/state-store.ts';
  const saver = new Checkpointer(new StateStore(process.argv[1], { busyTimeoutMs: 60000 }));
  for (;;) {
    if ((await saver.sweep({ maxAgeMs: 0, batchSize: 1 })).threads > 0) console.log('swept');
    await new Promise((resolve) => setTimeout(resolve, 5));
  }`;

test('while another process sweeps it away again and again, a running thread is whole or absent', async () => {
  const path = join(scratch(), 'checkpoints.db');
  const store = new StateStore(path, { busyTimeoutMs: 60_000 });
  const saver = new Checkpointer(store);
  const sweeper = start(['--import', 'tsx', '--input-type=module', '-e', SWEEPER, path]);
  const config = { configurable: { thread_id: 'live' }, recursionLimit: 1e6, durability: 'sync' };
  const menus = [];
  const isEnough = () => sweeper.output.stdout.split('swept').length > 10;

  await new StateGraph(Annotation.Root({ menu: Annotation(), step: Annotation() }))
    .addNode('work', async ({ step }) => {
      const tuple = await saver.getTuple(config);
      if (tuple) menus.push(tuple.checkpoint.channel_values.menu);
      expect(sweeper.output.stderr).toBe('');
      await new Promise((resolve) => setTimeout(resolve, 2));
      return { step: step + 1 };
    })
    .addEdge(START, 'work')
    .addConditionalEdges('work', () => (isEnough() ? END : 'work'))
    .compile({ checkpointer: saver })
    .invoke({ menu: 'fig', step: 0 }, config);
  store.close();
  expect(new Set(menus)).toEqual(new Set(['fig']));
});
