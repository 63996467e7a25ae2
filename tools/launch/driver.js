// Chooses the version of better-sqlite3. The lock file has 13, which carries its own binaries. Where
// those can't run, as on Node 20 or an old Linux, version 12 is put in its place, and may be compiled.
import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CACHE } from './cache.js';
import { npm } from './npm.js';
import { ROOT } from './places.js';

const NAME = 'better-sqlite3';
const FALLBACK = '12.11.1';
export const DRIVER = `node_modules/${NAME}`;
export const OPEN_SQLITE = `new (require('${NAME}'))(':memory:')`;

/** Version 13 needs the Node-API of Node 22.14, and crashes an older Node. */
const suitsThisNode = (/** @type {string} */ version) =>
  version.startsWith('12.') || Number(process.versions.napi) >= 10;

/** Runs `code` in a process of its own, because an addon for another Node can crash it. @param {string} code */
export const tryAddon = (code, cwd = ROOT) =>
  spawnSync(process.execPath, ['-e', code], { cwd, encoding: 'utf8' });

/** Whether the version in `folder` loads. */
export function driverWorks(folder = ROOT) {
  try {
    const { version } = JSON.parse(readFileSync(join(folder, DRIVER, 'package.json'), 'utf8'));
    return suitsThisNode(version) && tryAddon(OPEN_SQLITE, folder).status === 0;
  } catch {
    return false;
  }
}

/** @param {string | undefined} version */
export const isFallback = (version) => version === FALLBACK;

export function ensureDriver() {
  if (driverWorks()) return;
  // It is kept outside node_modules, so that the next `npm install` doesn't compile it again.
  const folder = join(CACHE, `sqlite-for-${process.versions.modules}`);
  if (!driverWorks(folder)) {
    console.error(
      `${NAME} 13 does not run on this machine with Node ${process.versions.node}, so version 12 is being installed. If it has to be compiled, that takes a few minutes, once. Node 22.14 and later usually need none of this.`,
    );
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder, { recursive: true });
    const manifest = { dependencies: { [NAME]: FALLBACK }, allowScripts: { [NAME]: true } };
    writeFileSync(join(folder, 'package.json'), JSON.stringify(manifest));
    npm(
      folder,
      ['install', '--install-strategy=shallow', '--ignore-scripts=false'],
      'the network, Python 3, make and a C++ compiler',
    );
  }
  rmSync(join(ROOT, DRIVER), { recursive: true, force: true });
  cpSync(join(folder, DRIVER), join(ROOT, DRIVER), { recursive: true, verbatimSymlinks: true });
  if (!driverWorks())
    throw new Error(`${NAME} still does not load. Delete node_modules and .cache, and try again.`);
}
