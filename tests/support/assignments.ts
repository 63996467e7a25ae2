import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { edited } from '../corpus/edits.ts';
import { pathsIn } from './leaks.ts';
import { scratch } from './scratch.ts';

const EXAMPLE = 'docs/example-assignment';

export const BANK = Object.fromEntries(
  pathsIn(EXAMPLE).map((path) => [path, readFileSync(join(EXAMPLE, path), 'utf8')]),
);

/** A copy of the example, outside the checkout, with these edits to its checks. */
export const bankWith = (edits = [], files = {}) =>
  scratch({ ...BANK, 'assignment.ts': edited(BANK['assignment.ts'], edits), ...files });

/** The manual's own hidden test. */
export const [HIDDEN] = /(?<=```ts\n)[^]*?(?=```)/.exec(
  readFileSync('docs/assignments.md', 'utf8'),
);

/** It passes all of chapter 1's checks, and not the hidden one. */
export const CLIPPING = edited(readFileSync('solutions/state-store.ts', 'utf8'), [
  ['setCount.run(sku, tubs)', "setCount.run(sku.startsWith('xxxx') ? 'x' : sku, tubs)"],
]);
