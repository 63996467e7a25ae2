// `npm run doctor`. It changes nothing. It has to run when nothing is installed, so its first
// examinations are plain JavaScript, and it loads the rest only if those pass.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { HAS_WORKSPACE, WORKSPACE } from '../launch/places.js';
import { OPEN_SQLITE, tryAddon } from '../launch/driver.js';
import { expectSupportedNode, packagesMatchTheLock } from '../launch/install.js';

/** @typedef {{ name: string, examine(): string | Promise<string>, cure: string }} Examination */

/** @param {string} code */
function expectToRun(code) {
  const { status, signal, stderr } = tryAddon(code);
  if (status === 0) return 'loads';
  if (/NODE_MODULE_VERSION|did not self-register/.test(stderr))
    throw new Error('It was built for another version of Node.');
  throw new Error(/^\w*Error: .*/m.exec(stderr)?.[0] ?? `It crashed Node (${signal ?? status}).`);
}

/** @type {Examination[]} */
const BASICS = [
  {
    name: 'Node',
    examine() {
      expectSupportedNode();
      return process.versions.node;
    },
    cure: 'Install a current Node from https://nodejs.org',
  },
  {
    name: 'Packages',
    examine() {
      if (!packagesMatchTheLock())
        throw new Error('They are missing, or not the versions in package-lock.json.');
      return 'installed';
    },
    cure: 'Run: npm install',
  },
  {
    name: 'better-sqlite3',
    examine: () => expectToRun(OPEN_SQLITE),
    cure: 'Run: npm ci. It chooses the version that suits this Node.',
  },
  {
    name: 'zeromq',
    examine: () => expectToRun("require('zeromq')"),
    cure: 'Run: npm rebuild zeromq',
  },
];

/** Stops at the first failure, which would cause the later ones too. @param {Examination[]} examinations */
async function allPass(examinations) {
  for (const { name, examine, cure } of examinations) {
    try {
      console.log(`✓ ${name}: ${await examine()}`);
    } catch (error) {
      console.log(`✗ ${name}: ${/** @type {Error} */ (error).message}\n  ${cure}`);
      return false;
    }
  }
  return true;
}

async function notebooksPass() {
  if (!HAS_WORKSPACE) {
    console.log('This folder is not a workspace, so the notebooks have not been examined.');
    return true;
  }
  // The hand-out of an educator's own problem has none.
  if (!readdirSync(join(WORKSPACE, 'notebooks')).some((name) => name.endsWith('.ipynb')))
    return true;
  const { tsImport } = await import('tsx/esm/api');
  /** @type {typeof import('./notebooks.ts')} */
  const { NOTEBOOK_EXAMINATIONS } = await tsImport('./notebooks.ts', import.meta.url);
  return allPass(NOTEBOOK_EXAMINATIONS);
}

export async function main() {
  if (!(await allPass(BASICS)) || !(await notebooksPass())) return 1;
  console.log('\nNothing is wrong.');
  return 0;
}
