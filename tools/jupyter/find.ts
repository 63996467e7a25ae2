import { spawnSync } from 'node:child_process';
import { delimiter, dirname, join } from 'node:path';
import { WORKSPACE } from '../launch/places.js';

/** All that `npm start` sets up, and all that Jupyter remembers, is in this one folder. */
export const JUPYTER_HOME = join(WORKSPACE, '.jupyter');
export const OWN_ENVIRONMENT = join(JUPYTER_HOME, 'env');
export const OLDEST_LAB = 4;

export interface Jupyter {
  command: string;
  version: string;
  /** The PATH to run it with. This Node is first on it, so that the kernel uses the same one. */
  path: string;
}

const SCRIPT_FOLDERS = process.platform === 'win32' ? ['Scripts', '.', 'Library/bin'] : ['bin'];

/** What `command --version` prints, or undefined if it isn't there or doesn't work. */
export function versionOf(command: string, path = process.env.PATH): string | undefined {
  const { status, stdout } = spawnSync(command, ['--version'], {
    encoding: 'utf8',
    env: { ...process.env, PATH: path },
  });
  return status === 0 ? stdout.trim() : undefined;
}

export function findJupyter(): Jupyter | undefined {
  const own = SCRIPT_FOLDERS.map((folder) => join(OWN_ENVIRONMENT, folder));
  const candidates: [string, string[]][] = [
    [join(own[0] as string, 'jupyter-lab'), own],
    ['jupyter-lab', []],
  ];
  for (const [command, folders] of candidates) {
    const version = versionOf(command, [...folders, process.env.PATH].join(delimiter));
    if (!version || !(Number.parseInt(version) >= OLDEST_LAB)) continue;
    return {
      command,
      version,
      path: [dirname(process.execPath), ...folders, process.env.PATH].join(delimiter),
    };
  }
  return undefined;
}
