// Reads and writes the shop's tables, as the observer.
import { sameFacts, WRONG_DATA } from '../../index.ts';
import type { Facts, Lab, Observer } from '../../index.ts';
import { DatabaseFile, NOT_AS_IT_SHOULD_BE } from '../shared/database-file.ts';
import { AGREED_COLUMNS } from './schema.ts';
import { expectedFacts, observedFacts, partsOf } from './shop-state.ts';
import type { Part, ShopState } from './shop-state.ts';

export const SET_TUBS = 'UPDATE stock SET stock_tubs = ? WHERE sku = ?';
export const ADD_STOCK = 'INSERT INTO stock (sku, stock_tubs) VALUES (?, ?)';
export const ADD_EVENT = 'INSERT INTO events (event_id, payload) VALUES (?, ?)';

/** The shop's version and a default reorder level are not data, so a mistake in them is not harm. */
const isData = ([label, value]: [string, string]): boolean =>
  label !== "schema version of 'shop'" &&
  !(label.startsWith('reorder level') && ['0', 'null'].includes(value));
const dataOf = (facts: Facts): Facts => new Map([...facts].filter(isData));

export class ShopFile extends DatabaseFile {
  /** Adds rows, as another program would. */
  put(state: Pick<ShopState, 'stock' | 'events' | 'reorderLevels'>): void {
    const facts = [...expectedFacts(state)].map(([label, value]) => `${label} = ${value}`);
    this.lab.note(
      `The observer stores ${facts.length > 4 ? `${facts.length} rows` : facts.join(', ')}.`,
    );
    this.transaction((connection) => {
      const events = Object.entries(state.events ?? {});
      connection.runForEach(ADD_STOCK, Object.entries(state.stock ?? {}));
      connection.runForEach(
        ADD_EVENT,
        events.map(([id, payload]) => [id, JSON.stringify(payload)]),
      );
      for (const [sku, level] of Object.entries(state.reorderLevels ?? {})) {
        connection.run('UPDATE stock SET reorder_level = ? WHERE sku = ?', level, sku);
      }
    });
  }

  facts(parts: readonly Part[]): Facts {
    return this.connect((connection) => observedFacts(connection, parts));
  }

  expect(state: ShopState, message = NOT_AS_IT_SHOULD_BE, breach = WRONG_DATA): void {
    const [expected, observed] = [expectedFacts(state), this.facts(partsOf(state))];
    const isHarmless = sameFacts(dataOf(expected), dataOf(observed));
    this.expectRows(expected, observed, message, isHarmless ? undefined : breach);
  }
}

/** The whole schema, and the rows in the columns that the contract and the checks speak of. */
export function agreedFacts(file: Observer): Facts {
  return file.snapshot((table) => AGREED_COLUMNS[table] ?? []);
}

/** Starts a new experiment, around a path where nothing exists yet. */
export async function newFile(lab: Lab, name = 'shop.db'): Promise<ShopFile> {
  await lab.newExperiment();
  return new ShopFile(lab, lab.newPath(name));
}
