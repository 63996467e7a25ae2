import { cpSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { handOutFiles } from '../../tools/hand-out/hand-out.ts';
import { ROOT } from '../../tools/launch/places.js';
import { scratch } from './scratch.ts';

const PARTS =
  '.devcontainer .vscode agent chapters checker classroom docs learner notebooks solutions tools README.md CHANGELOG.md LICENSE package.json package-lock.json tsconfig.json';

export const borrowPackages = (folder) =>
  symlinkSync(join(ROOT, 'node_modules'), join(folder, 'node_modules'), 'junction');

/** A copy to make a mess in, on an awkward path. It borrows this project's packages. */
export function copyOfProject({ packages = true } = {}) {
  const copy = join(scratch(), 'mon cahier é');
  for (const name of PARTS.split(' '))
    cpSync(join(ROOT, name), join(copy, name), { recursive: true });
  if (packages) borrowPackages(copy);
  return copy;
}

/** What `init` writes. It too borrows this project's packages. */
export function handOut({ packages = true } = {}) {
  const folder = scratch(handOutFiles());
  if (packages) borrowPackages(folder);
  return folder;
}
