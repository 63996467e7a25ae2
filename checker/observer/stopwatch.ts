// Shared by two threads: one runs statements, and the other ends the process if one costs too much.
// It counts computing and not the time on the clock, so a busy machine changes nothing.
import { writeFileSync } from 'node:fs';
import { MOST_MEMORY_MB, stopMarkerOf } from './protocol.ts';

const TICK_MS = 20;
const [STATEMENT, CPU_MS, PATH_BYTES] = [0, 1, 2];
const NUMBERS_BYTES = 12;
const MOST_PATH_BYTES = 4096;

function cpuMsUsed(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

export class Stopwatch {
  readonly memory: SharedArrayBuffer;

  private readonly numbers: Int32Array;
  private readonly path: Buffer;
  private statements = 0;

  constructor(memory = new SharedArrayBuffer(NUMBERS_BYTES + MOST_PATH_BYTES)) {
    this.memory = memory;
    this.numbers = new Int32Array(memory, 0, 3);
    this.path = Buffer.from(memory, NUMBERS_BYTES);
  }

  time<T>(path: string, cpuMs: number, statement: () => T): T {
    this.numbers[CPU_MS] = cpuMs;
    this.numbers[PATH_BYTES] = this.path.write(path);
    Atomics.store(this.numbers, STATEMENT, ++this.statements);
    try {
      return statement();
    } finally {
      Atomics.store(this.numbers, STATEMENT, 0);
    }
  }

  watch(): void {
    let [watched, cpuAtStart, memoryAtStart] = [0, 0, 0];
    setInterval(() => {
      const running = Atomics.load(this.numbers, STATEMENT);
      if (running === 0) return;
      // The process serves a whole class, so a statement answers only for the memory that it adds.
      const memory = process.memoryUsage.rss();
      if (running !== watched)
        [watched, cpuAtStart, memoryAtStart] = [running, cpuMsUsed(), memory];
      const isTooSlow = cpuMsUsed() - cpuAtStart > (this.numbers[CPU_MS] as number);
      if (isTooSlow || memory - memoryAtStart > MOST_MEMORY_MB * 2 ** 20) this.stop();
    }, TICK_MS);
  }

  private stop(): void {
    try {
      writeFileSync(stopMarkerOf(this.path.toString('utf8', 0, this.numbers[PATH_BYTES])), '');
    } finally {
      process.kill(process.pid, 'SIGKILL');
    }
  }
}
