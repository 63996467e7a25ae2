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

/** A check reads the same rows again and again. */
const spellings = new Map<string, string>();
const MOST_KEPT = { texts: 5000, length: 1000 };

function respelled(json: string): string {
  const spelling = spellings.get(json) ?? canonicalJson(JSON.parse(json));
  if (spellings.size >= MOST_KEPT.texts) spellings.clear();
  if (json.length <= MOST_KEPT.length) spellings.set(json, spelling);
  return spelling;
}

export function showPayload(stored: unknown): string {
  try {
    if (typeof stored === 'string') return respelled(stored);
  } catch {
    // It is not JSON, and the next line says so.
  }
  return `${show(stored)} (not JSON text)`;
}
