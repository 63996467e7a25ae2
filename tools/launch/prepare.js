// Installs and builds, for the scripts that don't go through command.js. npm runs it with --driver
// whenever it has changed node_modules, as it will have put back the lock file's better-sqlite3.
import { ensureBuilt } from './build.js';
import { ensureDriver } from './driver.js';
import { ensureInstalled } from './install.js';

try {
  if (process.argv.includes('--driver')) ensureDriver();
  else {
    ensureInstalled();
    await ensureBuilt();
  }
} catch (error) {
  console.error(/** @type {Error} */ (error).message);
  process.exitCode = 2;
}
