// Bundles the checker once, so that a run doesn't start by compiling its own TypeScript.
import { accessSync, constants, mkdirSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { CACHE, isFresh, markFresh, ROOT, writeWhole } from './cache.js';

/** @param {string} folder */
function builtIn(folder) {
  return { root: ROOT, cli: join(folder, 'cli.mjs'), puppet: join(folder, 'puppet.cjs') };
}

/** A read-only checkout still works: it is built anew, somewhere else, for each run. */
function writableFolder() {
  try {
    mkdirSync(CACHE, { recursive: true });
    accessSync(CACHE, constants.W_OK);
    return CACHE;
  } catch {
    const folder = mkdtempSync(join(tmpdir(), 'store-check-build-'));
    process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
    symlinkSync(join(ROOT, 'node_modules'), join(folder, 'node_modules'), 'junction');
    return folder;
  }
}

export async function ensureBuilt() {
  if (isFresh('build')) return builtIn(CACHE);
  const { build } = await import('esbuild');
  const folder = writableFolder();
  const built = builtIn(folder);
  /** @type {import('esbuild').BuildOptions & { write: false, metafile: true }} */
  const common = {
    absWorkingDir: ROOT,
    bundle: true,
    platform: 'node',
    target: 'node20',
    external: ['better-sqlite3', 'esbuild', 'fast-check'],
    write: false,
    metafile: true,
    logLevel: 'silent',
  };
  const results = await Promise.all([
    build({ ...common, entryPoints: ['checker/cli/main.ts'], format: 'esm', outfile: built.cli }),
    build({
      ...common,
      entryPoints: ['checker/puppet/main.ts'],
      format: 'cjs',
      outfile: built.puppet,
    }),
  ]);
  const outputs = results.flatMap(({ outputFiles }) => outputFiles);
  for (const { path, contents } of outputs) writeWhole(path, contents);
  markFresh('build', [
    'tools/launch/build.js',
    ...results.flatMap(({ metafile }) => Object.keys(metafile.inputs)),
    ...outputs.map(({ path }) => relative(ROOT, path)),
  ]);
  return built;
}
