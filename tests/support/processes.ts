import { spawnSync } from 'node:child_process';

/** A dead process that nobody has collected yet doesn't count. */
export function isRunning(pid) {
  const { stdout, error } = spawnSync('ps', ['-o', 'state=', '-p', String(pid)], {
    encoding: 'utf8',
  });
  if (error) throw error;
  return /^\s*[^Z\s]/.test(stdout);
}
