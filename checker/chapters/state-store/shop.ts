// The starting points that most checks share.
import type { Lab } from '../../index.ts';
import { shopAtVersion } from './schema.ts';
import { newFile } from './shop-file.ts';
import type { Journal } from '../shared/database-file.ts';
import type { ShopFile } from './shop-file.ts';
import { Store } from './store.ts';
import type { StoreOptions } from './store.ts';

const FLAVOURS = [
  'mango',
  'pistachio',
  'hazelnut',
  'lemon',
  'coffee',
  'cherry',
  'coconut',
  'caramel',
  'fig',
  'mint',
  'peach',
  'ginger',
];

/** A count of one product, and the event that reports it. */
export interface Count {
  id: string;
  sku: string;
  tubs: number;
  event: { sku: string; tubs: number };
}

/** Three counts from the seed, with different ids, products and numbers. */
export function drawCounts(lab: Lab): [Count, Count, Count] {
  const [firstFlavour, firstId, firstTubs] = [
    lab.draw(FLAVOURS.length),
    lab.draw(900),
    lab.draw(40),
  ];
  const count = (index: number): Count => {
    const sku = FLAVOURS[(firstFlavour + index) % FLAVOURS.length] as string;
    const tubs = 3 + firstTubs + 7 * index;
    return { id: `e${10 + firstId + index}`, sku, tubs, event: { sku, tubs } };
  };
  return [count(0), count(1), count(2)];
}

export function drawOwner(lab: Lab): string {
  return `${['deliveries', 'rota', 'recipes', 'loyalty'][lab.draw(4)]}${lab.draw(90) + 10}`;
}

export interface Shop {
  file: ShopFile;
  store: Store;
}

/** A shop with one product on the shelf, and an event id that has not been used. */
export type StockedShop = Shop & Omit<Count, 'event'>;

interface Setting {
  /** The store finds an empty file in this mode. Otherwise it finds no file. */
  journal?: Journal;
  options?: StoreOptions;
}

/** A new experiment, with tables made by the store's own `initialize()`. */
export async function openShop(lab: Lab, { journal, options }: Setting = {}): Promise<Shop> {
  const file = await newFile(lab);
  if (journal) file.create(journal);
  return { file, store: await Store.open(file, options) };
}

export async function stockedShop(lab: Lab, setting?: Setting): Promise<StockedShop> {
  const shop = await openShop(lab, setting);
  const [{ id, sku, tubs }] = drawCounts(lab);
  shop.file.put({ stock: { [sku]: tubs } });
  return { ...shop, id, sku, tubs };
}

/** A new experiment, around a file made from exactly the contract's statements. */
export async function contractFile(lab: Lab, version: number, journal: Journal): Promise<ShopFile> {
  const file = await newFile(lab);
  const keys = { stock: ['sku'], events: ['event_id'] };
  file.createShared(journal, `a shop at schema version ${version}`, shopAtVersion(version), keys);
  return file;
}

/** Where the acceptance examples start: Lucy has counted 2 vanilla, as event e1. */
export const LUCYS_COUNT = { stock: { vanilla: 2 }, events: { e1: { sku: 'vanilla', tubs: 2 } } };

/**
 * For a call that will meet a lock. A store that ignores the option waits better-sqlite3's own five
 * seconds, and is allowed to here, so that the mistake costs only the checks about waiting.
 */
export const IMPATIENT = { options: { busyTimeoutMs: 0 }, allowance: { waitMs: 5000 } };

/** After a failure: the shelf is as it was, no lock is held, and the store is fit for use. */
export async function expectNextCallWorks({
  file,
  store,
  id,
  sku,
  tubs,
}: StockedShop): Promise<void> {
  file.expectNoLock();
  file.expect({ stock: { [sku]: tubs } });
  await store.recordStock(id, `more ${sku}`, 1);
  file.expect({ stock: { [sku]: tubs, [`more ${sku}`]: 1 } });
}
