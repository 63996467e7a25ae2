// Installs what is missing. It runs before anything is installed, so it is plain JavaScript and
// imports only Node's own modules.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isFresh, markFresh } from './cache.js';
import { DRIVER, driverWorks, ensureDriver, isFallback } from './driver.js';
import { npm } from './npm.js';
import { IS_A_DEPENDENCY, ROOT } from './places.js';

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
  return Object.keys({ ...dependencies, ...devDependencies }).every((name) => {
    const path = `node_modules/${name}`;
    const version = readJson(`${path}/package.json`)?.version;
    return (
      version === locked[path]?.version || (path === DRIVER && isFallback(version) && driverWorks())
    );
  });
}

export function expectSupportedNode() {
  const [major = 0, minor = 0, patch = 0] = process.versions.node.split('.').map(Number);
  if (process.platform === 'win32' && major === 24 && minor * 100 + patch < 1301)
    throw new Error(
      `On Windows, Node ${process.versions.node} can't remove a file whose path has an accent in it. Install 24.13.1 or later.`,
    );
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
    console.error("Installing the project's packages. This happens once.");
    // A hand-out that was made by an installed package has no lock file yet.
    const command = existsSync(join(ROOT, 'package-lock.json')) ? 'ci' : 'install';
    // No package needs its script, and npm may start node-gyp for one that has nothing to compile.
    npm(ROOT, [command, '--include=dev', '--prefer-offline', '--ignore-scripts'], 'the network');
  }
  ensureDriver();
  markFresh('install', [
    'package.json',
    'package-lock.json',
    'node_modules/.package-lock.json',
    `${DRIVER}/package.json`,
  ]);
}
