#!/usr/bin/env node
// `durable-state COMMAND`, and the npm script of every command. It may be the first thing to run in
// a fresh clone, so it is plain JavaScript.
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { COMMANDS } from '../commands/table.js';
import { parseCall, UsageError } from './arguments.js';
import { ensureBuilt } from './build.js';
import { ensureInstalled } from './install.js';
import { HAS_WORKSPACE, IS_A_DEPENDENCY, ROOT, TYPED_IN, WORKSPACE } from './places.js';
import { onStopSignal } from './signals.js';

/** @import { Command } from '../commands/types.ts' */

/** @type {[string, Command][]} */
const ENTRIES = Object.entries(COMMANDS);
const HELP_FLAGS = ['--help', '-h'];

/** A hand-out and an installed package each lack some commands. @param {Command} command */
const isAvailable = ({ source, needs }) =>
  existsSync(join(ROOT, source)) && !(needs === 'clone' && IS_A_DEPENDENCY);

/**
 * A message may quote a student's file, so it must not be able to control the terminal.
 * @param {string} message @param {number} status @returns {never}
 */
function exitWith(message, status) {
  console.error(message.replace(/(?![\n\t])\p{Cc}/gu, '\uFFFD'));
  process.exit(status);
}

/** Installs and builds if need be, and returns the command's main(). @param {string} name @param {Command} command */
async function load(name, { source, loading, needs }) {
  if (needs === 'workspace' && !HAS_WORKSPACE)
    throw new Error(
      'This folder is not a workspace. Make one with "durable-state init DIR", and go there.',
    );
  const url = pathToFileURL(join(ROOT, source)).href;
  if (loading === 'before install') return (await import(url)).main;

  ensureInstalled();
  const built = await ensureBuilt();
  // The kit and the bundled commands can't import places.js, so they are told the three folders.
  process.chdir(WORKSPACE);
  Object.assign(process.env, { WORKBOOK_PACKAGE: ROOT, INIT_CWD: TYPED_IN });
  if (loading === 'bundled') {
    const { main } = createRequire(import.meta.url)(join(built.folder, `${name}.cjs`));
    const installation = {
      ...built,
      workspace: HAS_WORKSPACE ? WORKSPACE : undefined,
      cwd: TYPED_IN,
    };
    return (/** @type {unknown} */ call) => main(call, installation);
  }
  (await import('tsx/esm/api')).register({ tsconfig: false });
  return (await import(url)).main;
}

/** @param {string} name @param {Command} command @param {string[]} args */
async function run(name, command, args) {
  const script = command.script ?? name;
  if (!isAvailable(command)) exitWith(`${name} needs a clone of the project.`, 2);
  if (args.some((word) => HELP_FLAGS.includes(word)))
    return console.log((await import('./help.js')).helpFor(script, command));
  try {
    const call = parseCall(script, command, args);
    const main = await load(name, command).catch((error) => exitWith(error.message, 2));
    if (command.cleansUpOnExit) onStopSignal((status) => process.exit(status));
    const status = await main(call);
    if (status !== undefined) process.exitCode = status;
  } catch (thrown) {
    const error = thrown instanceof Error ? thrown : new Error(String(thrown));
    const isWrongCall = error.name === UsageError.name;
    const message = error.message + (isWrongCall ? `\nFor help: npm run ${script} -- --help` : '');
    if (command.jsonOnError && args.includes('--json'))
      console.log(JSON.stringify({ ...command.jsonOnError, error: message }, null, 2));
    exitWith(message, isWrongCall ? 2 : (command.failureStatus ?? 2));
  }
}

/** @param {string[]} words What was typed in place of a command. */
async function listCommands(words) {
  const { listOf } = await import('./help.js');
  const list = listOf(ENTRIES.filter(([, command]) => isAvailable(command)));
  if (words.some((word) => ['help', ...HELP_FLAGS].includes(word))) console.log(list);
  else if (['', 'dev'].includes(words.join(' '))) exitWith(list, 2);
  else exitWith(`There is no command "${words.join(' ')}".\n\n${list}`, 2);
}

const typed = process.argv.slice(2);
// The maintainers' commands have two words, as in "dev bench".
const words = typed.splice(0, typed[0] === 'dev' ? 2 : 1);
const entry = ENTRIES.find(([name]) => name === words.join(' '));
await (entry ? run(...entry, typed) : listCommands(words));
