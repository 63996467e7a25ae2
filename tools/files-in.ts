import { readdirSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import { ROOT } from './launch/places.js';

/** The package's files in `folder` or below it, by their paths from the package. */
export function filesIn(folder: string): string[] {
  return readdirSync(join(ROOT, folder), { recursive: true, encoding: 'utf8' })
    .map((name) => `${folder}/${name.replaceAll(sep, '/')}`)
    .filter((path) => statSync(join(ROOT, path)).isFile());
}
