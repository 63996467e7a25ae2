import { READ_UNDER_THE_LOCK, rivalAtEveryStatement } from '../../../index.ts';
import type { Aftermath, Check, Lab, Race, Remote, Rival } from '../../../index.ts';
import { READ } from '../reading.ts';
import {
  APPENDED,
  CONFLICT,
  DONE,
  DUPLICATE,
  rivalCount,
  rivalMigration,
  TOO_NEW,
} from '../rival.ts';
import { listOf, loggedStep, SHOP_STEPS } from '../schema.ts';
import { JOURNALS } from '../../shared/database-file.ts';
import { newFile, SET_TUBS } from '../shop-file.ts';
import type { ShopFile } from '../shop-file.ts';
import { expectedFacts, partsOf } from '../shop-state.ts';
import type { ShopState } from '../shop-state.ts';
import { contractFile, drawCounts, drawOwner, openShop } from '../shop.ts';
import { Store } from '../store.ts';

/** How the store's call ends, how the rival's ends, and what the file then holds. */
type Order = [yours: string, rival: string, state: ShopState];

function aftermath([yours, rival, state]: Order): Aftermath {
  return { yours, rival, facts: expectedFacts(state) };
}

function race(
  file: ShopFile,
  act: Race['act'],
  rival: Rival,
  yoursFirst: Order,
  rivalFirst: Order,
): Race {
  const observe: Race['observe'] = () => file.facts(partsOf(yoursFirst[2]));
  return {
    act,
    rival,
    observe,
    yoursFirst: aftermath(yoursFirst),
    rivalFirst: aftermath(rivalFirst),
  };
}

async function raceToInitialize(lab: Lab): Promise<void> {
  for (const [from, rivalVersion, journal] of [
    [0, 1, 'DELETE'],
    [0, 2, 'WAL'],
    [0, 3, 'WAL'],
    [1, 2, 'DELETE'],
    [1, 3, 'DELETE'],
  ] as const) {
    await rivalAtEveryStatement(lab, async () => {
      const file = from === 0 ? await newFile(lab) : await contractFile(lab, from, journal);
      if (from === 0) file.create(journal);
      const store = await Store.construct(file);
      const versions = { shop: Math.max(2, rivalVersion) };
      const state = { versions, reorderLevels: {}, events: {} };
      return race(
        file,
        () => store.initialize(),
        rivalMigration(file, 'shop', SHOP_STEPS.slice(0, rivalVersion)),
        [DONE, rivalVersion < 2 ? TOO_NEW : DONE, state],
        [rivalVersion > 2 ? TOO_NEW : DONE, DONE, state],
      );
    });
  }
}

async function raceToMigrate(lab: Lab): Promise<void> {
  const owner = drawOwner(lab);
  const names = ['a', 'b', 'c', 'd'];
  const steps = names.map(loggedStep);
  for (const [from, rivalVersion, journal] of [
    [0, 3, 'DELETE'],
    [1, 2, 'WAL'],
    [1, 4, 'DELETE'],
  ] as const) {
    await rivalAtEveryStatement(lab, async () => {
      const file = await newFile(lab);
      file.create(journal);
      const store = await Store.construct(file);
      if (from > 0) await store.migrate(owner, listOf(...steps.slice(0, from)));
      const highest = Math.max(3, rivalVersion);
      const state = { versions: { [owner]: highest }, steps: names.slice(0, highest) };
      return race(
        file,
        () => store.migrate(owner, listOf(...steps.slice(0, 3))),
        rivalMigration(file, owner, steps.slice(0, rivalVersion)),
        [DONE, rivalVersion < 3 ? TOO_NEW : DONE, state],
        [rivalVersion > 3 ? TOO_NEW : DONE, DONE, state],
      );
    });
  }
}

async function raceToCount(lab: Lab): Promise<void> {
  const [{ id, sku, tubs, event }, other] = drawCounts(lab);
  const theirs = { sku, tubs: other.tubs };
  const holding = (count: number, events: ShopState['events']): ShopState => ({
    stock: { [sku]: count },
    events,
  });
  const both = { [id]: event, [other.id]: theirs };
  const cases: [rivalId: string, rivalTubs: number, Order, Order][] = [
    [
      id,
      tubs,
      [APPENDED, DUPLICATE, holding(tubs, { [id]: event })],
      [DUPLICATE, APPENDED, holding(tubs, { [id]: event })],
    ],
    [
      id,
      other.tubs,
      [APPENDED, CONFLICT, holding(tubs, { [id]: event })],
      [CONFLICT, APPENDED, holding(other.tubs, { [id]: theirs })],
    ],
    [
      other.id,
      other.tubs,
      [APPENDED, APPENDED, holding(other.tubs, both)],
      [APPENDED, APPENDED, holding(tubs, both)],
    ],
  ];
  for (const [rivalId, rivalTubs, yoursFirst, rivalFirst] of cases) {
    // With the count already on the shelf, a store might decide too early that it needn't write.
    for (const [journal, stock] of [
      ['WAL', {}],
      ['DELETE', { [sku]: tubs }],
    ] as const) {
      await rivalAtEveryStatement(lab, async () => {
        const { file, store } = await openShop(lab, { journal });
        if (journal === 'DELETE') file.put({ stock });
        return race(
          file,
          () => store.recordStock(id, sku, tubs),
          rivalCount(file, rivalId, sku, rivalTubs),
          yoursFirst,
          rivalFirst,
        );
      });
    }
  }
}

async function raceToSell(lab: Lab): Promise<void> {
  const [{ id, sku, tubs }, other] = drawCounts(lab);
  const delivered = { [other.id]: { sku, tubs: other.tubs } };
  for (const journal of JOURNALS) {
    await rivalAtEveryStatement(lab, async () => {
      const { file, store } = await openShop(lab, { journal });
      file.put({ stock: { [sku]: tubs } });
      const sellOne = (): Promise<Remote> =>
        store.immediate(async (sql) => {
          const left = Number(await sql('SELECT stock_tubs FROM stock WHERE sku = ?', sku)) - 1;
          await sql(SET_TUBS, left, sku);
          await store.appendEvent(id, { left });
        });
      return race(
        file,
        sellOne,
        rivalCount(file, other.id, sku, other.tubs),
        [
          DONE,
          APPENDED,
          { stock: { [sku]: other.tubs }, events: { ...delivered, [id]: { left: tubs - 1 } } },
        ],
        [
          DONE,
          APPENDED,
          {
            stock: { [sku]: other.tubs - 1 },
            events: { ...delivered, [id]: { left: other.tubs - 1 } },
          },
        ],
      );
    });
  }
}

const RACES = [
  {
    id: 'rival-in-initialize',
    method: 'initialize',
    rule: 'V3',
    needs: 'first-morning',
    run: raceToInitialize,
  },
  {
    id: 'rival-in-migrate',
    method: 'migrate',
    rule: 'V3',
    needs: 'runs-the-steps-due',
    run: raceToMigrate,
  },
  {
    id: 'rival-in-record-stock',
    method: 'recordStock',
    rule: 'S2',
    needs: 'event-beside-each-count',
    run: raceToCount,
  },
  {
    id: 'rival-in-immediate',
    method: 'immediate',
    rule: 'T1',
    needs: 'appends-an-event',
    run: raceToSell,
  },
];

export const rivalChecks: Check[] = RACES.map(({ method, rule, ...rest }) => ({
  ...rest,
  rules: ['I3', rule],
  claim: `Whichever statement of ${method}() another writer gets in before, the two calls take turns`,
  points: 1,
  hint: READ_UNDER_THE_LOCK,
  read: READ.interruption,
}));
