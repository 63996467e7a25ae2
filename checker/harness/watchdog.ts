// Limits what one call may use. It counts time spent computing and time spent asleep, and not
// time spent queueing for a core or a disk, so a busy machine costs the learner nothing.
import { usageOf } from './process-usage.ts';

export const LIMITS = {
  cpuMs: 2000,
  asleepMs: 3000,
  /** Stands behind the other two, for a process that neither computes nor sleeps. */
  wallMs: 120_000,
  memoryMb: 256,
  outputMb: 16,
  /** Pauses and callbacks, each of which hands control to the harness. */
  handovers: 1000,
};

export const TICK_MS = 50;

export class Allowance {
  private cpuAtStart: number | undefined;
  private asleepMs = 0;
  private wallMs = 0;
  private outputBytes = 0;
  private handovers = 0;
  private readonly waitMs: number;

  /** `waitMs` is how long the call may rightly wait for a lock, by sleeping or by spinning. */
  constructor(waitMs: number) {
    this.waitMs = waitMs;
  }

  // Each of these returns the reason to stop the process, once there is one.

  tick(pid: number): string | undefined {
    const usage = usageOf(pid) ?? { cpuMs: 0, memoryMb: 0, asleep: true };
    this.cpuAtStart ??= usage.cpuMs;
    this.wallMs += TICK_MS;
    if (usage.asleep) this.asleepMs += TICK_MS;
    if (usage.memoryMb > LIMITS.memoryMb) return `used more than ${LIMITS.memoryMb} MB of memory`;
    const cpuLimit = LIMITS.cpuMs + this.waitMs;
    if (usage.cpuMs - this.cpuAtStart > cpuLimit)
      return `was still computing after ${cpuLimit / 1000} s`;
    if (this.asleepMs > LIMITS.asleepMs + this.waitMs || this.wallMs > LIMITS.wallMs) {
      return `was still waiting after ${Math.round(this.wallMs / 1000)} s`;
    }
    return undefined;
  }

  print(bytes: number): string | undefined {
    this.outputBytes += bytes;
    return this.outputBytes > LIMITS.outputMb * 2 ** 20
      ? `printed more than ${LIMITS.outputMb} MB`
      : undefined;
  }

  handOver(): string | undefined {
    this.handovers += 1;
    return this.handovers > LIMITS.handovers
      ? `was still going after ${LIMITS.handovers} statements`
      : undefined;
  }
}
