// `npm run test:mine`: the learner's own tests, apart from the project's.
import { join } from 'node:path';
import { parseCLI, startVitest } from 'vitest/node';
import { WORKSPACE } from '../launch/places.js';
import type { Call } from './types.ts';

export async function main({ args }: Call<'test'>): Promise<void> {
  const { filter, options } = parseCLI(['vitest', ...args]);
  const folders = { root: WORKSPACE, dir: join(WORKSPACE, 'learner') };
  await startVitest('test', filter, { watch: false, ...options, ...folders, config: false });
}
