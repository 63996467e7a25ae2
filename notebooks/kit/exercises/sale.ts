// Unit A's last problem.
import { isDeepStrictEqual } from 'node:util';
import { readTables } from '../read-tables.js';
import { newFile, withConnection } from '../scratch.js';
import { usingStore } from '../store.js';
import type { Store } from '../store.js';
import {
  demandWorkingStore,
  expectToRecord,
  hasEvent,
  tryFailingWrites,
  tubsOf,
  withRival,
} from './own-store.js';
import { demand, runExercise } from './trial.js';
import type { Trial } from './trial.js';

type RecordSale = (store: Store, saleId: string, sku: string, tubs: number) => unknown;
type Sell = (file: string, saleId: string, sku: string, tubs: number) => unknown;

const SPECIAL = "Lucy's special";

function newShop(): string {
  const file = newFile();
  usingStore(file, (store) => {
    store.initialize();
    store.recordStock('e1', 'vanilla', 7);
    store.recordStock('e2', SPECIAL, 4);
  });
  return file;
}

function tryGoodSales(trial: Trial, sell: Sell): void {
  const file = newShop();
  expectToRecord(trial, 'Selling 2 vanilla as s1', file, () => sell(file, 's1', 'vanilla', 2));
  demand(
    tubsOf(file, 'vanilla') === 5,
    'There were 7 vanilla and 2 were sold, so 5 should be left.',
  );
  demand(tubsOf(file, SPECIAL) === 4, 'Selling vanilla changed another flavour too.');
  demand(
    hasEvent(file, 's1', { sku: 'vanilla', sold: 2 }),
    "The history should have an event s1, whose payload is { sku: 'vanilla', sold: 2 }.",
  );
  trial.keep();
  trial.watch(`Selling the last 4 of ${SPECIAL}`, file, () => sell(file, 's2', SPECIAL, 4));
  demand(
    tubsOf(file, SPECIAL) === 0 && hasEvent(file, 's2', { sku: SPECIAL, sold: 4 }),
    'Lucy may sell her last tub, whatever the flavour is called. That leaves a count of 0, and an event.',
  );
}

function tryImpossibleSale(trial: Trial, sell: Sell): void {
  const file = newShop();
  const before = readTables(file);
  const ending = trial.watch('Selling 8 vanilla', file, () => sell(file, 's1', 'vanilla', 8));
  demand('threw' in ending, "Lucy hasn't got 8 vanilla, and the caller was not told.");
  demand(
    isDeepStrictEqual(readTables(file), before),
    'The sale was refused, and left something in the file.',
  );
  trial.keepLine('Selling 8 vanilla was refused, and left no trace.');
}

function trySaleBesideRival(trial: Trial, sell: Sell): void {
  const file = newShop();
  let soldByRival = 0;
  function sellOne(): void {
    soldByRival += 1;
    withConnection(file, (db) => {
      db.exec("UPDATE stock SET stock_tubs = stock_tubs - 1 WHERE sku = 'vanilla'");
      db.prepare('INSERT INTO events (event_id, payload) VALUES (?, ?)').run(
        `other-till-${soldByRival}`,
        JSON.stringify({ sku: 'vanilla', sold: 1 }),
      );
    });
  }
  trial.expectToWork('Selling 2 vanilla, while another till sells too,', file, () =>
    withRival(sellOne, () => sell(file, 's1', 'vanilla', 2)),
  );
  const left = 7 - soldByRival - 2;
  demand(
    tubsOf(file, 'vanilla') === left,
    `Of 7 tubs, another till sold ${soldByRival} just before your transaction began, and you sold 2, so ${left} should be left. The count that you read was out of date.`,
  );
}

export function sale(recordSale: RecordSale): void {
  function sell(file: string, saleId: string, sku: string, tubs: number): unknown {
    return usingStore(file, (store) => recordSale(store, saleId, sku, tubs));
  }
  runExercise('sale', 'A sale happens whole, or not at all.', (trial) => {
    demandWorkingStore();
    tryGoodSales(trial, sell);
    tryImpossibleSale(trial, sell);
    tryFailingWrites(trial, newShop, (file) => sell(file, 's1', 'vanilla', 2));
    trySaleBesideRival(trial, sell);
  });
}
