// learner/ is generated from these. Whoever needs a starter as it is shipped reads it here, because
// an educator may well have worked through the course in the copy that they grade with.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../launch/places.js';

export const STARTERS = 'chapters/starters';

/** The text of each starter, by its path in learner/. */
export function starterFiles(): Record<string, string> {
  const folder = join(ROOT, STARTERS);
  return Object.fromEntries(
    readdirSync(folder)
      .filter((name) => name.endsWith('.ts'))
      .map((name) => [`learner/${name}`, readFileSync(join(folder, name), 'utf8')]),
  );
}
