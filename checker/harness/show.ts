import { inspect } from 'node:util';

/** A value as a TypeScript programmer would write it, on one line and in full. */
export function show(value: unknown): string {
  return inspect(value, {
    depth: 12,
    compact: true,
    breakLength: Infinity,
    maxArrayLength: 50,
    maxStringLength: 2000,
  });
}
