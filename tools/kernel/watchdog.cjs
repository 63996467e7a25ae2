// Ends the kernel once whatever started it has gone. Jupyter keeps its kernels out of the terminal's
// reach, and can't stop them when it is killed. This is a thread, as a cell may be in an endless loop.
const { setTimeout: sleep } = require('node:timers/promises');
const { workerData: parent } = require('node:worker_threads');

const LOOK_EVERY_MS = 250;
const TIME_TO_TIDY_MS = 3000;

/** Jupyter may not be the parent, or may have died before we looked. On Windows it gives no pid. */
const starter = (process.platform !== 'win32' && Number(process.env.JPY_PARENT_PID)) || parent;

function isOrphan() {
  try {
    process.kill(starter, 0);
  } catch (error) {
    if (/** @type {NodeJS.ErrnoException} */ (error).code === 'ESRCH') return true;
  }
  return process.ppid !== parent;
}

/** @param {NodeJS.Signals} name */
function signal(name) {
  try {
    process.kill(-process.pid, name); // With the processes that its cell has started.
  } catch {
    process.kill(process.pid, name); // It leads no group.
  }
}

async function watch() {
  while (!isOrphan()) await sleep(LOOK_EVERY_MS);
  signal('SIGINT'); // As Stop does, so that the kernel is free to hear the next.
  signal('SIGTERM');
  await sleep(TIME_TO_TIDY_MS);
  signal('SIGKILL');
}

void watch();
