import { readFileSync } from 'node:fs';

/** Text that stands exactly once in the source, and what replaces it. */
export type Edit = readonly [find: string, replacement: string];

/** The solution with one realistic defect, which breaks `rule` of docs/contract.md. */
export interface WrongStore {
  name: string;
  rule: string;
  defect: string;
  edits: readonly Edit[];
}

export const SOLUTION = readFileSync(
  new URL('../../solutions/state-store.ts', import.meta.url),
  'utf8',
);

/** Throws when an edit no longer fits, so a changed solution can't quietly undo a defect. */
export function editSolution(...edits: readonly Edit[]): string {
  return edits.reduce((source, [find, replacement]) => {
    const parts = source.split(find);
    if (parts.length !== 2) throw new Error(`Found ${parts.length - 1} times, not once: ${find}`);
    return parts.join(replacement);
  }, SOLUTION);
}
