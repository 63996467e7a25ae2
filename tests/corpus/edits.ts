import { readFileSync } from 'node:fs';
import type { Report } from '../../checker/results.ts';

/** Text that stands exactly once in the source, and what replaces it. */
export type Edit = readonly [find: string, replacement: string];

/**
 * The mark that a defect deserves: `harmful` 50 at most, `unguarded` (it lacks a central promise)
 * 70 at most, `slight` 90 or more. Model-labelled from the contracts, without sight of the checks.
 */
export type Band = 'harmful' | 'unguarded' | 'slight';

/** A right store with one realistic defect, which breaks `rule` of its contract. */
export interface WrongStore {
  name: string;
  rule: string;
  band: Band;
  defect: string;
  edits: readonly Edit[];
}

/** Why a report on the whole chapter is not in this band, if it isn't. */
export function outOfBand(band: Band, { score, brokenPromise }: Report): string | undefined {
  const found = brokenPromise?.band ?? 'slight';
  if (found !== band) return `is ${band}, and was marked as ${found}`;
  const [least, most] = { harmful: [0, 50], unguarded: [0, 70], slight: [90, 99] }[band] as [
    number,
    number,
  ];
  return score >= least && score <= most ? undefined : `is ${band}, and got ${score}`;
}

export function solutionOf(fileName: string): string {
  return readFileSync(new URL(`../../solutions/${fileName}`, import.meta.url), 'utf8');
}

/** The right store that a chapter's wrong stores and mutants are edits of. */
export function baseOf(fileName: string): string {
  if (fileName === 'state-store.ts') return solutionOf(fileName);
  return readFileSync(new URL(fileName.replace('.ts', '/right/base.ts'), import.meta.url), 'utf8');
}

/** Throws when an edit no longer fits, so a changed solution can't quietly undo a defect. */
export function edited(original: string, edits: readonly Edit[]): string {
  return edits.reduce((source, [find, replacement]) => {
    const parts = source.split(find);
    if (parts.length !== 2) throw new Error(`Found ${parts.length - 1} times, not once: ${find}`);
    return parts.join(replacement);
  }, original);
}

export const SOLUTION = solutionOf('state-store.ts');
export const editSolution = (...edits: readonly Edit[]): string => edited(SOLUTION, edits);
