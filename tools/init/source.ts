// Where a workspace is to install this package from: the same place that this copy came from.
import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { IS_A_CLONE, ROOT } from '../launch/places.js';

export function ownSource(): string | undefined {
  if (IS_A_CLONE) return `file:${ROOT}`;
  const { name } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  const installedIn = resolve(ROOT, '..', '..');
  const manifest = join(installedIn, 'package.json');
  if (!existsSync(manifest)) return undefined;
  const { dependencies, devDependencies } = JSON.parse(readFileSync(manifest, 'utf8'));
  const source: string | undefined = { ...devDependencies, ...dependencies }[name];
  return source?.startsWith('file:') ? `file:${resolve(installedIn, source.slice(5))}` : source;
}
