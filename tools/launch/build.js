// Bundles the checker and the agent's programs once, so that a run doesn't start by compiling its own TypeScript.
import {
  accessSync,
  constants,
  existsSync,
  mkdirSync,
  mkdtempSync,
  rmSync,
  symlinkSync,
} from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { COMMANDS } from '../commands/table.js';
import { CACHE, isFresh, markFresh } from './cache.js';
import { loadLangChainLate, useJoinedPackages } from './large-packages.js';
import { ROOT } from './places.js';

/** @type {[string, import('../commands/types.ts').Command][]} */
const ENTRIES = Object.entries(COMMANDS);
const BUNDLED = ENTRIES.filter(([, { loading }]) => loading === 'bundled');
const PACKAGES = 'checker/chapters/packages.cjs';
/** The class grader's. A hand-out doesn't have it. */
const WORKER = 'classroom/sandbox/worker.ts';
const WORKER_WITH_COURSE = `
  import { chapterFor } from './tools/assignment/modules.ts';
  import { serve } from './${WORKER}';
  serve(chapterFor);`;

/** @param {string} folder */
function builtIn(folder) {
  return {
    root: ROOT,
    folder,
    puppet: join(folder, 'puppet.cjs'),
    packages: join(folder, 'packages.cjs'),
    observer: join(folder, 'observer.cjs'),
    worker: join(folder, 'worker.cjs'),
  };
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
    const driver = createRequire(import.meta.url).resolve('better-sqlite3/package.json');
    symlinkSync(join(driver, '..', '..'), join(folder, 'node_modules'), 'junction');
    return folder;
  }
}

export async function ensureBuilt() {
  if (isFresh('build')) return builtIn(CACHE);
  // Imported late, as this file is loaded before any package is installed.
  const { build } = await import('esbuild');
  const { writeWhole } = await import('./write-whole.js');
  const folder = writableFolder();
  const common = /** @type {const} */ ({
    absWorkingDir: ROOT,
    outdir: folder,
    outExtension: { '.js': '.cjs' },
    bundle: true,
    platform: 'node',
    target: 'node20',
    // CommonJS starts sooner, and loads a package only when the code that needs it runs.
    format: 'cjs',
    supported: { 'dynamic-import': false },
    tsconfigRaw: {},
    write: false,
    metafile: true,
    logLevel: 'silent',
  });
  const [programs, packages] = await Promise.all([
    build({
      ...common,
      entryPoints: {
        puppet: 'checker/puppet/main.ts',
        gauge: 'checker/puppet/gauge.ts',
        observer: 'checker/observer/main.ts',
        ...Object.fromEntries(BUNDLED.map(([name, { source }]) => [name, source])),
      },
      ...(existsSync(join(ROOT, WORKER)) && {
        stdin: { contents: WORKER_WITH_COURSE, resolveDir: ROOT },
      }),
      define: { 'import.meta.url': '__filename' },
      packages: 'external',
      external: ['./packages.cjs'],
      plugins: [useJoinedPackages],
    }),
    build({
      ...common,
      entryPoints: [PACKAGES],
      plugins: [loadLangChainLate],
      minifyWhitespace: true,
      keepNames: true,
    }),
  ]);
  const outputFiles = [...programs.outputFiles, ...packages.outputFiles];
  for (const file of outputFiles) {
    file.path = file.path.replace(/stdin\.cjs$/, 'worker.cjs');
    writeWhole(file.path, file.contents);
  }
  markFresh('build', [
    'tools/launch/build.js',
    'tools/launch/large-packages.js',
    'tools/commands/table.js',
    'node_modules/.package-lock.json',
    PACKAGES,
    ...Object.keys(programs.metafile.inputs),
    ...outputFiles.map(({ path }) => relative(ROOT, path)),
  ]);
  return builtIn(folder);
}
