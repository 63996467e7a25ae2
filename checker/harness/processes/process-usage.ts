import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

export interface Usage {
  cpuMs: number;
  memoryMb: number;
  /** Waiting by its own choice, as opposed to waiting for a core or the disk, or being suspended. */
  asleep: boolean;
}

const MS_PER_CLOCK_TICK = 10;

function fromProc(pid: number): Usage {
  // The fields follow the program's name, which is in brackets and may hold spaces.
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8')
    .replace(/^.*\) /s, '')
    .split(' ');
  const residentKb = /VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1];
  return {
    cpuMs: (Number(fields[11]) + Number(fields[12])) * MS_PER_CLOCK_TICK,
    memoryMb: Number(residentKb ?? 0) / 1024,
    asleep: fields[0] === 'S',
  };
}

export function fromPs(pid: number): Usage {
  const line = execFileSync('ps', ['-o', 'state=,time=,rss=', '-p', String(pid)], {
    encoding: 'utf8',
  });
  const [state = '', time = '', residentKb] = line.trim().split(/\s+/);
  const seconds = time.split(':').reduce((total, part) => total * 60 + Number(part), 0);
  return {
    cpuMs: seconds * 1000,
    memoryMb: Number(residentKb) / 1024,
    asleep: /^[SI]/.test(state),
  };
}

/** Undefined when the process has gone, or the system can't say. */
export function usageOf(pid: number): Usage | undefined {
  if (process.platform === 'win32') return undefined;
  try {
    return process.platform === 'linux' ? fromProc(pid) : fromPs(pid);
  } catch {
    return undefined;
  }
}

/** A dying process gives up its memory before its locks, and long before its parent is told. */
export const isDying = (pid: number): boolean =>
  process.platform === 'linux' && !usageOf(pid)?.memoryMb;

/** How long the process has so far stood ready to run with no core free. 0 where unknown. */
export function starvedMs(pid: number): number {
  try {
    return Number(readFileSync(`/proc/${pid}/schedstat`, 'utf8').split(' ')[1]) / 1e6;
  } catch {
    return 0;
  }
}
