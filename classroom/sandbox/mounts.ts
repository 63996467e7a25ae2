// What both walls of the sandbox have in common.
import { dirname, normalize } from 'node:path';

export const MB = 2 ** 20;
/** For prlimit, on a student's process. */
export const CAPS = [`--data=${1024 * MB}`, `--fsize=${64 * MB}`, '--nofile=512', '--core=0'];
export const ISOLATED = ['--unshare-all', '--die-with-parent'];

export const readOnly = (path: string, inside = path): string[] => ['--ro-bind-try', path, inside];

/** This Node, and the libraries that it has loaded: nothing else of the system's. */
export function nodeMounts(): string[] {
  Object.assign(process.report, { excludeNetwork: true });
  const { sharedObjects } = process.report.getReport() as { sharedObjects: string[] };
  const libraries = sharedObjects.filter((path) => path.startsWith('/') && !path.endsWith('.node'));
  // Debian's own Node keeps part of itself in /usr/share.
  const paths = [
    process.execPath,
    ...libraries.map(normalize),
    '/etc/ld.so.cache',
    '/usr/share/nodejs',
  ];
  // Without /proc, the loader can't find libraries that are named relative to the program.
  const folders = [...new Set(libraries.map((path) => dirname(normalize(path))))];
  return [
    ...paths.flatMap((path) => readOnly(path)),
    '--setenv',
    'LD_LIBRARY_PATH',
    folders.join(':'),
  ];
}
