// The observer, taught the shop's tables.
import { readFileSync, writeFileSync } from 'node:fs';
import { expectFacts } from '../../harness/facts.ts';
import type { Facts } from '../../harness/facts.ts';
import type { Lab } from '../../harness/lab.ts';
import { Observer } from '../../harness/observer.ts';
import { AGREED_COLUMNS } from './schema.ts';
import { expectedFacts, observedFacts, partsOf } from './shop-state.ts';
import type { Part, ShopState } from './shop-state.ts';

export type Journal = 'WAL' | 'DELETE';
export const JOURNALS: readonly Journal[] = ['DELETE', 'WAL'];

export const SET_TUBS = 'UPDATE stock SET stock_tubs = ? WHERE sku = ?';
export const ADD_STOCK = 'INSERT INTO stock (sku, stock_tubs) VALUES (?, ?)';
export const ADD_EVENT = 'INSERT INTO events (event_id, payload) VALUES (?, ?)';

/** A sweep starts from the same file many times, and copying it is quicker than making it. */
const madeBefore = new Map<string, Buffer>();

export class ShopFile extends Observer {
  /** Makes the file before any store has seen it. `description` completes "The file is …". */
  create(journal: Journal, description = 'empty', sql = ''): void {
    const recipe = `PRAGMA journal_mode = ${journal}; BEGIN; ${sql}; COMMIT`;
    writeFileSync(this.path, madeBefore.get(recipe) ?? '');
    if (!madeBefore.has(recipe)) {
      this.run(recipe);
      this.stepAside();
      madeBefore.set(recipe, readFileSync(this.path));
    }
    this.lab.note(
      `The file is ${description}, ${journal === 'WAL' ? 'in WAL mode' : 'with a rollback journal'}.`,
    );
  }

  /** Adds rows, as another program would. */
  put(state: Pick<ShopState, 'stock' | 'events' | 'reorderLevels'>): void {
    const facts = [...expectedFacts(state)].map(([label, value]) => `${label} = ${value}`);
    this.lab.note(
      `The observer stores ${facts.length > 4 ? `${facts.length} rows` : facts.join(', ')}.`,
    );
    this.connect((connection) => {
      connection.run('BEGIN IMMEDIATE');
      for (const row of Object.entries(state.stock ?? {})) connection.run(ADD_STOCK, ...row);
      for (const [id, payload] of Object.entries(state.events ?? {})) {
        connection.run(ADD_EVENT, id, JSON.stringify(payload));
      }
      for (const [sku, level] of Object.entries(state.reorderLevels ?? {})) {
        connection.run('UPDATE stock SET reorder_level = ? WHERE sku = ?', level, sku);
      }
      connection.run('COMMIT');
    });
  }

  /** Runs one statement as another program would, and says so in the story. */
  write(sql: string, ...params: unknown[]): void {
    this.lab.note(`The observer runs: ${withValues(sql, params)}`);
    this.run(sql, ...params);
  }

  facts(parts: readonly Part[]): Facts {
    return this.connect((connection) => observedFacts(connection, parts));
  }

  expect(
    state: ShopState,
    message = 'The file does not hold what it should.',
    advice?: string,
  ): void {
    expectFacts(expectedFacts(state), this.facts(partsOf(state)), message, advice);
  }
}

/** For the story only. Statements that are run always get their values as parameters. */
export function withValues(sql: string, params: readonly unknown[]): string {
  const values = params.values();
  return sql.replaceAll('?', () => {
    const { value } = values.next();
    return typeof value === 'string' ? `'${value.replaceAll("'", "''")}'` : String(value ?? 'NULL');
  });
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
