import { inspect } from 'node:util';

const PLAIN_TEXT = /^[\w .,~-]{0,100}$/;
/** An accent that is a character of its own. Printed as it is, two different texts would look alike. */
const ACCENT = /[\u0300-\u036f]/g;

/** A value as a TypeScript programmer would write it, on one line and in full. */
export function show(value: unknown): string {
  // Nearly every value is one of these, and inspect() takes long over them.
  if (typeof value === 'string' && PLAIN_TEXT.test(value)) return `'${value}'`;
  if (Number.isSafeInteger(value) && value !== 0) return String(value);
  return inspect(value, {
    depth: 12,
    compact: true,
    breakLength: Infinity,
    maxArrayLength: 50,
    maxStringLength: 2000,
  }).replace(ACCENT, (accent) => `\\u0${accent.charCodeAt(0).toString(16)}`);
}
