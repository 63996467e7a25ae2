// `npm start`.
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { findJupyter } from '../jupyter/find.ts';
import { launchJupyter } from '../jupyter/launch.ts';
import { setUpJupyter } from '../jupyter/set-up.ts';
import { WORKSPACE } from '../launch/places.js';
import type { Call } from './types.ts';

/** Cells look for packages from the workspace, which may not have been through npm install. */
function expectPackages(): void {
  try {
    createRequire(join(WORKSPACE, 'package.json')).resolve('better-sqlite3');
  } catch {
    throw new Error(`This workspace has no packages yet. In ${WORKSPACE}, run: npm install`);
  }
}

export function main({ args }: Call<'start'>): void {
  expectPackages();
  launchJupyter(findJupyter() ?? setUpJupyter(), args);
}
