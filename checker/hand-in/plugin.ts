// Finds and reads a hand-in's files for esbuild. Doing this ourselves keeps the import rule, and
// keeps any tsconfig.json or package.json that happens to lie nearby from changing a mark.
import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import type { Stats } from 'node:fs';
import { isBuiltin } from 'node:module';
import { basename, dirname, extname, isAbsolute, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Loader, OnLoadResult, OnResolveResult, Plugin } from 'esbuild';
import { importRule, isBeside } from './import-rule.ts';

export const SOURCE_NAMESPACE = 'source';
export const ENTRY = 'hand-in:entry';
const META = 'hand-in:meta';

/** Each file gets its own location, so that it can read a .sql file that lies beside it. */
export const PER_FILE_NAMES = {
  'import.meta': '__fileMeta',
  __dirname: '__fileMeta.dirname',
  __filename: '__fileMeta.filename',
};

const LOADERS: Record<string, Loader> = {
  '.ts': 'ts',
  '.mts': 'ts',
  '.cts': 'ts',
  '.js': 'js',
  '.mjs': 'js',
  '.cjs': 'js',
  '.json': 'json',
};

export interface Files {
  entry: string;
  packages: readonly string[];
  /** What some of those packages export. Any other name is then an error, and not undefined. */
  exportsOf?: Record<string, string[]>;
  allows(path: string): boolean;
  /** Called with every path whose change, or appearance, would change the bundle. */
  consult(path: string): void;
  read(path: string): string;
}

export function besideEntry(entry: string): (path: string) => boolean {
  return (path) => isBeside(dirname(entry), path);
}

function refuse(text: string): OnResolveResult {
  return { errors: [{ text }] };
}

/** Windows and macOS ignore capitals in a name, so an import that works there has to work here. */
function withItsCapitals(path: string, files: Files): string {
  if (statOf(path) || !files.allows(dirname(path))) return path;
  const folder = withItsCapitals(dirname(path), files);
  const names = statOf(folder)?.isDirectory() ? readdirSync(folder).toSorted() : [];
  const name = names.find((each) => each.toLowerCase() === basename(path).toLowerCase());
  return name ? join(folder, name) : path;
}

function statOf(path: string): Stats | undefined {
  return existsSync(path) ? statSync(path) : undefined;
}

function resolveFile(files: Files, specifier: string, importer: string): OnResolveResult {
  const notAllowed = refuse(`"${specifier}" can't be imported. ${importRule(files.packages)}`);
  const path = resolve(dirname(importer), specifier);
  if (!(specifier.startsWith('.') || isAbsolute(specifier)) || !files.allows(path))
    return notAllowed;

  const spellings = [path, path.replace(/js$/, 'ts'), `${path}.ts`, `${path}.js`];
  const exact = [...spellings, join(path, 'index.ts'), join(path, 'index.js')];
  for (const candidate of [...exact, ...exact.map((each) => withItsCapitals(each, files))]) {
    files.consult(candidate);
    if (!statOf(candidate)?.isFile()) continue;
    const real = realpathSync(candidate);
    if (!files.allows(real)) return notAllowed;
    if (!LOADERS[extname(real)])
      return refuse(`"${specifier}" is not TypeScript, JavaScript or JSON.`);
    return { path: real, namespace: SOURCE_NAMESPACE };
  }
  return refuse(`"${specifier}" can't be imported, because there is no such file.`);
}

function loadSource(files: Files, path: string): OnLoadResult {
  const text = files.read(path);
  const loader = LOADERS[extname(path)] ?? 'ts';
  const usesMeta =
    loader !== 'json' && Object.keys(PER_FILE_NAMES).some((name) => text.includes(name));
  // Imports are hoisted, so this one can go last and leave the line numbers alone.
  return { contents: usesMeta ? `${text}\nimport __fileMeta from '${META}';` : text, loader };
}

export function handInPlugin(files: Files): Plugin {
  return {
    name: 'hand-in',
    setup(build) {
      build.onResolve({ filter: /^/ }, ({ path, importer, namespace }) => {
        if (path === ENTRY) return { path: files.entry, namespace: SOURCE_NAMESPACE };
        if (path === META) return { path: importer, namespace: 'meta' };
        if (namespace === 'provided') return { path, external: true };
        if (path === 'better-sqlite3' || files.packages.includes(path) || isBuiltin(path))
          return { path, namespace: 'provided' };
        return resolveFile(files, path, importer);
      });
      build.onLoad({ filter: /^/ }, ({ path, namespace }) => {
        if (namespace === SOURCE_NAMESPACE) return loadSource(files, path);
        // The puppet runs the bundle inside a function, where only `require` can import.
        if (namespace === 'provided') {
          const names = files.exportsOf?.[path];
          const target = names ? `export const { ${names} }` : 'module.exports';
          return { contents: `${target} = require('${path}')` };
        }
        const meta = { url: pathToFileURL(path).href, filename: path, dirname: dirname(path) };
        return { contents: JSON.stringify(meta), loader: 'json' };
      });
    },
  };
}
