// The process that holds the observer's connections. A trigger or a view in a learner's file runs
// inside the observer's statements, and nothing interrupts SQLite short of ending its process.
import { setFlagsFromString } from 'node:v8';
import { isMainThread, Worker, workerData } from 'node:worker_threads';
import { Stopwatch } from './stopwatch.ts';

if (isMainThread) {
  setFlagsFromString('--no-opt'); // A run is over before the optimizing compiler pays off.
  const stopwatch = new Stopwatch();
  const watcher = new Worker(import.meta.url, { workerData: stopwatch.memory });
  watcher.unref();
  void import('./serve.ts').then(({ listen }) => listen(stopwatch, process.argv[2]));
} else {
  new Stopwatch(workerData as SharedArrayBuffer).watch();
}
