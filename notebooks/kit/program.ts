import { spawnSync } from 'node:child_process';
import { howKilled } from './killed.js';
import { ROOT } from './workspace.js';

const TIMEOUT_MS = 20_000;
const PRELUDE = "const Database = require('better-sqlite3'), file = process.argv[1];";

/** Runs JavaScript in a new process, with `Database` and `file` in scope. Returns what it printed. */
export function runProgram(source: string, file = ''): string {
  const { stdout, stderr, signal, status, error } = spawnSync(
    process.execPath,
    ['--input-type=commonjs', '-e', `${PRELUDE}\n${source}`, file],
    {
      cwd: ROOT,
      encoding: 'utf8',
      timeout: TIMEOUT_MS,
      env: { ...process.env, FORCE_COLOR: '0' },
    },
  );
  if (error) throw new Error(`The program did not finish. ${error.message}`);
  return `${stdout}${stderr}${howKilled({ signal, status, stderr })}`.trim();
}
