// Loads one of the learner's files, as it is on disk now. tsx's require() won't do: it can't read
// UTF-16, swap the driver, or find our packages from a folder outside the project.
import { basename, dirname, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { compileFunction } from 'node:vm';
import { buildSync } from 'esbuild';
import { readText, requireFromPackage, ROOT } from './workspace.js';

/** `file` has to export `wanted`. A `driver` stands in for better-sqlite3. */
export function loadModule(
  file: string,
  wanted: string,
  driver?: unknown,
): Record<string, unknown> {
  const path = resolve(ROOT, file);
  // Bundling reads the file and all that it imports, so no edit can hide in a module cache.
  const { outputFiles } = buildSync({
    absWorkingDir: ROOT,
    stdin: {
      contents: readText(path),
      sourcefile: basename(path),
      resolveDir: dirname(path),
      loader: 'ts',
    },
    bundle: true,
    packages: 'external',
    platform: 'node',
    tsconfigRaw: {},
    define: { 'import.meta.url': JSON.stringify(pathToFileURL(path)) },
    write: false,
    logLevel: 'silent',
    format: 'cjs',
  });
  const module = { exports: {} as Record<string, unknown> };
  const load = (id: string): unknown =>
    (id === 'better-sqlite3' && driver) || requireFromPackage(id);
  compileFunction(outputFiles[0]?.text ?? '', ['module', 'require'])(module, load);
  if (!module.exports[wanted]) throw new Error(`${file} exports no class ${wanted}.`);
  return module.exports;
}
