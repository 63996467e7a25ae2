/** Says that a process was killed, if it was. Windows has no signals, and gives it status 1 with nothing said. */
export function howKilled(
  { signal, status, stderr }: { signal: string | null; status: number | null; stderr: string },
  platform: string = process.platform,
): string {
  if (signal) return `(killed by ${signal})`;
  return platform === 'win32' && status === 1 && !stderr ? '(killed)' : '';
}
