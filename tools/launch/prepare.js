// Installs and builds, for the scripts that don't go through command.js.
import { ensureBuilt } from './build.js';
import { ensureInstalled } from './install.js';

try {
  ensureInstalled();
  await ensureBuilt();
} catch (error) {
  console.error(/** @type {Error} */ (error).message);
  process.exitCode = 2;
}
