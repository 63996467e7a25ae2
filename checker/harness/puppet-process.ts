// One child process: its channel, its printed output, its limits and its death.
import type { ChildProcess } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import type { Duplex } from 'node:stream';
import type { Site } from '../hand-in/bundle.ts';
import { toFrame } from '../puppet/frame.ts';
import { CHANNEL_FD, TOKEN_BYTES } from '../puppet/protocol.ts';
import type { FromPuppet, ToPuppet } from '../puppet/protocol.ts';
import { Stopped } from './failures.ts';
import { frameReader } from './frame-reader.ts';
import type { Launcher } from './launcher.ts';
import { starvedMs } from './process-usage.ts';
import { Allowance, LIMITS, TICK_MS } from './watchdog.ts';

const IS_WINDOWS = process.platform === 'win32';
// Windows won't tell the watchdog about memory, so there V8 has to enforce the limit itself.
const NODE_FLAGS = IS_WINDOWS ? [`--max-old-space-size=${LIMITS.memoryMb}`] : [];
const LOOP_ADVICE = 'Look for a loop, in TypeScript or in SQL, that has no way out.';
const EXIT_ADVICE = 'A store reports trouble by throwing. It must leave the process running.';

export class PuppetProcess {
  /** Settles once the process is dead, and so has let go of its locks. */
  readonly gone: Promise<void>;
  onPrint: (bytes: Buffer) => void = () => {};

  private readonly launcher: Launcher;
  private readonly child: ChildProcess;
  private readonly channel: Duplex | undefined;
  private readonly token = randomBytes(TOKEN_BYTES);
  private readonly ticker = setInterval(() => this.tick(), TICK_MS).unref();
  private readonly inbox: FromPuppet[] = [];
  private allowance = new Allowance(0);
  private wake: (() => void) | undefined;
  private exitSite: Site | undefined;
  private end: Error | undefined;

  constructor(script: string, folder: string, launcher: Launcher) {
    this.launcher = launcher;
    this.child = launcher.spawn(process.execPath, [...NODE_FLAGS, script], {
      cwd: folder,
      env: { TMPDIR: folder, TEMP: folder, HOME: folder, USERPROFILE: folder },
      stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
      // In a group of its own, whatever it starts can be killed along with it.
      detached: !IS_WINDOWS,
    });
    this.gone = new Promise((resolve) => {
      this.child.on('error', (error) => resolve(this.stop(error)));
      this.child.on('exit', () => resolve(this.killGroup()));
    });
    // 'close' comes after the last of its messages and output have been read.
    this.child.on('close', (code, signal) => {
      const how = signal ? `signal ${signal}` : `exit code ${code}`;
      this.stop(
        new Stopped(`ended its process (${how})`, { advice: EXIT_ADVICE, site: this.exitSite }),
      );
    });

    const read = frameReader(this.token, (message) => this.accept(message));
    this.channel = this.child.stdio?.[CHANNEL_FD] as Duplex | undefined;
    this.channel?.on('error', () => {}); // A broken channel means a dead process: 'close' says how.
    this.channel?.on('data', (chunk: Buffer) => {
      try {
        read(chunk);
      } catch (error) {
        this.stop(new Stopped((error as Error).message));
      }
    });
    for (const stream of [this.child.stdout, this.child.stderr]) {
      stream?.on('data', (bytes: Buffer) => {
        this.onPrint(bytes);
        this.stopFor(this.allowance.print(bytes.length));
      });
    }
  }

  get alive(): boolean {
    return this.end === undefined;
  }

  get starvedMs(): number {
    return starvedMs(this.pid);
  }

  renewAllowance(waitMs: number): void {
    this.allowance = new Allowance(waitMs);
  }

  send(message: ToPuppet): void {
    if (this.alive) this.channel?.write(toFrame(this.token, message));
  }

  /** The next message. Throws once there will be no more: silence is never an answer. */
  async next(): Promise<FromPuppet> {
    for (;;) {
      const message = this.inbox.shift();
      if (message) return message;
      if (this.end) throw this.end;
      await new Promise<void>((resolve) => (this.wake = resolve));
      this.wake = undefined;
    }
  }

  stop(reason: Error = new Error('The process was stopped by the checker.')): void {
    if (this.end) return;
    this.end = reason;
    clearInterval(this.ticker);
    if (this.child.exitCode === null && this.child.signalCode === null) this.kill();
    for (const stream of this.child.stdio ?? []) stream?.destroy();
    this.wake?.();
  }

  private accept(message: FromPuppet): void {
    if (!this.alive) return;
    if (message.kind === 'exiting') {
      this.exitSite = message.site;
      return;
    }
    if (message.kind === 'callback' || (message.kind === 'statement' && message.paused)) {
      this.stopFor(this.allowance.handOver());
    }
    if (this.alive) this.inbox.push(message);
    this.wake?.();
  }

  /** The clock runs only while the harness is waiting for the puppet. */
  private tick(): void {
    if (this.wake) this.stopFor(this.allowance.tick(this.pid));
  }

  private stopFor(reason: string | undefined): void {
    if (reason) this.stop(new Stopped(`${reason}, so it was stopped`, { advice: LOOP_ADVICE }));
  }

  private get pid(): number {
    return this.launcher.innerPid?.(this.child) ?? this.child.pid ?? 0;
  }

  /** A wrapper that is left to notice the death exits only once the locks have been let go. */
  private kill(): void {
    if (this.pid === (this.child.pid ?? 0)) return this.killGroup();
    try {
      process.kill(this.pid, 'SIGKILL');
    } catch {
      this.killGroup();
    }
  }

  private killGroup(): void {
    const { pid } = this.child;
    try {
      if (pid && !IS_WINDOWS) process.kill(-pid, 'SIGKILL');
      else this.child.kill('SIGKILL');
    } catch {
      // Nobody was left in the group.
    }
  }
}
