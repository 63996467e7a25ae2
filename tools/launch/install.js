// Installs what is missing. It runs before anything is installed, so it is plain JavaScript and
// imports only Node's own modules.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isFresh, markFresh } from './cache.js';
import { IS_A_DEPENDENCY, ROOT } from './places.js';

const SQLITE_ADDON = 'node_modules/better-sqlite3/build/Release/better_sqlite3.node';
export const OPEN_SQLITE = "new (require('better-sqlite3'))(':memory:')";
const HOW_LONG = 'This happens once. If SQLite has to be compiled, it can take several minutes.';

/** @param {string} path */
function readJson(path) {
  try {
    return JSON.parse(readFileSync(join(ROOT, path), 'utf8'));
  } catch {
    return undefined;
  }
}

/** As a dependency, the workbook has no lock file, and npm has already installed its packages. */
export function packagesMatchTheLock() {
  if (IS_A_DEPENDENCY) return true;
  const { dependencies, devDependencies } = readJson('package.json');
  const locked = readJson('package-lock.json')?.packages;
  // npm writes this file last, so an install that was cut short leaves none.
  if (!locked || !readJson('node_modules/.package-lock.json')) return false;
  return Object.keys({ ...dependencies, ...devDependencies }).every(
    (name) =>
      readJson(`node_modules/${name}/package.json`)?.version ===
      locked[`node_modules/${name}`]?.version,
  );
}

/** Runs `code` in a process of its own, because an addon built for another Node can crash it. @param {string} code */
export const tryAddon = (code) =>
  spawnSync(process.execPath, ['-e', code], { cwd: ROOT, encoding: 'utf8' });

const sqliteWorks = () => tryAddon(OPEN_SQLITE).status === 0;

/** @param {string[]} args */
function npm(...args) {
  const script = process.env.npm_execpath;
  const [command, ...start] = script?.endsWith('npm-cli.js') ? [process.execPath, script] : ['npm'];
  // Everything goes to standard error, which keeps --json clean. --loglevel overrides `npm run --silent`.
  const { status } = spawnSync(
    command ?? 'npm',
    [...start, ...args, '--loglevel=error', '--no-audit', '--no-fund'],
    {
      cwd: ROOT,
      stdio: ['ignore', 2, 2],
      shell: start.length === 0 && process.platform === 'win32',
    },
  );
  if (status === 0) return;
  throw new Error(
    `"npm ${args[0]}" failed, for the reason above. It needs the network and, where SQLite has to be compiled, Python 3, make and a C++ compiler.`,
  );
}

export function expectSupportedNode() {
  const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
  if (major >= 24 || (major === 22 && minor >= 12) || (major === 20 && minor >= 19)) return;
  throw new Error(
    `This is Node ${process.versions.node}. The workbook needs 20.19+, 22.12+ or 24.`,
  );
}

export function ensureInstalled() {
  if (isFresh('install')) return;
  expectSupportedNode();
  if (IS_A_DEPENDENCY) return;
  if (!packagesMatchTheLock()) {
    console.error(`Installing the project's packages. ${HOW_LONG}`);
    // A hand-out that was made by an installed package has no lock file yet.
    const command = existsSync(join(ROOT, 'package-lock.json')) ? 'ci' : 'install';
    npm(command, '--include=dev', '--ignore-scripts=false');
  }
  if (!sqliteWorks()) {
    console.error(`Building better-sqlite3 for Node ${process.versions.node}. ${HOW_LONG}`);
    npm('rebuild', 'better-sqlite3', '--ignore-scripts=false');
    if (!sqliteWorks())
      throw new Error('better-sqlite3 still does not load. Delete node_modules and try again.');
  }
  markFresh('install', [
    'package.json',
    'package-lock.json',
    'node_modules/.package-lock.json',
    SQLITE_ADDON,
  ]);
}
