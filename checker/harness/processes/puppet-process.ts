// One child process: its channel, its printed output, its limits and its death.
import type { ChildProcess } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { constants } from 'node:os';
import type { Duplex } from 'node:stream';
import type { Site } from '../../hand-in/bundle.ts';
import { frameReader, toFrame } from '../../puppet/frame.ts';
import { CHANNEL_FD, GAUGE_FD, GAUGE_FLAG, TOKEN_BYTES } from '../../puppet/protocol.ts';
import type { FromPuppet, ToPuppet, Trouble } from '../../puppet/protocol.ts';
import { MachineFault, Stopped } from '../verdicts/failures.ts';
import type { Launcher } from './launcher.ts';
import { procGauge, reportedGauge } from './process-usage.ts';
import type { Gauge } from './process-usage.ts';
import { Allowance, LIMITS, TICK_MS } from './watchdog.ts';

const IS_WINDOWS = process.platform === 'win32';
/** Left alone, Node 24 lets 128 MB of garbage gather, which would count as the store's memory. */
const LITTLE_GARBAGE = '--max-semi-space-size=8';
/** Nothing that a store does by mistake ends its process with one of these. */
const OUTSIDE_SIGNALS = ['SIGKILL', 'SIGTERM', 'SIGINT', 'SIGHUP', 'SIGBUS'];
const LOOP_ADVICE =
  'Look for a loop with no way out, or for SQL that has far too much to do. That includes any trigger that the last statement fires.';
const EXIT_ADVICE = 'A store reports trouble by throwing. It must leave the process running.';

const ENDED_FROM_OUTSIDE = {
  message: "The store's process was ended from outside. The machine may be short of memory.",
  isCertain: true,
};

export class PuppetProcess {
  /** Settles once the process is dead, and so has let go of its locks. */
  readonly gone: Promise<void>;
  onPrint: (bytes: Buffer) => void = () => {};
  onTrouble: (trouble: Trouble) => void = () => {};

  private readonly launcher: Launcher;
  private readonly child: ChildProcess;
  private readonly channel: Duplex | undefined;
  private readonly gauge: Gauge;
  private readonly token = randomBytes(TOKEN_BYTES);
  private readonly ticker = setInterval(() => this.tick(), TICK_MS).unref();
  private readonly inbox: FromPuppet[] = [];
  private allowance = new Allowance();
  private wake: (() => void) | undefined;
  private hasEntered = false;
  private memoryMb = 0;
  private earlyOutput = '';
  private exiting: { site: Site | undefined } | undefined;
  private end: Error | undefined;

  constructor(script: string, folder: string, launcher: Launcher) {
    this.launcher = launcher;
    const { needsGauge } = launcher;
    const args = [LITTLE_GARBAGE, script, ...(needsGauge ? [GAUGE_FLAG] : [])];
    this.child = launcher.spawn(process.execPath, args, {
      cwd: folder,
      env: { TMPDIR: folder, TEMP: folder, HOME: folder, USERPROFILE: folder },
      stdio: ['ignore', 'pipe', 'pipe', 'pipe', ...(needsGauge ? (['pipe'] as const) : [])],
      // In a group of its own, whatever it starts can be killed along with it.
      detached: !IS_WINDOWS,
    });
    this.gauge = needsGauge
      ? reportedGauge(this.child.stdio?.[GAUGE_FD] as Duplex | undefined)
      : procGauge(() => this.pid);
    this.gone = new Promise((resolve) => {
      this.child.on('error', (error) => resolve(this.stop(error)));
      this.child.on('exit', () => resolve(this.killGroup()));
    });
    // 'close' comes after the last of its messages and output have been read.
    this.child.on('close', (code, signal) => this.alive && this.stop(this.death(code, signal)));

    const read = frameReader(this.token, (messages: FromPuppet[]) =>
      messages.forEach((message) => this.accept(message)),
    );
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
        if (!this.hasEntered) this.earlyOutput = (this.earlyOutput + bytes).slice(0, 1000);
        this.onPrint(bytes);
        this.stopFor(this.allowance.print(bytes.length));
      });
    }
  }

  get alive(): boolean {
    return this.end === undefined;
  }

  get starvedMs(): number {
    return this.gauge.starvedMs();
  }

  /** How long it was seen to sleep in the latest call. */
  get asleepMs(): number {
    return this.allowance.asleepMs;
  }

  /**
   * Memory piles up over experiments, since better-sqlite3 13 frees statements only when the event loop
   * turns. That must not count against a later call, so a process that is half full makes way for a new one.
   */
  retireIfHalfFull(): void {
    if (this.memoryMb > LIMITS.memoryMb / 2) this.stop();
  }

  renewAllowance(waitMs?: number, cpuMs?: number): void {
    this.allowance = new Allowance(waitMs, cpuMs);
  }

  /** Ends a call that nobody will finish. If the process was already dying, it was killed from outside. */
  abandon(): void {
    if (this.alive && this.gauge.isDying()) this.onTrouble(ENDED_FROM_OUTSIDE);
    this.stop();
  }

  send(message: ToPuppet): void {
    if (this.alive) this.channel?.write(toFrame(this.token, message));
  }

  /** The next message, if it has arrived. Most come in batches, and need no waiting for. */
  take(): FromPuppet | undefined {
    return this.inbox.shift();
  }

  /** The next message. Throws once there will be no more: silence is never an answer. */
  async next(): Promise<FromPuppet> {
    for (;;) {
      const message = this.take();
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

  /** Decides whether the hand-in or the machine ended the process. */
  private death(code: number | null, signal: string | null): Error {
    // A wrapper passes on the signal that ended its child as 128 plus the signal's number.
    const [name] =
      Object.entries(constants.signals).find(([, number]) => code === 128 + number) ?? [];
    const by = signal ?? (this.launcher.innerPid && name);
    const how = by ? `signal ${by}` : `exit code ${code}`;
    if (!this.hasEntered)
      return new MachineFault(
        `The store's process could not start (${how}). ${this.earlyOutput}`.trim(),
      );
    if (by && !this.exiting)
      this.onTrouble(
        OUTSIDE_SIGNALS.includes(by) ? ENDED_FROM_OUTSIDE : { message: how, isCertain: false },
      );
    return new Stopped(`ended its process (${how})`, {
      advice: EXIT_ADVICE,
      site: this.exiting?.site,
    });
  }

  private accept(message: FromPuppet): void {
    if (!this.alive) return;
    if (message.kind === 'exiting') return void (this.exiting = message);
    if (message.kind === 'entering') return void (this.hasEntered = true);
    if (message.kind === 'trouble') return this.onTrouble(message);
    if (message.kind === 'callback' || (message.kind === 'statement' && message.paused)) {
      this.stopFor(this.allowance.handOver());
    }
    if (this.alive) this.inbox.push(message);
    this.wake?.();
  }

  /** The clock runs only while the harness is waiting for the puppet. */
  private tick(): void {
    if (!this.wake) return;
    if (this.allowance.isHeldUp())
      this.stop(new MachineFault("The store's process was kept from running."));
    else if (this.hasEntered) {
      const usage = this.gauge.usage();
      this.memoryMb = usage?.memoryMb ?? this.memoryMb;
      this.stopFor(this.allowance.tick(usage));
    }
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
