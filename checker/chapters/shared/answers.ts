// A contract leaves key order, list order and further fields free. These take that freedom out of
// an answer before it is compared. What has the wrong shape is left as it is, to be shown.
import { isDeepStrictEqual } from 'node:util';
import { Remote, show } from '../../index.ts';
import { canonicalJson } from './json.ts';

export type Tidy = (value: unknown) => unknown;

export const asItIs: Tidy = (value) => value;

/** For a call that need not return anything, and so may return whatever it likes. */
export const ignored: Tidy = () => undefined;

export const withSortedKeys: Tidy = (value) => {
  try {
    const sorted: unknown = JSON.parse(canonicalJson(value));
    return isDeepStrictEqual(sorted, value) ? sorted : value;
  } catch {
    return value;
  }
};

export function fields(shape: Record<string, Tidy>): Tidy {
  return (value) => {
    if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
    const given = value as Record<string, unknown>;
    return Object.fromEntries(Object.entries(shape).map(([key, tidy]) => [key, tidy(given[key])]));
  };
}

export function listOf(tidy: Tidy): Tidy {
  return (value) => (Array.isArray(value) ? value.map(tidy) : value);
}

export function inAnyOrder(tidy: Tidy = asItIs): Tidy {
  return (value) =>
    Array.isArray(value)
      ? value.map(tidy).toSorted((left, right) => (show(left) < show(right) ? -1 : 1))
      : value;
}

export function tidied(answer: Remote, tidy: Tidy): Remote {
  return new Remote(tidy === ignored ? {} : { ...answer.value, data: tidy(answer.data) });
}
