// Looks for answers in a folder that learners can read.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { extname, join, sep } from 'node:path';
import { expect } from 'vitest';
import { CHAPTERS } from '../../checker/chapters/index.ts';
import { exitStatus } from '../../checker/results.ts';
import { gradeFile } from '../../tools/grade-in-process.ts';
import { GUIDES, UNITS } from '../../tools/lessons/catalogue.ts';
import { fromNotebook } from '../../tools/lessons/formats.ts';
import { blocksOf, read } from '../../tools/lessons/make.ts';

const control = { caught: true, message: 'not run' };

export const pathsIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((path) => statSync(join(folder, path)).isFile())
    .map((path) => path.replaceAll(sep, '/'));

/**
 * Hands in each file for each chapter whose class it names. Any other file has no such export, or
 * passes on that of a file that does name it.
 */
export async function expectNoGoodStoreIn(folder) {
  const marks = {};
  for (const path of pathsIn(folder)) {
    const file = join(folder, path);
    const bytes = readFileSync(file);
    const named = CHAPTERS.filter(
      ({ exportName }) =>
        bytes.includes(exportName) && new RegExp(`\\b${exportName}\\b`).test(bytes.toString()),
    );
    for (const chapter of named) {
      const report = await gradeFile(file, { chapter, control });
      expect(exitStatus(report), `${path} could not be graded`).not.toBe(2);
      if (report.score > 0) marks[path] = Math.max(report.score, marks[path] ?? 0);
    }
  }
  expect(marks).toHaveProperty(['notebooks/kit/supplied/hasty-store.ts']);
  expect(Object.entries(marks).filter(([, mark]) => mark > 50)).toEqual([]);
}

const squeezed = (text) => text.replace(/\s+/g, ' ').trim();

/** Exercises' solutions, model answers and the rubrics. */
const SECRETS = [
  ...UNITS.map(({ source }) => source)
    .flatMap((source) => blocksOf(source))
    .flatMap(({ kind, text, raw }) =>
      kind === 'predict' ? raw : ['solution', 'answer'].includes(kind) ? text : [],
    ),
  ...GUIDES.flatMap((guide) => read(guide).match(/^\| `[\w-]+`.*\|.*\|.*\|.*\|$/gm)),
].map(squeezed);

/** Each file that holds a secret, with the start of that secret. */
export function secretsIn(folder) {
  return pathsIn(folder).flatMap((path) => {
    const stored = readFileSync(join(folder, path), 'utf8');
    const parts = extname(path) === '.ipynb' ? fromNotebook(stored) : [{ text: stored }];
    const text = squeezed(parts.map((part) => part.text).join('\n'));
    return SECRETS.filter((secret) => text.includes(secret)).map(
      (secret) => `${path}: ${secret.slice(0, 60)}`,
    );
  });
}
