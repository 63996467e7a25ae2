// Runs npm, before anything is installed.
import { spawnSync } from 'node:child_process';

/**
 * @param {string} cwd @param {string[]} args
 * @param {string} needs What to say that it needs, if it fails.
 */
export function npm(cwd, args, needs) {
  const script = process.env.npm_execpath;
  const all = [...args, '--loglevel=error', '--no-audit', '--no-fund'];
  // Everything goes to standard error, which keeps --json clean. --loglevel overrides `npm run --silent`.
  const options = { cwd, stdio: /** @type {['ignore', 2, 2]} */ (['ignore', 2, 2]) };
  // On Windows npm is a batch file, which only a shell can start.
  const { status } = script?.endsWith('npm-cli.js')
    ? spawnSync(process.execPath, [script, ...all], options)
    : spawnSync(`npm ${all.join(' ')}`, { ...options, shell: true });
  if (status !== 0)
    throw new Error(`"npm ${args[0]}" failed, for the reason above. It needs ${needs}.`);
}
