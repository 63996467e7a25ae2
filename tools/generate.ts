// `npm run generate`: writes the files that are made from other files.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './launch/cache.js';
import { checksPage } from './reference/checks-page.ts';

writeFileSync(join(ROOT, 'docs/checks.md'), checksPage());
