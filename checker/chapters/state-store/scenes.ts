// Calls that are ready to be interrupted, each with the rows it should leave written out.
import { ensure, Thrown } from '../../index.ts';
import type { Breach, Lab, Remote, Scene, Stage } from '../../index.ts';
import { PROMISES } from './promises.ts';
import { listOf, loggedStep } from './schema.ts';
import { agreedFacts, newFile, SET_TUBS } from './shop-file.ts';
import type { Journal } from '../shared/database-file.ts';
import type { ShopFile } from './shop-file.ts';
import type { ShopState } from './shop-state.ts';
import { contractFile, drawCounts, drawOwner, openShop } from './shop.ts';
import type { Count } from './shop.ts';
import { Store } from './store.ts';

/** With a `refusal`, the undisturbed call is meant to throw. */
function scene(
  file: ShopFile,
  act: () => Promise<Remote>,
  done: ShopState,
  refusal?: string,
  breach?: Breach,
): Scene {
  return {
    file,
    act,
    factsOf: agreedFacts,
    expectDone(result) {
      if (result instanceof Thrown && !refusal) throw result;
      ensure(
        !refusal || result instanceof Thrown,
        `The call returned, where it had to throw ${refusal}.`,
      );
      file.expect(done, undefined, breach);
    },
  };
}

/** A scene is played many times over, and has to get the same values each time. */
function withSameDraws(
  build: (lab: Lab, counts: [Count, Count, Count], owner: string) => Promise<Scene>,
): Stage {
  let drawn: [[Count, Count, Count], string] | undefined;
  return (lab) => build(lab, ...(drawn ??= [drawCounts(lab), drawOwner(lab)]));
}

export function firstInitialize(): Stage {
  return async (lab) => {
    const file = await newFile(lab);
    const store = await Store.construct(file);
    return scene(file, () => store.initialize(), { stock: {}, events: {}, versions: { shop: 2 } });
  };
}

/** `initialize()` on a file at version 1, which it upgrades, or at version 3, which it refuses. */
export function laterInitialize(version: 1 | 3, journal: Journal): Stage {
  return withSameDraws(async (lab, [{ id, sku, tubs, event }]) => {
    const file = await contractFile(lab, version, journal);
    const rows = { stock: { [sku]: tubs }, events: { [id]: event } };
    file.put(rows);
    const store = await Store.construct(file);
    const done = { ...rows, reorderLevels: { [sku]: 0 }, versions: { shop: Math.max(version, 2) } };
    return scene(
      file,
      () => store.initialize(),
      done,
      version === 3 ? 'UNSUPPORTED_SCHEMA' : undefined,
    );
  });
}

/** Two more steps for an owner at version `from`. */
export function migration(from: 0 | 1, journal: Journal): Stage {
  return withSameDraws(async (lab, _counts, owner) => {
    const file = await newFile(lab);
    file.create(journal);
    const store = await Store.construct(file);
    const steps = ['a', 'b', 'c'].slice(0, from + 2);
    const list = listOf(...steps.map(loggedStep));
    if (from > 0) await store.migrate(owner, list.slice(0, from));
    return scene(file, () => store.migrate(owner, list), {
      steps,
      versions: { [owner]: list.length },
    });
  });
}

/** `recordStock()` in a shop that has one count already. */
export function counting(
  kind: 'recount' | 'new product' | 'replay' | 'conflict' | 'vetoed',
  journal: Journal,
): Stage {
  return withSameDraws(async (lab, [old, fresh]) => {
    const { file, store } = await openShop(lab, { journal });
    const rows = { stock: { [old.sku]: 1 }, events: { [old.id]: old.event } };
    file.put(rows);
    if (kind === 'replay')
      return scene(
        file,
        () => store.recordStock(old.id, old.sku, old.tubs),
        rows,
        undefined,
        PROMISES.replay,
      );
    if (kind === 'conflict')
      return scene(file, () => store.recordStock(old.id, old.sku, 0), rows, 'EVENT_CONFLICT');
    if (kind === 'vetoed') {
      file.write(
        "CREATE TRIGGER veto BEFORE INSERT ON events BEGIN SELECT RAISE(ABORT, 'closed'); END",
      );
      return scene(file, () => store.recordStock(fresh.id, old.sku, 0), rows, 'SQLITE_CONSTRAINT');
    }
    const sku = kind === 'recount' ? old.sku : fresh.sku;
    return scene(file, () => store.recordStock(fresh.id, sku, fresh.tubs), {
      stock: { ...rows.stock, [sku]: fresh.tubs },
      events: { ...rows.events, [fresh.id]: { sku, tubs: fresh.tubs } },
    });
  });
}

/** `immediate()` with work that writes, appends an event, reads and writes again. */
export function transfer(journal: Journal): Stage {
  return withSameDraws(async (lab, [from, to]) => {
    const { file, store } = await openShop(lab, { journal });
    file.put({ stock: { [from.sku]: from.tubs, [to.sku]: to.tubs } });
    const event = { from: from.sku, to: to.sku };
    const act = (): Promise<Remote> =>
      store.immediate(async (sql) => {
        await sql(SET_TUBS, from.tubs - 1, from.sku);
        await store.appendEvent(from.id, event);
        const rows = await store.readStock();
        ensure(
          Array.isArray(rows.data) && rows.data.length === 2,
          `readStock() returned ${rows}, with two products in the file.`,
        );
        await sql(SET_TUBS, to.tubs + 1, to.sku);
      });
    const stock = { [from.sku]: from.tubs - 1, [to.sku]: to.tubs + 1 };
    return scene(file, act, { stock, events: { [from.id]: event } });
  });
}
