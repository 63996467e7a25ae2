// Random stories for a Checkpointer. After every move, the whole file is compared with the model.
import * as fc from 'fast-check';
import { expectReturn, withBreach } from '../../index.ts';
import type { Lab } from '../../index.ts';
import { asItIs, fields, tidied } from '../shared/answers.ts';
import { movesOf } from '../shared/random-moves.ts';
import { Model } from './model.ts';
import { PROMISES } from './promises.ts';
import { configOf, HOUR_MS, metadataOf, pointAt } from './samples.ts';
import type { Point, Write } from './samples.ts';
import { Saver, TUPLE } from './saver.ts';

// Few names, so that moves keep running into one another. Every name may hold an apostrophe.
const place = {
  thread: fc.constantFrom("t1's", "t1's", "t1's", "T1's", 't1'),
  ns: fc.constantFrom('', "Lucy's"),
  id: fc.constantFrom('c1', 'c2', "c3's"),
};
const channel = fc.constantFrom('tubs', 'menu', "Lucy's");
const value = fc.constantFrom<unknown>(1, null, "Lucy's", new Uint8Array([255, 0]), { tubs: 2 }, 0);
const write = fc.tuple(fc.oneof(channel, fc.constantFrom('__error__', '__interrupt__')), value);

const put = fc.record({
  kind: fc.constant('put'),
  ...place,
  parent: fc.option(place.id, { nil: undefined, freq: 4 }),
  step: fc.constantFrom(1, 2, 0),
  /** A change with no value empties its channel. */
  changes: fc.array(fc.tuple(channel, fc.array(value, { maxLength: 1, size: 'max' })), {
    maxLength: 3,
  }),
});
const call = fc.oneof(
  { weight: 6, arbitrary: put },
  {
    weight: 4,
    arbitrary: fc.record({
      kind: fc.constant('putWrites'),
      ...place,
      writes: fc.array(write, { minLength: 1, maxLength: 3 }),
      task: fc.constantFrom('a', 'a', "lucy's"),
      path: fc.constantFrom('', '~pull', "~lucy's"),
    }),
  },
  { weight: 4, arbitrary: fc.record({ kind: fc.constantFrom('latest', 'named'), ...place }) },
  {
    weight: 3,
    arbitrary: fc.record({
      kind: fc.constantFrom('delete', 'sweep', 'grow old', 'grow old', 'reopen'),
      ...place,
    }),
  },
);
const list = fc.record({
  kind: fc.constant('list'),
  ...place,
  scope: fc.constantFrom('namespace', 'thread', 'file'),
  limit: fc.constantFrom(undefined, 1, 2, 0),
  filter: fc.constantFrom(undefined, undefined, { step: 0 }, { source: 'loop', step: 2 }),
  hasBefore: fc.boolean(),
  meanwhile: call,
  isLeftOpen: fc.boolean(),
});

export const stories = fc.record({
  tables: fc.constantFrom('contract', 'contract', 'own'),
  /** Another program has saved these before the story starts. */
  opening: fc.array(put, { maxLength: 8, size: 'max' }),
  moves: movesOf(fc.oneof({ weight: 4, arbitrary: call }, { weight: 1, arbitrary: list }), 40),
});

type ValueOf<T> = T extends fc.Arbitrary<infer Value> ? Value : never;

const LOST_PARENT =
  "The checkpoint that this one names as its parent is not in the file, so every one of its values had to be stored. Look the parent up by the parent's id, in the same thread and namespace.";

class Player {
  readonly model = new Model();
  saver!: Saver;

  private versionsGiven = 0;

  /** A checkpoint carries on its parent's channels. One whose parent has gone still has a menu. */
  pointFor({ thread, ns, id, parent, step, changes }: ValueOf<typeof put>): [Point, string[]] {
    const point = pointAt(thread, step, { ns, id, parent: parent === id ? undefined : parent });
    const from = this.model.history(thread, ns).find((each) => each.id === point.parent);
    point.channels = {
      ...(from?.channels ?? (point.parent && { menu: [this.newVersion(), 'fig'] })),
    };
    for (const [name, held] of changes)
      point.channels[name] = [this.newVersion(), ...(held as [unknown?])];
    return [point, changes.map(([name]) => name)];
  }

  async play(move: ValueOf<typeof call>): Promise<void> {
    const { model, saver } = this;
    const { thread, ns, id } = move;
    const at = pointAt(thread, 1, { ns, id });
    switch (move.kind) {
      case 'put': {
        const [point, changed] = this.pointFor(move);
        const hadLostParent = model.hasLostParent(point);
        await saver.put(point, changed);
        model.put(point, changed);
        if (hadLostParent)
          await withBreach(PROMISES.whole, () => saver.file.expect(model.rows), LOST_PARENT);
        break;
      }
      case 'putWrites':
        await saver.putWrites(at, move.writes as Write[], move.task, move.path);
        model.putWrites(at, move.writes as Write[], move.task, move.path);
        break;
      case 'latest':
      case 'named': {
        const named = move.kind === 'named' ? id : undefined;
        const found = model.history(thread, ns).find((point) => point.id === (named ?? point.id));
        await expectReturn(saver.getTuple(at, named), found && TUPLE(model.tupleOf(found)));
        break;
      }
      case 'delete':
        await saver.deleteThread(thread);
        model.remove(thread);
        break;
      case 'sweep': {
        const due = model.idleFor(5);
        const answer = await saver.sweep({ maxAgeMs: 5 * HOUR_MS });
        for (const each of due) model.remove(each);
        saver.file.expect(model.rows);
        await expectReturn(tidied(answer, fields({ threads: asItIs })), { threads: due.length });
        break;
      }
      case 'grow old':
        model.touch(thread, 9);
        return saver.file.put(model.rows);
      case 'reopen':
        this.saver = await Saver.on(saver.file, 'reopened');
    }
    saver.file.expect(model.rows);
  }

  async list(move: ValueOf<typeof list>): Promise<void> {
    const { scope, limit, filter, meanwhile, isLeftOpen } = move;
    const thread = scope === 'file' ? undefined : move.thread;
    const ns = scope === 'namespace' ? move.ns : undefined;
    const before = move.hasBefore
      ? configOf(pointAt(move.thread, 1, { ns: move.ns }), move.id)
      : undefined;
    const points = this.model
      .history(thread, ns)
      .filter(({ id }) => !before || id < move.id)
      .filter((point) =>
        Object.entries(filter ?? {}).every(
          ([key, wanted]) => Reflect.get(metadataOf(point), key) === wanted,
        ),
      );
    // The contract doesn't say how equal ids are ordered.
    if (new Set(points.map(({ id }) => id)).size < points.length) return;
    const expected = points.slice(0, limit).map((point) => TUPLE(this.model.tupleOf(point)));

    // Nor does it say what a listing yields after a change, so then we stop reading it.
    const stops = isLeftOpen || !['latest', 'named', 'reopen'].includes(meanwhile.kind);
    const config = {
      configurable: {
        ...(thread && { thread_id: thread }),
        ...(ns !== undefined && { checkpoint_ns: ns }),
      },
    };
    const listed = this.saver.listAround(config, { limit, filter, before }, async () => {
      await this.play(meanwhile);
      return stops ? 'leave it' : undefined;
    });
    await expectReturn(listed, expected.slice(0, stops ? 1 : undefined));
  }

  private newVersion(): number {
    return ++this.versionsGiven + 0.5;
  }
}

export async function play(
  lab: Lab,
  { tables, opening, moves }: ValueOf<typeof stories>,
): Promise<void> {
  const player = new Player();
  for (const move of opening) player.model.put(...player.pointFor(move));
  player.saver = await Saver.open(lab, player.model.rows, tables);
  for (const move of moves) await (move.kind === 'list' ? player.list(move) : player.play(move));
}
