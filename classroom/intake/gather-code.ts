// What goes into the sandbox with a store.
import { posix } from 'node:path';
import { decodeText, MOST_SOURCE_BYTES } from '../../checker/index.ts';
import { collapseWhitespace } from '../../tools/collapse-whitespace.ts';
import { readEntry, Unreadable } from '../shared/entries.ts';
import type { Entry } from '../shared/entries.ts';
import { MOST_FILES, NOT_THEIRS } from './sources.ts';

/** A store and the files beside it, each in base64 under its relative path. */
export interface Code {
  entry: string;
  files: Record<string, string>;
  /** Those of `files` that the store imports, and that are the course's own and unchanged. */
  supplied?: string[];
}

const COMPANION = /\.([cm]?[jt]s|json|sql|txt)$/i;

const TYPE_IMPORT = /^import type .*/gm;

const depth = ({ path }: Entry): number => path.split('/').length;

/**
 * Canvas adds "-1" to an upload whose name it has seen before, which would break the import of it.
 * The number is the student's own inside a zip, or where their store speaks of it.
 */
function nameBeforeCanvas({ path, order }: Entry, storeText: string): string | undefined {
  const [, stem, number, extensions] = /^([^/]+)(-\d+)((?:\.\w+)+)$/.exec(path) ?? [];
  return order && stem && !storeText.includes(stem + number) ? stem + extensions : undefined;
}

/** The store and the files beside it, nearest first. */
export async function gatherCode(
  store: Entry,
  entries: Entry[],
): Promise<{ code: Code; leftOut: string[] }> {
  const folder = store.path.slice(0, store.path.lastIndexOf('/') + 1);
  const beside = entries
    .filter(({ kind, path }) => kind === 'file' && path.startsWith(folder))
    .filter(
      ({ path }) =>
        COMPANION.test(path) &&
        !NOT_THEIRS.test(path) &&
        !/(journal|package-lock)\.json$/.test(path),
    )
    .toSorted(
      (left, right) =>
        depth(left) - depth(right) ||
        (right.order ?? 0) - (left.order ?? 0) ||
        (left.path < right.path ? -1 : 1),
    );

  const storeText = decodeText(await readEntry(store));
  const files = new Map<string, string>();
  let room = 8 * MOST_SOURCE_BYTES;
  const leftOut: string[] = [];
  for (const [index, entry] of [...new Set([store, ...beside])].entries()) {
    const name = entry.path.slice(folder.length);
    // No disk could hold a name that long, or a file and a folder of one name.
    const clashes = [...files.keys()].some((other) => name.startsWith(`${other}/`));
    const fits = index <= MOST_FILES && entry.size <= Math.min(room, MOST_SOURCE_BYTES);
    if (!fits || clashes || Buffer.byteLength(name) > 240) {
      leftOut.push(entry.path);
      continue;
    }
    room -= entry.size;
    const contents = (await readEntry(entry)).toString('base64');
    const names = [name, nameBeforeCanvas(entry, storeText) ?? name];
    for (const each of names) if (!files.has(each)) files.set(each, contents);
  }
  const entry = store.path.slice(folder.length);
  if (!files.has(entry)) throw new Unreadable("The store's file name is too long.");
  return { code: { entry, files: Object.fromEntries(files) }, leftOut };
}

/** An import finds a file whatever its capitals, and whether it is TypeScript or JavaScript. */
const importName = (path: string): string => path.toLowerCase().replace(/\.[jt]s$/, '');

/** Adds each supplied file that the store imports, unless the student handed in their own copy. */
export function withSupplied(code: Code, supplied: Record<string, string> = {}): Code {
  const own = Object.keys(code.files).map(importName);
  const lacking = Object.entries(supplied)
    .filter(([name]) => !own.includes(importName(name)))
    .filter(([name]) => !own.some((path) => path.startsWith(`${name}/`)))
    .map(([name, text]) => [name, Buffer.from(text).toString('base64')]);
  const run = filesRun({ ...code, files: { ...code.files, ...Object.fromEntries(lacking) } });
  const unchanged = Object.entries(supplied).flatMap(([name, text]) => {
    const bytes = run.get(name);
    return bytes && collapseWhitespace(decodeText(bytes)) === collapseWhitespace(text) ? name : [];
  });
  if (unchanged.length === 0) return code;
  const added = Object.fromEntries(lacking.filter(([name = '']) => unchanged.includes(name)));
  return { ...code, files: { ...code.files, ...added }, supplied: unchanged };
}

/** The store, and each of the student's files that is named in quotes by it or by another of these. */
export function filesRun({ entry, files, supplied = [] }: Code): Map<string, Buffer> {
  const run = new Map([[entry, Buffer.from(files[entry] ?? '', 'base64')]]);
  // A Map's iterator also visits what is added on the way.
  for (const bytes of run.values()) {
    const text = decodeText(bytes).replace(TYPE_IMPORT, '').toLowerCase();
    for (const [path, contents] of Object.entries(files).toSorted()) {
      const { name, base, dir } = posix.parse(path.toLowerCase());
      const stem = name === 'index' && dir ? posix.basename(dir) : name;
      const spellings = [`/${base}`, `/${name}.js`, `/${stem}`, `'${base}`, `"${base}`];
      const isNamed = spellings.some((each) =>
        [...`'"\``].some((end) => text.includes(each + end)),
      );
      if (isNamed && !run.has(path) && !supplied.includes(path))
        run.set(path, Buffer.from(contents, 'base64'));
    }
  }
  return run;
}
