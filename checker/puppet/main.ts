// The process that a hand-in runs in. It makes the calls it is told to make and says what came
// back. It knows no expected value and no score, so there is nothing here to steal or to fake.
import { dirname, join } from 'node:path';
import { Writable } from 'node:stream';
import { setFlagsFromString } from 'node:v8';
import { Worker } from 'node:worker_threads';
import { receive, send } from './channel.ts';
import { obey, obeyAndAwait } from './commands.ts';
import { startTracing, tracing } from './connections.ts';
import { writeAll } from './frame.ts';
import { evaluate } from './program.ts';
import { GAUGE_FLAG } from './protocol.ts';
import { currentSite } from './sites.ts';

/** The event loop stands still between commands, so Node's own streams would hold text back. */
function printAtOnce(name: 'stdout' | 'stderr', fd: number): void {
  const stream = new Writable({
    write(chunk: Buffer, _encoding, done) {
      writeAll(fd, chunk);
      done();
    },
  });
  Object.defineProperty(process, name, { value: Object.assign(stream, { fd }) });
}

async function serve(): Promise<never> {
  for (;;) {
    const message = receive();
    if (message.kind !== 'command') continue;
    startTracing(message.pauseAt);
    const { command } = message;
    if (command.op === 'evaluate')
      send({ kind: 'reply', ending: await evaluate(command), elapsedMs: 0 });
    else if (command.op === 'call' && command.awaits) await obeyAndAwait(command);
    else obey(command);
  }
}

// Unless it has streams of its own, a thread opens ours, and then a write to a full pipe fails.
if (process.argv.includes(GAUGE_FLAG))
  new Worker(join(dirname(import.meta.url), 'gauge.cjs'), { stdout: true, stderr: true }).unref();
tracing.obey = obey;
printAtOnce('stdout', 1);
printAtOnce('stderr', 2);
setFlagsFromString('--no-opt'); // The process is gone before the optimizing compiler pays off.
Error.stackTraceLimit = 16; // Deep enough to get past the hooks to the hand-in's own line.
process.on('unhandledRejection', () => {}); // The checks hand a rejected promise to the store.
process.on('exit', () => send({ kind: 'exiting', site: currentSite() }));
// If the hand-in ends its process, the harness must be told, or it would blame the machine.
for (const name of ['kill', 'abort'] as const) {
  const original = process[name].bind(process) as (...args: unknown[]) => never;
  process[name] = (...args: unknown[]) => {
    send({ kind: 'exiting', site: currentSite() });
    return original(...args);
  };
}
void serve();
