// Bundles a file of an educator's assignment, and finds out which other files it needs.
import { existsSync, realpathSync, statSync } from 'node:fs';
import { bundle } from '../hand-in/bundle.ts';
import { HandInError } from '../hand-in/problem.ts';
import type { Source } from '../harness/assignment.ts';

/** As a hand-in may, it can import `packages`, Node's own modules, and files beside or below it. */
export async function compileAssignment(
  file: string,
  packages: string[],
  exportsOf?: Record<string, string[]>,
): Promise<Source & { files: string[] }> {
  const consulted = new Set<string>();
  try {
    // From a folder that holds nothing, every path in a message is given in full.
    const { code, map } = await bundle(file, {
      cwd: `${file}/-`,
      packages,
      exportsOf,
      consult: (path) => consulted.add(path),
    });
    const files = [...consulted].filter((path) => existsSync(path) && statSync(path).isFile());
    return { code, map, files: files.map((path) => realpathSync(path)) };
  } catch (error) {
    if (!(error instanceof HandInError)) throw error;
    const { at, message } = error.problem;
    const where = at ? `${at.file}:${at.line}: ` : '';
    throw new Error(where + message.replace('A store', 'An assignment').replace('provided:', ''), {
      cause: error,
    });
  }
}
