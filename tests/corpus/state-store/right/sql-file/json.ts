// JSON values, and a comparison that ignores key order and spacing.

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

function members(value: object): [string, unknown][] {
  const entries = Object.entries(value);
  entries.sort(([a], [b]) => (a < b ? -1 : 1));
  return entries;
}

/** Flattens a document to primitives: each container becomes its kind and size, and its members follow later. */
function* tokens(text: string): Generator<unknown> {
  const queue: unknown[] = [JSON.parse(text)];
  for (const value of queue) {
    if (value === null || typeof value !== 'object') {
      yield 'scalar';
      yield value;
      continue;
    }
    const children = members(value);
    yield Array.isArray(value) ? 'array' : 'object';
    yield children.length;
    for (const [key, child] of children) queue.push(key, child);
  }
}

export function sameJson(left: string, right: string): boolean {
  const a = [...tokens(left)];
  const b = [...tokens(right)];
  return a.length === b.length && a.every((token, index) => token === b[index]);
}
