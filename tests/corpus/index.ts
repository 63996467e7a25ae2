// The stores that measure the checker. All of them are model-written.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export { WRONG_STORES } from './wrong/index.ts';

const RIGHT = fileURLToPath(new URL('right', import.meta.url));

/** A right store is one file, or a folder with state-store.ts in it. */
export const RIGHT_STORES = readdirSync(RIGHT).map((name) => ({
  name,
  file: name.endsWith('.ts') ? join(RIGHT, name) : join(RIGHT, name, 'state-store.ts'),
}));
