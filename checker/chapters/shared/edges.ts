// The edges of a range, for whatever a store counts, lists or searches.
import { inEdgeCase } from '../../index.ts';
import type { Lab } from '../../index.ts';

/** More rows than a store would plausibly fetch at once. */
export const MANY = 1100;

/** The contracts don't say how a store gets through so many rows, or how long it may pause. */
const ALLOWANCE = { waitMs: 8000 };

export const upTo = (count: number): number[] =>
  Array.from({ length: count }, (_, index) => index + 1);

/** Plays a scene with no rows, with one, and with many. What it looks for belongs at the far end. */
export function atEachEdge(lab: Lab, scene: (count: number) => Promise<unknown>): Promise<void> {
  return inEdgeCase(async () => {
    for (const count of [0, 1]) await scene(count);
    await lab.puppet.with(ALLOWANCE, () => scene(MANY));
  });
}
