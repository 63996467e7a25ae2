// Starts one of the workbook's commands in a real process of its own.
import { spawn } from 'node:child_process';
import type { ChildProcess } from 'node:child_process';
import { COMMAND, ROOT } from './workspace.js';

const TIMEOUT_MS = 60_000;

export interface Child {
  process: ChildProcess;
  /** Resolves, once it has ended, to what it wrote on stderr. */
  stderr: Promise<string>;
}

export function startChild(program: string, ...args: string[]): Child {
  const child = spawn(process.execPath, [COMMAND, program, ...args], {
    cwd: ROOT,
    env: { ...process.env, INIT_CWD: ROOT },
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
    timeout: TIMEOUT_MS,
    killSignal: 'SIGKILL',
  });
  const kill = (): boolean => child.kill('SIGKILL');
  process.prependListener('exit', kill); // Before the files that it writes are removed.
  let written = '';
  child.stdout?.resume();
  child.stderr?.setEncoding('utf8').on('data', (text: string) => (written += text));
  const stderr = new Promise<string>((resolve) => {
    child.on('error', (error) => resolve(error.message));
    child.on('close', () => resolve(written.trim()));
  }).finally(() => process.off('exit', kill));
  return { process: child, stderr };
}
