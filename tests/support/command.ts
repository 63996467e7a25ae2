import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { ROOT } from '../../tools/launch/places.js';

export const COMMAND = join(ROOT, 'tools/launch/command.js');
export const NPM = process.env.npm_execpath;

/** As in a user's shell: without what `npm test` and vitest have put in the environment. */
export const USER_ENV = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) =>
      !/^(npm_(?!config_(registry|nodedir|better_sqlite3))|INIT_CWD|NO_COLOR|FORCE_COLOR|VITEST)/.test(
        name,
      ),
  ),
);

export function start(args, { cwd = ROOT, env = {}, program = process.execPath } = {}) {
  const child = spawn(program, args, { cwd, env: { ...USER_ENV, ...env } });
  onTestFinished(() => void child.kill());
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
  }
  const finished = once(child, 'close').then(([status]) => ({ status, ...output }));
  return { child, output, finished };
}

export const run = (args, options?) => start(args, options).finished;
export const check = (args, options?) => run([COMMAND, 'check', ...args], options);
export const npm = (args, options?) =>
  NPM ? run([NPM, ...args], options) : run(args, { ...options, program: 'npm' });
