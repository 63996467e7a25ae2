// Owns every process and temporary file of one run, so that one call can clear them all away.
import { lstatSync, mkdtempSync, readdirSync, rmSync, statfsSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { MachineFault } from '../verdicts/failures.ts';
import { PLAIN_LAUNCHER } from './launcher.ts';
import type { Launcher } from './launcher.ts';
import { ObserverProcess } from './observer-process.ts';
import { PuppetProcess } from './puppet-process.ts';

const PREFIX = 'store-check-';
const MEMORY_DISK = '/dev/shm';
const MB = 2 ** 20;
const ROOMY_BYTES = 1024 * MB;
/** More than any one check of a right store writes. */
const ENOUGH_BYTES = 100 * MB;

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

/** A scratch folder that can't be removed is left behind. It has no bearing on the mark. */
export function removeScratch(folder: string): void {
  for (let tries = 1; tries <= 2; tries++) {
    try {
      // A process that has just been killed may still be finishing a write.
      return rmSync(folder, { recursive: true, force: true, maxRetries: 5, retryDelay: 20 });
    } catch {
      // Node's own retries don't cover a folder that is busy at the first try.
    }
  }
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
    this.observer();
  }

  observer(): ObserverProcess {
    return ObserverProcess.running(join(dirname(this.script), 'observer.cjs'), this.launcher);
  }

  /** Throws if the scratch folder has gone, or takes no more files. */
  expectWritable(bytes = 1): void {
    const probe = join(this.folder, 'probe');
    rmSync(probe, { force: true });
    writeFileSync(probe, Buffer.alloc(bytes), { flag: 'wx' });
    rmSync(probe);
  }

  /** Throws unless a right store would have had all the room that it needs. */
  expectRoom(): void {
    const { bavail, bsize } = statfsSync(this.folder);
    // Space that the hand-in is using in another lane counts as space that it had.
    const taken = readdirSync(this.folder, { recursive: true, encoding: 'utf8' })
      .map((name) => lstatSync(join(this.folder, name), { throwIfNoEntry: false })?.size ?? 0)
      .reduce((sum, size) => sum + size, 0);
    if (bavail * bsize + taken < ENOUGH_BYTES)
      throw new MachineFault(`The disk that holds ${this.folder} is full, or nearly so.`);
    this.expectWritable(8 * MB);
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
    removeScratch(this.folder);
  };
}
