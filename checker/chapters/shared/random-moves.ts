import * as fc from 'fast-check';

/**
 * A story's moves. Half of them come again after one other move, because a store that remembers a
 * call gives itself away only when that call is repeated on a file that has changed.
 */
export function movesOf<Move>(move: fc.Arbitrary<Move>, most: number): fc.Arbitrary<Move[]> {
  const repeated = fc.tuple(move, move).map(([first, between]) => [first, between, first]);
  return fc
    .array(fc.oneof(fc.tuple(move), repeated), { maxLength: most / 2, size: 'max' })
    .map((groups) => groups.flat());
}
