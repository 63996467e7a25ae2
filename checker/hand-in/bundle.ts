// Turns a hand-in into one piece of JavaScript, and maps positions in that back to its own lines.
import { existsSync, realpathSync } from 'node:fs';
import { SourceMap } from 'node:module';
import type { SourceMapPayload } from 'node:module';
import { dirname, resolve } from 'node:path';
import { build, stop } from 'esbuild';
import type { BuildFailure } from 'esbuild';
import type { SourceLine } from '../results.ts';
import { displayPath } from './locate.ts';
import { besideEntry, ENTRY, handInPlugin, PER_FILE_NAMES, SOURCE_NAMESPACE } from './plugin.ts';
import { HandInError } from './problem.ts';
import { readSourceText } from './source-text.ts';

/** A position in the bundled hand-in, counted from 1. */
export interface Site {
  line: number;
  column: number;
}

export interface Bundle {
  code: string;
  /** Its source map, as JSON. */
  map: string;
  folder: string;
  lineAt(site: Site | undefined): SourceLine | undefined;
  /** The first line of the main file that matches, for messages about the file as a whole. */
  findLine(pattern: RegExp): SourceLine | undefined;
}

export interface BundleOptions {
  /** Paths in messages are relative to this folder. */
  cwd: string;
  /** Lifts the import rule, for the checker's own code. */
  trusted?: boolean;
  packages?: readonly string[];
  exportsOf?: Record<string, string[]>;
  consult?: (path: string) => void;
}

export async function bundle(file: string, options: BundleOptions): Promise<Bundle> {
  const { cwd, trusted = false, packages = [], exportsOf, consult = () => {} } = options;
  consult(file);
  const entry = existsSync(file) ? realpathSync(file) : file;
  const nameOf = (path: string): string => displayPath(path === entry ? file : path, cwd);

  const texts = new Map<string, string>();
  function read(path: string): string {
    const text = texts.get(path) ?? readSourceText(path, nameOf(path));
    texts.set(path, text);
    return text;
  }
  function sourceLine(source: string, line: number): SourceLine | undefined {
    const path = source.slice(`${SOURCE_NAMESPACE}:`.length);
    const lines = texts.get(path)?.trimEnd().split('\n');
    if (!lines) return undefined;
    const shown = Math.min(line, lines.length);
    return { file: nameOf(path), line: shown, text: (lines[shown - 1] ?? '').trim().slice(0, 300) };
  }

  if (read(entry).trim() === '') throw new HandInError(`${nameOf(entry)} is empty.`);

  const allows = trusted ? () => true : besideEntry(entry);
  const { outputFiles } = await build({
    stdin: { contents: `import * as exported from '${ENTRY}'; __deliverExports(exported);` },
    plugins: [handInPlugin({ entry, packages, exportsOf, allows, consult, read })],
    define: PER_FILE_NAMES,
    bundle: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    supported: { 'dynamic-import': false },
    tsconfigRaw: {},
    sourcemap: 'external',
    sourcesContent: false,
    outfile: 'bundle.js',
    write: false,
    logLevel: 'silent',
    logOverride: exportsOf && { 'import-is-undefined': 'error' },
  }).catch(async (failure: Partial<BuildFailure>) => {
    const first = failure.errors?.[0];
    if (!first) {
      await stop(); // esbuild's own process has died. The next attempt gets a new one.
      throw failure;
    }
    // What the plugin threw is the machine's trouble, unless it is about the hand-in.
    if (first.detail instanceof Error && !(first.detail instanceof HandInError)) throw first.detail;
    const at = first.location ? sourceLine(first.location.file, first.location.line) : undefined;
    throw new HandInError(first.pluginName ? first.text : `Syntax error: ${first.text}`, at);
  });

  const output = (ending: string): string =>
    outputFiles.find(({ path }) => path.endsWith(ending))?.text ?? '';
  let map: SourceMap | undefined;
  return {
    code: output('.js'),
    map: output('.map'),
    folder: dirname(entry),
    lineAt(site) {
      if (!site) return undefined;
      map ??= new SourceMap(JSON.parse(output('.map')) as SourceMapPayload);
      const found = map.findEntry(site.line - 1, site.column - 1);
      if (!('originalSource' in found)) return undefined;
      return sourceLine(found.originalSource, found.originalLine + 1);
    },
    findLine(pattern) {
      const index = read(entry)
        .split('\n')
        .findIndex((line) => pattern.test(line));
      return sourceLine(`${SOURCE_NAMESPACE}:${entry}`, Math.max(index, 0) + 1);
    },
  };
}

/** A negative control, or a chapter's support. `file` is absolute, or a path from the project's folder. */
export function bundleOwn(
  root: string,
  file: string,
  packages?: readonly string[],
): Promise<Bundle> {
  return bundle(resolve(root, file), { cwd: root, trusted: true, packages });
}
