// The kernel's entry in the user's own list of Jupyter kernels, which VS Code reads too.
import { homedir } from 'node:os';
import { join } from 'node:path';
import { ROOT } from '../launch/places.js';
import { KERNEL } from '../lessons/formats.ts';

function userDataFolder(): string {
  const { JUPYTER_DATA_DIR, APPDATA, XDG_DATA_HOME } = process.env;
  if (JUPYTER_DATA_DIR) return JUPYTER_DATA_DIR;
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Jupyter');
  if (process.platform === 'win32' && APPDATA) return join(APPDATA, 'jupyter');
  return join(XDG_DATA_HOME || join(homedir(), '.local', 'share'), 'jupyter');
}

export const REGISTRATION = join(userDataFolder(), 'kernels', KERNEL.name, 'kernel.json');

/** Full paths, because an editor started from the desktop often has another PATH than the shell. */
export const KERNEL_SPEC = {
  argv: [process.execPath, join(ROOT, 'tools', 'kernel', 'launch.cjs'), '{connection_file}'],
  display_name: KERNEL.display_name,
  language: KERNEL.language,
};
