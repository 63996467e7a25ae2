// Takes two values apart side by side, so that a failure can point at the part that differs.
import { isDeepStrictEqual } from 'node:util';
import type { Comparison } from '../../results.ts';
import { ABSENT, compare } from '../observing/facts.ts';
import type { Facts } from '../observing/facts.ts';
import { show } from './show.ts';

/** A value this short is easier to compare whole. */
const SHORT = 40;
const MOST_DEPTH = 12;
const MISSING = Symbol('missing');

export interface Part {
  path: string;
  expected: unknown;
  returned: unknown;
}

function kindOf(value: unknown): 'list' | 'object' | undefined {
  if (Array.isArray(value)) return 'list';
  return Object(value) === value && Object.getPrototypeOf(value) === Object.prototype
    ? 'object'
    : undefined;
}

/** Undefined unless both are lists, or both plain objects. */
export function partsOf(
  expected: unknown,
  returned: unknown,
  path: string,
  absent?: unknown,
): Part[] | undefined {
  const kind = kindOf(expected);
  if (!kind || kind !== kindOf(returned) || path.split(/[.[]/).length > MOST_DEPTH)
    return undefined;
  const [left, right] = [expected, returned].map(
    (value) => new Map(Object.entries(value as object)),
  ) as [Map<string, unknown>, Map<string, unknown>];
  return [...new Set([...left.keys(), ...right.keys()])].map((key) => ({
    path: kind === 'list' ? `${path}[${key}]` : `${path}${path && '.'}${key}`,
    expected: left.has(key) ? left.get(key) : absent,
    returned: right.has(key) ? right.get(key) : absent,
  }));
}

/** Undefined for values that have no parts in common to compare. */
export function compareParts(expected: unknown, returned: unknown): Comparison | undefined {
  const [left, right]: [Facts, Facts] = [new Map(), new Map()];
  function add(part: Part): void {
    const [wanted = '', given = ''] = [part.expected, part.returned].map((value) =>
      value === MISSING ? ABSENT : show(value),
    );
    const isWhole = isDeepStrictEqual(part.expected, part.returned);
    const isShort = Math.max(wanted.length, given.length) <= SHORT;
    const inner =
      isWhole || isShort ? undefined : partsOf(part.expected, part.returned, part.path, MISSING);
    if (inner) return inner.forEach(add);
    if (isWhole && !isShort) return;
    left.set(part.path, wanted);
    right.set(part.path, isWhole ? wanted : given);
  }
  const parts = partsOf(expected, returned, '', MISSING);
  parts?.forEach(add);
  return parts && compare({ expected: left, 'your store': right });
}
