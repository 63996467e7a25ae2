import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';

/**
 * Replaces a file and syncs it, so that neither a crash nor another run sees it half written.
 * @param {string} path
 * @param {string | Uint8Array} contents
 */
export function writeWhole(path, contents) {
  mkdirSync(dirname(path), { recursive: true });
  // The library's own write overlooks a disk that fills up halfway. writeFileSync throws.
  writeFileAtomic.sync(path, '', { tmpfileCreated: (draft) => writeFileSync(draft, contents) });
}
