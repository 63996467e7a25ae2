// The process that a hand-in runs in. It makes the calls it is told to make and says what came
// back. It knows no expected value and no score, so there is nothing here to steal or to fake.
import { Writable } from 'node:stream';
import Database from 'better-sqlite3';
import { receive, send, writeAll } from './channel.ts';
import { closeConnections, openConnections, readPragma, tracing } from './connections.ts';
import { compile } from './program.ts';
import type { Exports } from './program.ts';
import type { Argument, Command, Ending, Program, PromiseState, Value } from './protocol.ts';
import { currentSite } from './sites.ts';
import { describe, describeThrown, forgetObjects, recall, refer } from './values.ts';

const clock = process.hrtime.bigint;

let runTopLevel: () => Promise<Exports>;
let exports: Exports = {};

async function evaluate(program: Program | undefined): Promise<Ending> {
  try {
    if (program) {
      tracing.withoutTransaction = program.withoutTransaction;
      runTopLevel = compile(program);
    }
    forgetObjects();
    exports = await runTopLevel();
    const classes = Object.keys(exports).filter((name) => typeof exports[name] === 'function');
    return { returned: { data: classes } };
  } catch (error) {
    return { threw: describeThrown(error) };
  }
}

/** A callback hands control to the harness, which may ask for more calls before it ends. */
function runCallback(callback: number, args: unknown[]): unknown {
  send({ kind: 'callback', callback, args: args.map(refer) });
  for (;;) {
    const message = receive();
    if (message.kind === 'command') obey(message.command);
    if (message.kind !== 'end-callback') continue;
    if ('threw' in message.ending) throw recall(message.ending.threw);
    return recall(message.ending.returned);
  }
}

function toArgument(argument: Argument): unknown {
  if (!('callback' in argument)) return recall(argument);
  return argument.isAsync
    ? async (...args: unknown[]) => runCallback(argument.callback, args)
    : (...args: unknown[]) => runCallback(argument.callback, args);
}

function makePromise(state: PromiseState): Promise<unknown> {
  if (state === 'pending') return new Promise(() => {});
  return state === 'resolved' ? Promise.resolve() : Promise.reject(new Error('too late'));
}

function perform(command: Command): Value {
  switch (command.op) {
    case 'construct':
      return refer(
        Reflect.construct(exports[command.name] as Function, command.args.map(toArgument)),
      );
    case 'call': {
      const target = recall(command.target) as Record<string, unknown>;
      const method = target[command.method];
      if (typeof method !== 'function') throw new TypeError(`there is no ${command.method} method`);
      return describe(Reflect.apply(method, target, command.args.map(toArgument)));
    }
    case 'sql': {
      const db = recall(command.target) as Database.Database | undefined;
      if (typeof db?.prepare !== 'function') throw new TypeError('work was not given a connection');
      const statement = db.prepare(command.sql);
      if (statement.reader)
        return {
          data: statement
            .pluck()
            .safeIntegers(false)
            .get(...command.params),
        };
      statement.run(...command.params);
      return {};
    }
    case 'pragma':
      return { data: readPragma(command.connection, command.name) };
    case 'open-connections':
      return { data: openConnections() };
    case 'close-connections':
      closeConnections();
      return {};
    case 'keep':
      return describe(command.data);
    case 'make-error':
      return describeThrown(
        command.code
          ? new Database.SqliteError(command.message, command.code)
          : new Error(command.message),
      );
    case 'make-promise':
      return describe(makePromise(command.state));
    case 'evaluate':
      throw new Error('The hand-in cannot be evaluated inside a callback.');
  }
}

function obey(command: Command): void {
  const start = clock();
  let ending: Ending;
  try {
    ending = { returned: perform(command) };
  } catch (error) {
    ending = { threw: describeThrown(error) };
  }
  send({ kind: 'reply', ending, elapsedMs: Number(clock() - start) / 1e6 });
}

async function serve(): Promise<never> {
  for (;;) {
    const message = receive();
    if (message.kind !== 'command') continue;
    tracing.pause = message.pause;
    tracing.statements = 0;
    if (message.command.op !== 'evaluate') obey(message.command);
    else send({ kind: 'reply', ending: await evaluate(message.command.program), elapsedMs: 0 });
  }
}

// The event loop stands still between commands, so ordinary streams would hold printed text back.
for (const [name, fd] of [
  ['stdout', 1],
  ['stderr', 2],
] as const) {
  const stream = new Writable({
    write(chunk: Buffer, _encoding, done) {
      writeAll(fd, chunk);
      done();
    },
  });
  Object.defineProperty(process, name, { value: Object.assign(stream, { fd }) });
}
Error.stackTraceLimit = 16;
process.on('unhandledRejection', () => {}); // The checks hand a rejected promise to the store.
process.on('exit', () => send({ kind: 'exiting', site: currentSite() }));
void serve();
