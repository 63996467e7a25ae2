// Goes before every other script that should work as the first command on a fresh clone.
import { ensureBuilt } from './build.js';
import { ensureInstalled } from './install.js';

try {
  ensureInstalled();
  await ensureBuilt();
} catch (error) {
  console.error(/** @type {Error} */ (error).message);
  process.exitCode = 2;
}
