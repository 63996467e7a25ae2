import { readdirSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import { ROOT } from './launch/places.js';

/** The files in `folder` or below it, by their paths from `root`. */
export function filesIn(folder: string, root = ROOT): string[] {
  return readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' })
    .map((name) => `${folder}/${name.replaceAll(sep, '/')}`)
    .filter((path) => statSync(join(root, path)).isFile());
}
