// Runs Lucy's real graph on whichever saver the learner's chooseSaver() picks.
import { mkdirSync, readdirSync } from 'node:fs';
import { dirname, resolve, sep } from 'node:path';
import { MemorySaver } from '@langchain/langgraph-checkpoint';
import type { BaseCheckpointSaver } from '@langchain/langgraph-checkpoint';
import { JsonFileSaver } from '../../../agent/graph/json-file-saver.js';
import { openShop } from '../../../agent/graph/shop-graph.js';
import type { Shop } from '../../../agent/graph/shop-graph.js';
import { Refusal } from '../../../agent/refusal.js';
import { describeEnding } from '../ending.js';
import { newFolder } from '../scratch.js';
import { plainStore } from './plain-store.js';
import type { PlainStore } from './plain-store.js';
import { yourSaver } from './your-saver.js';

export type Settings = { saver?: string; path?: string };

export interface Openers {
  memory(): BaseCheckpointSaver;
  json(path: string): BaseCheckpointSaver;
  /** The learner's own Checkpointer. */
  sqlite(path: string): BaseCheckpointSaver;
}

export type Choose = (settings: Settings, data: string, open: Openers) => BaseCheckpointSaver;

/** One life of the program: it chooses a saver, uses the graph, and closes what it opened. */
export async function withChoice<T>(
  choose: Choose,
  settings: Settings,
  data: string,
  use: (shop: Shop) => Promise<T>,
): Promise<T> {
  const stores: PlainStore[] = [];
  // A mistaken path must not leave files among the learner's own.
  function inData(path: string): string {
    if (!resolve(path).startsWith(data + sep))
      throw new Refusal('OUTSIDE_DATA', 'that path is not in the data folder');
    mkdirSync(dirname(path), { recursive: true });
    return path;
  }
  const open: Openers = {
    memory: () => new MemorySaver(),
    json: (path) => new JsonFileSaver(inData(path)),
    sqlite(path) {
      const store = plainStore(inData(path));
      stores.push(store);
      return yourSaver(store);
    },
  };
  try {
    return await use(openShop(choose(settings, data, open)));
  } finally {
    for (const store of stores) store.close();
  }
}

export function filesIn(data: string): string[] {
  return readdirSync(data, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => resolve(parentPath, name).slice(data.length + 1))
    .map((path) => path.split(sep).join('/'))
    .sort();
}

async function approve(shop: Shop): Promise<string | undefined> {
  const isKnown = (await shop.history('order-1')).length > 0;
  return isKnown ? (await shop.answer('order-1', 'yes')).outcome : 'the order is forgotten';
}

/** Starts an order, opens the saver again, and approves the order if it is still there. */
export async function orderAndRestart(choose: Choose, settings: Settings): Promise<void> {
  const data = newFolder();
  const outcome = await withChoice(choose, settings, data, (shop) => shop.start('order-1'))
    .then(() => withChoice(choose, settings, data, approve))
    .catch((threw) => `it ${describeEnding({ threw })}`);
  console.log(
    `${JSON.stringify(settings)}: ${outcome}. Files: ${filesIn(data).join(', ') || 'none'}`,
  );
}
