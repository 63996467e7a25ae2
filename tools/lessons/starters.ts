// learner/ is generated from the starters. Code that needs an untouched starter reads it here,
// because an educator may have done the course in the learner/ of the copy that they grade with.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { filesIn } from '../files-in.ts';
import { ROOT } from '../launch/places.js';

export const STARTERS = 'chapters/starters';

/** The text of each starter, by its path in learner/. */
export function starterFiles(): Record<string, string> {
  return Object.fromEntries(
    filesIn(STARTERS)
      .filter((path) => path.endsWith('.ts'))
      .map((path) => [path.replace(STARTERS, 'learner'), readFileSync(join(ROOT, path), 'utf8')]),
  );
}
