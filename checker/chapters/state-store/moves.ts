// The moves that random stories are made of, and how each is played against store and model.
import { expectReturn, expectThrow } from '../../index.ts';
import type { Lab, Remote } from '../../index.ts';
import { Model } from './model.ts';
import type { Verdict } from './model.ts';
import { PROMISES } from './promises.ts';
import { rivalCount } from './rival.ts';
import { SET_TUBS } from './shop-file.ts';
import { stockRows } from './shop-state.ts';
import type { Json } from '../shared/json.ts';
import { openShop } from './shop.ts';
import { accident, Store } from './store.ts';
import type { Sql } from './store.ts';

export type InnerMove =
  | { kind: 'append'; id: string; payload: Json }
  | { kind: 'set'; sku: string; tubs: number }
  | { kind: 'read' };

export type Move =
  | { kind: 'count' | 'rival count'; id: string; sku: string; tubs: number }
  | { kind: 'bad count'; sku: string; tubs: number }
  | { kind: 'transaction'; moves: InnerMove[]; throws: boolean }
  | { kind: 'read' | 'reopen' };

function expectVerdict(call: Promise<Remote>, verdict: Verdict): Promise<unknown> {
  return verdict === 'conflict' ? expectThrow(call, 'EVENT_CONFLICT') : expectReturn(call, verdict);
}

async function playInner(move: InnerMove, store: Store, sql: Sql, model: Model): Promise<unknown> {
  if (move.kind === 'read') return expectReturn(store.readStock(), stockRows(model.state.stock));
  if (move.kind === 'append')
    return expectVerdict(
      store.appendEvent(move.id, move.payload),
      model.append(move.id, move.payload),
    );
  if (model.stock.has(move.sku)) model.stock.set(move.sku, move.tubs);
  return sql(SET_TUBS, move.tubs, move.sku);
}

export async function playStory(lab: Lab, moves: readonly Move[]): Promise<void> {
  const shop = await openShop(lab);
  const { file } = shop;
  let { store } = shop;
  const model = new Model();

  for (const move of moves) {
    switch (move.kind) {
      case 'count': {
        const verdict = model.record(move.id, move.sku, move.tubs);
        await expectVerdict(store.recordStock(move.id, move.sku, move.tubs), verdict);
        if (verdict === 'duplicate') file.expect(model.state, undefined, PROMISES.replay);
        break;
      }
      case 'rival count': {
        const rival = rivalCount(file, move.id, move.sku, move.tubs);
        lab.note(`Another program ${rival.description}.`);
        rival.write();
        model.record(move.id, move.sku, move.tubs);
        break;
      }
      case 'bad count':
        await expectThrow(store.recordStock('unused', move.sku, move.tubs));
        break;
      case 'transaction': {
        const undo = model.checkpoint();
        const call = store.immediate(async (sql) => {
          for (const inner of move.moves) await playInner(inner, store, sql, model);
          if (move.throws) throw await accident(lab);
        });
        await (move.throws ? expectThrow(call).then(undo) : call);
        break;
      }
      case 'read':
        await expectReturn(store.readStock(), stockRows(model.state.stock));
        break;
      case 'reopen':
        await store.close();
        store = await Store.open(file);
        break;
    }
    file.expect(model.state);
  }
}
