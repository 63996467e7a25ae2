// `npm run check`: install if need be, build if need be, then run the checker.
import { createRequire } from 'node:module';
import { ensureBuilt } from './build.js';
import { ensureInstalled } from './install.js';
import { HAS_WORKSPACE, TYPED_IN, WORKSPACE } from './places.js';

try {
  ensureInstalled();
  const built = await ensureBuilt();
  /** @type {typeof import('../commands/check/main.ts')} */
  const { main } = createRequire(import.meta.url)(built.cli);
  const workspace = HAS_WORKSPACE ? WORKSPACE : undefined;
  process.exitCode = await main(process.argv.slice(2), { ...built, workspace, cwd: TYPED_IN });
} catch (error) {
  console.error(`The checker could not start. ${/** @type {Error} */ (error).message}`);
  process.exitCode = 2;
}
