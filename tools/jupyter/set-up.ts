// Installs JupyterLab inside the project, with whatever this machine has to do it with.
import { spawnSync } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { findJupyter, JUPYTER_HOME, OLDEST_LAB, OWN_ENVIRONMENT, versionOf } from './find.ts';
import type { Jupyter } from './find.ts';

const PACKAGE = `jupyterlab>=${OLDEST_LAB}`;
const CONDAS = ['micromamba', 'mamba', 'conda'];
const DOWNLOADS = join(JUPYTER_HOME, 'downloads');
const OWN_PYTHON = join(
  OWN_ENVIRONMENT,
  process.platform === 'win32' ? 'Scripts' : 'bin',
  'python',
);

const WHAT_TO_INSTALL = `Install any one of these, and run npm start again:
  - micromamba: https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html
  - Python 3.10 or later, with venv and pip (on Debian or Ubuntu: sudo apt install python3-venv)
  - JupyterLab ${OLDEST_LAB} or later, so that jupyter-lab is on your PATH`;

const INSTALLERS: { tool: string; commands: string[][] }[] = [
  ...CONDAS.map((tool) => ({
    tool,
    commands: [
      [
        tool,
        'create',
        '--yes',
        '--prefix',
        OWN_ENVIRONMENT,
        '--override-channels',
        '--channel',
        'conda-forge',
        PACKAGE,
      ],
    ],
  })),
  ...['python3', 'python', 'py'].map((tool) => ({
    tool,
    commands: [
      [tool, '-m', 'venv', OWN_ENVIRONMENT],
      [OWN_PYTHON, '-m', 'pip', 'install', '--no-cache-dir', PACKAGE],
    ],
  })),
];

/** Conda and mamba would keep downloads and a list of environments in the home folder. */
function withoutHome(): NodeJS.ProcessEnv {
  const settings = join(homedir(), '.condarc');
  return {
    ...(existsSync(settings) && { CONDARC: settings }),
    ...process.env,
    HOME: DOWNLOADS,
    USERPROFILE: DOWNLOADS,
    MAMBA_ROOT_PREFIX: DOWNLOADS,
    CONDA_PKGS_DIRS: DOWNLOADS,
  };
}

function succeeds([command = '', ...args]: string[]): boolean {
  const env = CONDAS.includes(command) ? withoutHome() : process.env;
  const { status, signal } = spawnSync(command, args, { stdio: ['ignore', 2, 2], env });
  if (signal) throw new Error('The set-up was interrupted. Run npm start to begin it again.');
  return status === 0;
}

function remove(folder: string): void {
  rmSync(folder, { recursive: true, force: true });
}

export function setUpJupyter(): Jupyter {
  const tried = new Map<string, string>();
  for (const { tool, commands } of INSTALLERS) {
    const version = versionOf(tool);
    // python3 and python are often one program.
    if (version === undefined || tried.has(version)) continue;
    tried.set(version, tool);
    console.error(
      `Setting up JupyterLab in .jupyter/ with ${tool}. This happens once, and takes a few minutes and about 600 MB.`,
    );
    remove(OWN_ENVIRONMENT);
    const jupyter = commands.every(succeeds) && findJupyter();
    remove(DOWNLOADS);
    if (jupyter) return jupyter;
  }
  remove(OWN_ENVIRONMENT);
  const why =
    tried.size > 0
      ? `JupyterLab could not be installed with ${[...tried.values()].join(' or ')}, for the reason above. It needs the network.`
      : 'There is no JupyterLab here, and nothing to install it with.';
  throw new Error(`${why}\n${WHAT_TO_INSTALL}`);
}
