// `npm run vet`.
import { DEFAULT_SEED } from '../../checker/index.ts';
import { loadAssignment } from '../assignment/load.ts';
import { vet } from '../assignment/vet.ts';
import { UsageError } from '../launch/arguments.js';
import { fromUser, ROOT } from '../launch/places.js';
import type { Call } from './types.ts';

export async function main({ options }: Call<'vet'>): Promise<void> {
  if (!options.assignment) throw new UsageError('Give --assignment DIR.');
  const loaded = await loadAssignment(fromUser(options.assignment), ROOT);
  await vet(loaded, [DEFAULT_SEED, 1, 2], (line) => console.log(`✓ ${line}`));
  console.log(`\n"${loaded.assignment.title}" is ready to be set.`);
}
