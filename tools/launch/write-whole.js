import { mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';

/** Windows can't replace a file that is open, and a virus scanner opens each new one for a moment. */
const IN_USE = ['EPERM', 'EBUSY', 'EACCES'];
const PAUSES_MS = [20, 100, 400, 1000];

/** @param {string} path @param {Buffer} bytes */
function holds(path, bytes) {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats?.isFile() && stats.size === bytes.length && readFileSync(path).equals(bytes);
}

/**
 * Replaces a file and syncs it, so that neither a crash nor another run sees it half written. A file
 * that is right already is left alone, so it may stay open in another program.
 * @param {string} path
 * @param {string | Uint8Array} contents
 */
export function writeWhole(path, contents) {
  const bytes = Buffer.from(contents);
  mkdirSync(dirname(path), { recursive: true });
  for (let tries = 0; !holds(path, bytes); tries++) {
    try {
      // The library's own write overlooks a disk that fills up halfway. writeFileSync throws.
      return writeFileAtomic.sync(path, '', {
        tmpfileCreated: (draft) => writeFileSync(draft, bytes),
      });
    } catch (error) {
      const { code = '', syscall } = /** @type {NodeJS.ErrnoException} */ (error);
      if (syscall !== 'rename' || !IN_USE.includes(code) || tries === PAUSES_MS.length) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, PAUSES_MS[tries]);
    }
  }
}
