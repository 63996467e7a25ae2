// The shop as two maps in memory: a model of the contract to compare a store with.
import { canonicalJson } from '../shared/json.ts';
import type { Json } from '../shared/json.ts';
import type { ShopState } from './shop-state.ts';

export type Verdict = 'appended' | 'duplicate' | 'conflict';

export class Model {
  stock = new Map<string, number>();
  events = new Map<string, Json>();

  get state(): Required<Pick<ShopState, 'stock' | 'events'>> {
    return { stock: Object.fromEntries(this.stock), events: Object.fromEntries(this.events) };
  }

  append(id: string, payload: Json): Verdict {
    if (this.events.has(id)) {
      return canonicalJson(this.events.get(id)) === canonicalJson(payload)
        ? 'duplicate'
        : 'conflict';
    }
    this.events.set(id, payload);
    return 'appended';
  }

  record(id: string, sku: string, tubs: number): Verdict {
    const verdict = this.append(id, { sku, tubs });
    if (verdict === 'appended') this.stock.set(sku, tubs);
    return verdict;
  }

  /** Returns a function that restores the present state. */
  checkpoint(): () => void {
    const [stock, events] = [new Map(this.stock), new Map(this.events)];
    return () => Object.assign(this, { stock, events });
  }
}
