// Three folders, which in a clone or a hand-out are usually all the same.
import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

/** The package: the checker, the tools and the lessons' sources. */
export const ROOT = resolve(fileURLToPath(new URL('../..', import.meta.url)));
/** npm has installed it for another project. A clone or a hand-out installs its own packages. */
export const IS_A_DEPENDENCY =
  basename(dirname(ROOT)) === 'node_modules' && !existsSync(join(ROOT, 'package-lock.json'));

/** @param {string} folder @returns {string | undefined} */
function workspaceAround(folder) {
  if (existsSync(join(folder, 'notebooks', 'kit', 'index.ts'))) return folder;
  return dirname(folder) === folder ? undefined : workspaceAround(dirname(folder));
}

const { INIT_CWD, npm_config_local_prefix: npmsFolder } = process.env;
const here = process.cwd();
const found = workspaceAround(here);

/** Where the learner's files and notebooks are. The copies inside an installed package don't count. */
export const WORKSPACE = found ?? ROOT;
export const HAS_WORKSPACE = !IS_A_DEPENDENCY || found !== undefined;

/** Where the command was typed. npm runs a script in its own folder, and leaves that in INIT_CWD. */
export const TYPED_IN = (npmsFolder && resolve(npmsFolder) === here && INIT_CWD) || here;

/** @param {string} path */
export const fromUser = (path) => resolve(TYPED_IN, path);
