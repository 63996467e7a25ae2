// `npm start`. Any arguments go on to JupyterLab, as in: npm start -- --no-browser --port 9000
import { spawn } from 'node:child_process';
import { createRequire } from 'node:module';
import { delimiter, join } from 'node:path';
import { writeWhole } from '../launch/write-whole.js';
import { ROOT, WORKSPACE } from '../launch/places.js';
import { START } from '../lessons/catalogue.ts';
import { findJupyter, JUPYTER_HOME } from '../jupyter/find.ts';
import type { Jupyter } from '../jupyter/find.ts';
import { setUpJupyter } from '../jupyter/set-up.ts';

function launch({ command, path }: Jupyter): void {
  const args = [
    '--ServerApp.ip=127.0.0.1',
    '--log-level=WARN',
    `--ServerApp.root_dir=${WORKSPACE}`,
    `--LabApp.default_url=/lab/tree/${START.notebook}`,
    `--LabApp.app_settings_dir=${join(ROOT, 'tools/jupyter/settings')}`,
    ...(process.getuid?.() === 0 ? ['--allow-root'] : []),
    ...process.argv.slice(2),
  ];
  const env = {
    ...process.env,
    PATH: path,
    JUPYTER_PATH: [join(ROOT, 'tools/kernel'), process.env.JUPYTER_PATH]
      .filter(Boolean)
      .join(delimiter),
    // With a configuration folder of its own, no setting left from other work can turn the token off.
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
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const)
    process.on(signal, () => lab.kill());
  // Killing npm ends only the shell that it has put between us. Don't leave a server behind.
  const parent = process.ppid;
  setInterval(() => process.ppid !== parent && !lab.killed && lab.kill(), 500).unref();
  lab.on('exit', (status) => (process.exitCode = status ?? 0));
}

/** Cells look for packages from the workspace, which may not have been through npm install. */
function expectPackages(): void {
  try {
    createRequire(join(WORKSPACE, 'package.json')).resolve('better-sqlite3');
  } catch {
    throw new Error(`This workspace has no packages yet. In ${WORKSPACE}, run: npm install`);
  }
}

try {
  expectPackages();
  launch(findJupyter() ?? setUpJupyter());
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 1;
}
