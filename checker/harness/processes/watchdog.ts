// Limits what one call may use. It counts time spent computing and time spent asleep, and not
// time spent queueing for a core or a disk, so a busy machine costs the learner nothing.
import type { Usage } from './process-usage.ts';

export const LIMITS = {
  cpuMs: 2000,
  /** For a method that has been stopped twice already. It may meet the same fault in dozens of checks. */
  cpuMsAfterOverruns: 200,
  asleepMs: 3000,
  /** A process that neither computes nor sleeps for this long is being held up by the machine. */
  wallMs: 120_000,
  memoryMb: 256,
  outputMb: 16,
  /** Pauses and callbacks, each of which hands control to the harness. */
  handovers: 1000,
};

export const TICK_MS = 50;
/** Where sleep can't be seen, a process that gets less than this share of a core is taken to be asleep. */
const LEAST_SHARE = 1 / 20;
/** There a wait for the disk looks like sleep too, so the limit is this many times as long. */
const BENEFIT_OF_THE_DOUBT = 3;
/** This much printed text can fill the smallest pipe. */
const PIPE_BYTES = 8192;

export class Allowance {
  /** Never more than it really slept: a tick that comes late still counts as one. */
  asleepMs = 0;

  private cpuAtStart: number | undefined;
  private wallMs = 0;
  private watchedMs = 0;
  private outputBytes = 0;
  private outputAtLastTick = 0;
  private handovers = 0;
  private hasJustResumed = true;
  private readonly waitMs: number;
  private readonly cpuMs: number;

  /** `waitMs` is how long the call may rightly wait for a lock, by sleeping or by spinning. */
  constructor(waitMs = 0, cpuMs = LIMITS.cpuMs) {
    this.waitMs = waitMs;
    this.cpuMs = cpuMs + waitMs;
  }

  /** Called at each tick. */
  isHeldUp(): boolean {
    return (this.wallMs += TICK_MS) > LIMITS.wallMs + this.waitMs;
  }

  // Each of these returns the reason to stop the process, once there is one.

  tick(usage: Usage | undefined): string | undefined {
    if (!usage) return undefined;
    this.cpuAtStart ??= usage.cpuMs;
    const computedMs = usage.cpuMs - this.cpuAtStart;
    const isSeen = usage.asleep !== undefined;
    // It may only be waiting for a slow harness to read its answer, or what it has printed.
    const mayAwaitHarness =
      this.hasJustResumed || this.outputBytes - this.outputAtLastTick >= PIPE_BYTES;
    this.outputAtLastTick = this.outputBytes;
    if (usage.asleep !== false && !mayAwaitHarness) this.watchedMs += TICK_MS;
    this.asleepMs = Math.max(this.watchedMs - (isSeen ? 0 : computedMs / LEAST_SHARE), 0);
    this.hasJustResumed = false;
    if (usage.memoryMb > LIMITS.memoryMb) return `used more than ${LIMITS.memoryMb} MB of memory`;
    if (computedMs > this.cpuMs) return 'was still computing when its time was up';
    if (this.asleepMs > LIMITS.asleepMs * (isSeen ? 1 : BENEFIT_OF_THE_DOUBT) + this.waitMs)
      return `was still waiting after ${Math.round(this.asleepMs / 1000)} s`;
    return undefined;
  }

  print(bytes: number): string | undefined {
    this.outputBytes += bytes;
    return this.outputBytes > LIMITS.outputMb * 2 ** 20
      ? `printed more than ${LIMITS.outputMb} MB`
      : undefined;
  }

  handOver(): string | undefined {
    this.hasJustResumed = true;
    this.handovers += 1;
    return this.handovers > LIMITS.handovers
      ? `was still going after ${LIMITS.handovers} statements`
      : undefined;
  }
}
