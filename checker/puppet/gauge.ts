// Where the system can't be asked what a process has used, a thread in the process says so. It goes
// on reporting while the hand-in is in an endless loop.
import { writeSync } from 'node:fs';
import { GAUGE_FD, GAUGE_MS } from './protocol.ts';

/** Windows wakes a sleeper only every 16 ms or so. */
const TIMER_SLACK_MS = 20;

/** Each line is the computing so far, the memory, and the time spent queueing for a core. */
const bell = new Int32Array(new SharedArrayBuffer(4));
for (let starvedMs = 0; ;) {
  const start = performance.now();
  const { user, system } = process.cpuUsage();
  writeSync(
    GAUGE_FD,
    `${(user + system) / 1000} ${process.memoryUsage.rss() / 2 ** 20} ${starvedMs}\n`,
  );
  Atomics.wait(bell, 0, 0, GAUGE_MS);
  // If this thread was kept waiting, the hand-in's probably was too.
  starvedMs += Math.max(performance.now() - start - GAUGE_MS - TIMER_SLACK_MS, 0);
}
