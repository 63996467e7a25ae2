import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openShop } from '../../agent/graph/shop-graph.ts';
import { Checkpointer } from '../../solutions/checkpointer.ts';
import { StateStore } from '../../solutions/state-store.ts';
import { read } from '../../tools/lessons/make.ts';
import { Checkpointer as Other } from '../corpus/checkpointer/right/base.ts';
import { scratch } from '../support/scratch.ts';

function storeOn(path) {
  const store = new StateStore(path, { busyTimeoutMs: 0 });
  onTestFinished(() => store.close());
  return store;
}

test('solutions/checkpoint-parts.ts is up to date: run `npm run generate`', () => {
  expect(read('solutions/checkpoint-parts.ts')).toBe(read('chapters/starters/checkpoint-parts.ts'));
});

test('it finishes an order that another right saver began', async () => {
  const path = join(scratch(), 'checkpoints.db');
  const before = openShop(new Other(storeOn(path)));
  await before.start('order-1');
  const after = openShop(new Checkpointer(storeOn(path)));
  expect(await after.history('order-1')).toEqual(await before.history('order-1'));
  expect((await after.answer('order-1', 'yes')).outcome).toBe('ordered 4 tubs');
});

test('it reads while another connection holds the write lock', async () => {
  const path = join(scratch(), 'checkpoints.db');
  const shop = openShop(new Checkpointer(storeOn(path)));
  await shop.start('order-1');
  storeOn(path)
    .read((db) => db)
    .exec('BEGIN IMMEDIATE');
  expect((await shop.history('order-1'))[0].next).toEqual(['order']);
});

test('it refuses to count on from a channel version that is text', () => {
  const saver = new Checkpointer(storeOn(join(scratch(), 'checkpoints.db')));
  expect(() => saver.getNextVersion('00000002.0.5')).toThrow("is another saver's");
});
