// `npm start`.
import { spawn } from 'node:child_process';
import { createRequire } from 'node:module';
import { delimiter, join } from 'node:path';
import type { Call } from '../commands/types.ts';
import { writeWhole } from '../launch/write-whole.js';
import { ROOT, WORKSPACE } from '../launch/places.js';
import { onStopSignal } from '../launch/signals.js';
import { START } from '../lessons/catalogue.ts';
import { findJupyter, JUPYTER_HOME } from './find.ts';
import { setUpJupyter } from './set-up.ts';

/** Cells look for packages from the workspace, which may not have been through npm install. */
function expectPackages(): void {
  try {
    createRequire(join(WORKSPACE, 'package.json')).resolve('better-sqlite3');
  } catch {
    throw new Error(`This workspace has no packages yet. In ${WORKSPACE}, run: npm install`);
  }
}

export function main({ args: extraArgs }: Call<'start'>): void {
  expectPackages();
  const { command, path } = findJupyter() ?? setUpJupyter();
  const args = [
    '--ServerApp.ip=127.0.0.1',
    '--log-level=WARN',
    `--ServerApp.root_dir=${WORKSPACE}`,
    `--LabApp.default_url=/lab/tree/${START.notebook}`,
    `--LabApp.app_settings_dir=${join(ROOT, 'tools/jupyter/settings')}`,
    ...(process.getuid?.() === 0 ? ['--allow-root'] : []),
    ...extraArgs,
  ];
  const env = {
    ...process.env,
    PATH: path,
    JUPYTER_PATH: [join(ROOT, 'tools/kernel'), process.env.JUPYTER_PATH]
      .filter(Boolean)
      .join(delimiter),
    // A separate configuration folder, so that the user's own settings can't turn the token off.
    JUPYTER_CONFIG_DIR: join(JUPYTER_HOME, 'config'),
    JUPYTER_DATA_DIR: join(JUPYTER_HOME, 'data'),
    IPYTHONDIR: join(JUPYTER_HOME, 'ipython'),
    JUPYTER_TOKEN: undefined,
    JUPYTER_TOKEN_FILE: undefined,
  };
  // Without this, Node takes JupyterLab's own scripts for ES modules, as this project's are.
  writeWhole(join(JUPYTER_HOME, 'package.json'), '{ "type": "commonjs" }\n');
  console.error(
    'Starting JupyterLab. If no browser opens, visit the address below. Ctrl-C stops it.\n',
  );
  const lab = spawn(command, args, {
    cwd: WORKSPACE,
    env,
    stdio: ['ignore', 'inherit', 'inherit'],
  });
  onStopSignal(() => lab.kill());
  // A signal to npm reaches its shell and not this process, so stop when that parent has gone.
  const parent = process.ppid;
  setInterval(() => process.ppid !== parent && !lab.killed && lab.kill(), 500).unref();
  lab.on('exit', (status) => (process.exitCode = status ?? 0));
}
