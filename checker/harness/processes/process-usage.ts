// What a puppet's process has used. Linux says so in /proc. Elsewhere the process reports on itself.
import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';

export interface Usage {
  cpuMs: number;
  memoryMb: number;
  /**
   * Waiting by its own choice, as opposed to waiting for a core or the disk, or being suspended.
   * Undefined where the system doesn't say.
   */
  asleep?: boolean;
}

export interface Gauge {
  /** Undefined when the process has gone, or nothing new is known. */
  usage(): Usage | undefined;
  /** How long the process has so far stood ready to run with no core free. */
  starvedMs(): number;
  /** A dying process gives up its memory before its locks, and long before its parent is told. */
  isDying(): boolean;
}

const MS_PER_CLOCK_TICK = 10;

export function procGauge(pidOf: () => number): Gauge {
  function read(name: string): string {
    try {
      return readFileSync(`/proc/${pidOf()}/${name}`, 'utf8');
    } catch {
      return '';
    }
  }
  const memoryMb = (): number => Number(/VmRSS:\s*(\d+)/.exec(read('status'))?.[1] ?? 0) / 1024;
  return {
    usage() {
      // The fields follow the program's name, which is in brackets and may hold spaces.
      const [state, ...fields] = read('stat')
        .replace(/^.*\) /s, '')
        .split(' ');
      const cpuMs = (Number(fields[10]) + Number(fields[11])) * MS_PER_CLOCK_TICK;
      return state ? { cpuMs, memoryMb: memoryMb(), asleep: state === 'S' } : undefined;
    },
    starvedMs: () => Number(read('schedstat').split(' ')[1] ?? 0) / 1e6,
    isDying: () => memoryMb() === 0,
  };
}

/** `reports` are the lines that puppet/gauge.ts writes. */
export function reportedGauge(reports: Readable | undefined): Gauge {
  let unread: Usage | undefined;
  let starved = 0;
  if (reports)
    createInterface(reports)
      .on('error', () => {})
      .on('line', (line) => {
        const [cpuMs = 0, memoryMb = 0, starvedMs = 0] = line.split(' ').map(Number);
        [unread, starved] = [{ cpuMs, memoryMb }, starvedMs];
      });
  return {
    usage() {
      const usage = unread;
      unread = undefined;
      return usage;
    },
    starvedMs: () => starved,
    isDying: () => false,
  };
}
