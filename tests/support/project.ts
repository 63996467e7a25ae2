import { cpSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../tools/launch/places.js';
import { scratch } from './scratch.ts';

const PARTS =
  'agent chapters checker docs learner notebooks solutions tools README.md CHANGELOG.md LICENSE package.json package-lock.json tsconfig.json';

/** A copy to make a mess in, on an awkward path. It borrows this project's packages. */
export function copyOfProject({ packages = true } = {}) {
  const copy = join(scratch(), 'mon cahier é');
  for (const name of PARTS.split(' '))
    cpSync(join(ROOT, name), join(copy, name), { recursive: true });
  if (packages) symlinkSync(join(ROOT, 'node_modules'), join(copy, 'node_modules'), 'junction');
  return copy;
}
