// What the shop's tables hold, as a check writes it out and as the observer reads it back.
import { addFact, MOST_ROWS, show } from '../../index.ts';
import type { Connection, Facts } from '../../index.ts';
import { AUDIT } from '../shared/bystanders.ts';
import { canonicalJson, showPayload } from '../shared/json.ts';
import type { Json } from '../shared/json.ts';

/** A part that is left out is not looked at. A part that is given must match in full. */
export interface ShopState {
  stock?: Record<string, number>;
  reorderLevels?: Record<string, number>;
  events?: Record<string, Json>;
  versions?: Record<string, number>;
  /** The migration steps that have run, by the order they ran in. */
  steps?: string[];
}

export type Part = keyof ShopState;

const PARTS: Record<Part, { label: string; query: string }> = {
  stock: { label: 'tubs of', query: 'SELECT sku AS key, stock_tubs AS value FROM stock' },
  reorderLevels: {
    label: 'reorder level of',
    query: 'SELECT sku AS key, reorder_level AS value FROM stock',
  },
  events: { label: 'event', query: 'SELECT event_id AS key, payload AS value FROM events' },
  versions: {
    label: 'schema version of',
    query: 'SELECT owner AS key, version AS value FROM schema_version',
  },
  steps: {
    label: 'migration log line',
    query: 'SELECT CAST(position - 1 AS TEXT) AS key, entry AS value FROM migration_log',
  },
};

export function partsOf(state: ShopState): Part[] {
  return Object.keys(state) as Part[];
}

export function expectedFacts(state: ShopState): Facts {
  const facts: Facts = new Map();
  for (const part of partsOf(state)) {
    for (const [key, value] of Object.entries(state[part] ?? {})) {
      facts.set(
        `${PARTS[part].label} ${show(key)}`,
        part === 'events' ? canonicalJson(value) : show(value),
      );
    }
  }
  return facts;
}

export function observedFacts(connection: Connection, parts: readonly Part[]): Facts {
  const facts: Facts = new Map();
  const results = connection.allOfEach(
    parts.map((part) => `${PARTS[part].query} LIMIT ${MOST_ROWS}`),
  );
  for (const [index, part] of parts.entries()) {
    const { label } = PARTS[part];
    for (const { key, value } of results[index] ?? []) {
      // An owner at version 0 may have a row or not: the two mean the same.
      if (part === 'versions' && (value === 0 || key === AUDIT)) continue;
      addFact(facts, `${label} ${show(key)}`, part === 'events' ? showPayload(value) : show(value));
    }
  }
  return facts;
}

/** What `readStock()` must return. SQL orders text by its UTF-8 bytes. */
export function stockRows(stock: Record<string, number>): { sku: string; tubs: number }[] {
  return Object.entries(stock)
    .map(([sku, tubs]) => ({ sku, tubs }))
    .toSorted((left, right) => Buffer.compare(Buffer.from(left.sku), Buffer.from(right.sku)));
}
