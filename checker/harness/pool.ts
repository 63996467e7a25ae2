// Owns every process and temporary file of one run, so that one call can clear them all away.
import { mkdtempSync, rmSync, statfsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PLAIN_LAUNCHER } from './launcher.ts';
import type { Launcher } from './launcher.ts';
import { PuppetProcess } from './puppet-process.ts';

const PREFIX = 'store-check-';
const MEMORY_DISK = '/dev/shm';
const ROOMY_BYTES = 2 ** 30;

/** A run commits about a thousand times. On a disk held in memory, none of them has to wait. */
function makeScratchFolder(): string {
  try {
    const { bavail, bsize } = statfsSync(MEMORY_DISK);
    if (!process.env.TMPDIR && bavail * bsize > ROOMY_BYTES)
      return mkdtempSync(join(MEMORY_DISK, PREFIX));
  } catch {
    // This system has no such disk.
  }
  return mkdtempSync(join(tmpdir(), PREFIX));
}

export function removeFolder(folder: string): void {
  // A process that has just been killed may still be finishing a write.
  rmSync(folder, { recursive: true, force: true, maxRetries: 5, retryDelay: 20 });
}

export class Pool {
  readonly folder = makeScratchFolder();

  private readonly launcher: Launcher;
  private readonly script: string;
  private readonly started: PuppetProcess[] = [];
  private readonly idle: PuppetProcess[] = [];
  private disposed = false;

  constructor(puppetScript: string, launcher = PLAIN_LAUNCHER) {
    this.launcher = launcher;
    this.script = puppetScript;
    process.on('exit', this.dispose);
  }

  /** Starts processes ahead of need, so that they boot while other work goes on. */
  warm(count: number): void {
    if (this.disposed) throw new Error('The run was called off.');
    while (this.idle.length < count) {
      const puppet = new PuppetProcess(this.script, this.folder, this.launcher);
      this.started.push(puppet);
      this.idle.push(puppet);
    }
  }

  /** A process that has run nobody's code yet. */
  take(): PuppetProcess {
    this.warm(1);
    return this.idle.shift() as PuppetProcess;
  }

  readonly dispose = (): void => {
    this.disposed = true;
    process.off('exit', this.dispose);
    for (const each of this.started) each.stop();
    removeFolder(this.folder);
  };
}
