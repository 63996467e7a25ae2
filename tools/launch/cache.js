// Remembers which files a piece of work depended on, so that it is done again only when they change.
import { mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './places.js';

export const CACHE = join(ROOT, '.cache');

/** @param {string[]} paths */
function fingerprint(paths) {
  const files = paths.map((path) => {
    const stats = statSync(join(ROOT, path), { throwIfNoEntry: false });
    return [stats?.size, stats?.mtimeMs];
  });
  return JSON.stringify([process.versions.modules, process.platform, process.arch, files]);
}

/** @param {string} name */
export function isFresh(name) {
  try {
    const stamp = JSON.parse(readFileSync(join(CACHE, `${name}.json`), 'utf8'));
    return stamp.fingerprint === fingerprint(stamp.paths);
  } catch {
    return false;
  }
}

/**
 * @param {string} name
 * @param {string[]} paths Relative to the project's folder.
 */
export function markFresh(name, paths) {
  try {
    mkdirSync(CACHE, { recursive: true });
    // A half-written stamp does no harm: it is not JSON, so it counts as stale.
    writeFileSync(
      join(CACHE, `${name}.json`),
      JSON.stringify({ paths, fingerprint: fingerprint(paths) }),
    );
  } catch {
    // In a read-only checkout the work is simply done again next time.
  }
}
