// The outer sandbox, around a worker. The bundler and the observer follow paths that a student has chosen,
// so they too work where there is nothing to find: one hand-in at a time, and no solutions.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, delimiter, join } from 'node:path';
import type { Course } from '../../checker/index.ts';
import { ISOLATED, MB, nodeMounts, readOnly } from './mounts.ts';
import { INSIDE } from './protocol.ts';

const PACKAGES = [
  'better-sqlite3',
  'esbuild',
  `@esbuild/linux-${process.arch}`,
  'fast-check',
  'pure-rand',
];
const SCRATCH_MB = 256;
const LIBRARIES = ['/lib', '/lib64', '/usr/lib', '/usr/lib64'];

const onPath = (name: string): string | undefined =>
  process.env.PATH?.split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);

const findPackage = (name: string): string | undefined =>
  (createRequire(import.meta.url).resolve.paths(name) ?? [])
    .map((folder) => join(folder, name))
    .find(existsSync);

const packageFolder = (name: string): string => realpathSync(findPackage(name) ?? name);

/** Version 12 finds its binary with two more packages, unless it has them in its own folder. */
const driversHelpers = (): string[] =>
  ['bindings', 'file-uri-to-path'].filter((name) => findPackage(name));

/** The chapters' packages, and all that those need. */
function chapterPackages(course: Course): string[] {
  const names = new Set(course.flatMap(({ packages = [] }) => packages));
  for (const name of names) {
    const manifest = JSON.parse(readFileSync(join(packageFolder(name), 'package.json'), 'utf8'));
    const optional = Object.keys(manifest.peerDependenciesMeta ?? {});
    for (const needed of Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies })) {
      const isNested = existsSync(join(packageFolder(name), 'node_modules', needed));
      if (!isNested && !optional.includes(needed)) names.add(needed);
    }
  }
  return [...names];
}

/** Undefined if there can be a sandbox here. */
export function whyNoSandbox(): string | undefined {
  if (process.platform !== 'linux') return 'The sandbox needs Linux.';
  const [bwrap, prlimit] = [onPath('bwrap'), onPath('prlimit')];
  if (!bwrap || !prlimit)
    return 'The sandbox needs bwrap and prlimit: sudo apt install bubblewrap util-linux';
  const trial = [...ISOLATED, '--ro-bind', '/', '/'];
  const nested = [...trial, '--proc', '/proc', bwrap, ...trial, prlimit, '--version'];
  const { status, stderr } = spawnSync(bwrap, nested, { encoding: 'utf8' });
  return status === 0 ? undefined : `bubblewrap does not work here. ${stderr.trim()}`;
}

/** The command that starts a worker inside the wall. */
export function containedWorker(
  built: Record<'worker' | 'puppet' | 'packages' | 'observer', string>,
  course: Course,
): string[] {
  const [bwrap = 'bwrap', prlimit = 'prlimit'] = [onPath('bwrap'), onPath('prlimit')];

  return [
    [prlimit, `--data=${4096 * MB}`, '--core=0', bwrap, ...ISOLATED, '--new-session'],
    [
      '--proc',
      '/proc',
      '--dev',
      '/dev',
      '--size',
      String(SCRATCH_MB * MB),
      '--tmpfs',
      '/tmp',
      '--setenv',
      'TMPDIR',
      '/tmp',
    ],
    nodeMounts(),
    LIBRARIES.flatMap((folder) => readOnly(folder)),
    // A workbook installed for the whole system lies in there, solutions and all.
    LIBRARIES.map((folder) => `${folder}/node_modules`)
      .filter(existsSync)
      .flatMap((folder) => ['--tmpfs', folder]),
    [...PACKAGES, ...driversHelpers(), ...chapterPackages(course)].flatMap((name) =>
      readOnly(packageFolder(name), `${INSIDE.app}/node_modules/${name}`),
    ),
    [built.worker, built.observer, built.puppet, built.packages].flatMap((path) =>
      readOnly(path, `${INSIDE.app}/${basename(path)}`),
    ),
    [readOnly(bwrap, INSIDE.bwrap), readOnly(prlimit, INSIDE.prlimit)].flat(),
    [
      '--remount-ro',
      '/',
      '--chdir',
      '/',
      process.execPath,
      `${INSIDE.app}/worker.cjs`,
      '--contained',
    ],
  ].flat();
}
