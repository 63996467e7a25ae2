// The stores that measure the checker. All of them are model-written.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { CHAPTERS } from '../../checker/chapters/index.ts';
import { WRONG_CHECKPOINTERS } from './checkpointer/wrong/index.ts';
import { edited, baseOf } from './edits.ts';
import type { WrongStore } from './edits.ts';
import { WRONG_RUN_STORES } from './run-store/wrong/index.ts';
import { WRONG_SNAPSHOT_STORES } from './snapshot-store/wrong/index.ts';
import { WRONG_STORES } from './state-store/wrong/index.ts';
import { WRONG_TILLS } from './till/wrong/index.ts';

export { WRONG_STORES };

const WRONG: (readonly WrongStore[])[] = [
  WRONG_STORES,
  WRONG_RUN_STORES,
  WRONG_SNAPSHOT_STORES,
  WRONG_CHECKPOINTERS,
  WRONG_TILLS,
];

/** A chapter's folder here is named after its file. A right store is one file, or a folder. */
export const CORPUS = CHAPTERS.map((chapter, index) => {
  const { fileName } = chapter;
  const folder = fileURLToPath(new URL(`${fileName.replace('.ts', '')}/right`, import.meta.url));
  const base = baseOf(fileName);
  return {
    chapter,
    right: readdirSync(folder).map((name) => ({
      name,
      file: name.endsWith('.ts') ? join(folder, name) : join(folder, name, fileName),
    })),
    wrong: (WRONG[index] ?? []).map(({ edits, ...store }) => ({
      ...store,
      source: edited(base, edits),
    })),
  };
});
