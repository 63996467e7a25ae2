#!/usr/bin/env node
// `durable-state COMMAND`, and every npm script that a learner or an educator runs. It may be the
// first thing to run in a fresh clone, so it is plain JavaScript.
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ensureBuilt } from './build.js';
import { ensureInstalled } from './install.js';
import { HAS_WORKSPACE, IS_A_DEPENDENCY, ROOT, TYPED_IN, WORKSPACE } from './places.js';

/**
 * A command with no `source` is one of the programs that build.js bundles, to start quickly.
 * @type {Record<string, { does?: string, source?: string, needs?: 'workspace' | 'clone' }>}
 */
const COMMANDS = {
  init: { does: 'Make a folder to hand out to learners', source: 'commands/init.ts' },
  start: {
    does: 'Open the notebooks in JupyterLab',
    source: 'commands/start.ts',
    needs: 'workspace',
  },
  check: { does: "Grade one chapter's code", source: 'launch/check.js' },
  test: { does: 'Run your own tests, in learner/', source: 'commands/test.ts', needs: 'workspace' },
  submit: {
    does: 'Pack your work into one file',
    source: 'commands/submit.ts',
    needs: 'workspace',
  },
  grade: { does: 'Grade a class', source: 'commands/grade.ts' },
  doctor: { does: 'Say what is wrong with a set-up', source: 'doctor/main.js' },
  kernel: { does: 'Register the kernel, for VS Code', source: 'commands/kernel.ts' },
  serve: { does: "Start chapter 2's run server", needs: 'workspace' },
  client: { does: 'Launch, watch, pause and resume its runs' },
  lab: { does: "Run chapter 3's lab", needs: 'workspace' },
  graph: { does: "Run chapter 4's graph", needs: 'workspace' },
  'menu-process': {},
  book: { source: 'commands/book.ts', needs: 'clone' },
  gradescope: { source: 'commands/gradescope.ts', needs: 'clone' },
  generate: { source: 'dev/generate.ts', needs: 'clone' },
  accuracy: { source: 'dev/accuracy/main.ts', needs: 'clone' },
  bench: { source: 'dev/bench/main.ts', needs: 'clone' },
};

/** A hand-out lacks the commands of educators and maintainers. @param {string} [source] */
const isLeftOut = (source) => source && !existsSync(join(ROOT, 'tools', source));

const USAGE = [
  'Usage: durable-state COMMAND [options]\n',
  ...Object.entries(COMMANDS).flatMap(([name, { does, source }]) =>
    does && !isLeftOut(source) ? `  ${name.padEnd(8)}${does}` : [],
  ),
  '\nWhere a message says "npm run check -- X", you may type "durable-state check X".',
].join('\n');

/** @param {string} name */
async function run(name) {
  const { source, needs } = COMMANDS[name] ?? {};
  if (isLeftOut(source) || (needs === 'clone' && IS_A_DEPENDENCY))
    throw new Error(`${name} needs a clone of the project.`);
  if (needs === 'workspace' && !HAS_WORKSPACE)
    throw new Error(
      'This folder is not a workspace. Make one with "durable-state init DIR", and go there.',
    );
  // The two in plain JavaScript see to the install themselves.
  if (source?.endsWith('.js')) return import(pathToFileURL(join(ROOT, 'tools', source)).href);

  ensureInstalled();
  const built = await ensureBuilt();
  // The kit and the bundled programs can't import places.js, so this is how they hear of all three.
  process.chdir(WORKSPACE);
  Object.assign(process.env, { WORKBOOK_PACKAGE: ROOT, INIT_CWD: TYPED_IN });
  if (!source) return createRequire(import.meta.url)(join(built.folder, `${name}.cjs`));
  (await import('tsx/esm/api')).register({ tsconfig: false });
  return import(pathToFileURL(join(ROOT, 'tools', source)).href);
}

const [name = ''] = process.argv.splice(2, 1);
if (Object.hasOwn(COMMANDS, name)) {
  await run(name).catch((error) => {
    console.error(error.message);
    process.exitCode = 2;
  });
} else if (['--help', '-h', 'help'].includes(name)) {
  console.log(USAGE);
} else {
  console.error(name ? `There is no command "${name}".\n\n${USAGE}` : USAGE);
  process.exitCode = 2;
}
