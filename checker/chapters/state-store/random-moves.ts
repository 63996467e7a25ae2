import * as fc from 'fast-check';
import type { Json } from '../shared/json.ts';
import type { InnerMove, Move } from './moves.ts';

export { playStory as play } from './moves.ts';

// Few ids, products and counts, so that moves keep running into one another.
const id = fc.constantFrom('e1', 'e2', 'e3', 'e4', 'E1');
const sku = fc.constantFrom('fig', 'mint', 'Fig');
const tubs = fc.constantFrom(1, 2, 0);
const payload: fc.Arbitrary<Json> = fc.oneof(
  fc.tuple(sku, tubs).map(([name, count]) => ({ tubs: count, sku: name })),
  fc.constantFrom<Json>(null, [1, 2], [2, 1], { a: { b: 1, c: 2 } }, { a: { c: 2, b: 1 } }),
);

function kind<const Name extends string>(name: Name): fc.Arbitrary<Name> {
  return fc.constant(name);
}

const innerMove: fc.Arbitrary<InnerMove> = fc.oneof(
  { weight: 3, arbitrary: fc.record({ kind: kind('append'), id, payload }) },
  { weight: 2, arbitrary: fc.record({ kind: kind('set'), sku, tubs }) },
  { weight: 1, arbitrary: fc.record({ kind: kind('read') }) },
);

const move: fc.Arbitrary<Move> = fc.oneof(
  { weight: 5, arbitrary: fc.record({ kind: kind('count'), id, sku, tubs }) },
  {
    weight: 4,
    arbitrary: fc.record({
      kind: kind('transaction'),
      moves: fc.array(innerMove, { maxLength: 3 }),
      throws: fc.boolean(),
    }),
  },
  { weight: 3, arbitrary: fc.record({ kind: kind('read') }) },
  { weight: 1, arbitrary: fc.record({ kind: kind('rival count'), id, sku, tubs }) },
  {
    weight: 1,
    arbitrary: fc.record({ kind: kind('bad count'), sku, tubs: fc.constantFrom(-1, 0.5, NaN) }),
  },
  { weight: 1, arbitrary: fc.record({ kind: kind('reopen') }) },
);

export const stories: fc.Arbitrary<Move[]> = fc.array(move, { maxLength: 16, size: 'max' });
