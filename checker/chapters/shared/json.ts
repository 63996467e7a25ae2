import { show } from '../../index.ts';

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

/** One spelling for each JSON value. */
export function canonicalJson(value: unknown): string {
  return JSON.stringify(value, (_key, part: unknown) =>
    part === null || typeof part !== 'object' || Array.isArray(part)
      ? part
      : Object.fromEntries(
          Object.entries(part).toSorted(([left], [right]) => (left < right ? -1 : 1)),
        ),
  );
}

export function showPayload(stored: unknown): string {
  try {
    if (typeof stored === 'string') return canonicalJson(JSON.parse(stored));
  } catch {
    // Shown below for what it is.
  }
  return `${show(stored)} (not JSON text)`;
}
