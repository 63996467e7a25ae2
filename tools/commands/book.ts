// `npm run book`.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { writeWhole } from '../launch/write-whole.js';
import { ROOT } from '../launch/places.js';
import { buildSite } from '../book/site.ts';

const BOOK = join(ROOT, 'book');

export function main(): void {
  for (const [name, contents] of buildSite()) writeWhole(join(BOOK, name), contents);
  console.log(`The book is ready. Open ${pathToFileURL(join(BOOK, 'index.html'))}`);
}
