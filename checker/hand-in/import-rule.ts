import { isAbsolute, relative, sep } from 'node:path';

export function importRule(packages: readonly string[]): string {
  return `A store may import ${['better-sqlite3', ...packages].join(', ')}, Node's built-in modules and files beside it.`;
}

const OFF_LIMITS = new Set(['..', 'solutions', 'checker', 'node_modules']);

/** Whether `path` is in `folder` or below it, and in none of the folders a store may not reach. */
export function isBeside(folder: string, path: string): boolean {
  const route = relative(folder, path);
  const folders = route.split(sep).slice(0, -1);
  return !isAbsolute(route) && !folders.some((name) => OFF_LIMITS.has(name.toLowerCase()));
}
