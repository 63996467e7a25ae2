// Carries out one command, and sends the reply.
import Database from 'better-sqlite3';
import { receive, send } from './channel.ts';
import {
  closeConnections,
  leftovers,
  letDaysPass,
  openConnections,
  readPages,
  readPragma,
} from './connections.ts';
import { switchMeter } from './meter.ts';
import { exportsOf, loadPackage } from './program.ts';
import type { Argument, Command, Ending, PromiseState, Value } from './protocol.ts';
import { withoutTracing } from './sql-hook.ts';
import { describe, describeThrown, recall, refer, referWithData } from './values.ts';

// Taken now, before a hand-in has had the chance to replace it.
const clock = process.hrtime.bigint;

/** With a stack, the puppet's own error would point at whichever line of the hand-in is running. */
function withoutStack<E extends Error>(error: E): E {
  error.stack = String(error);
  return error;
}

/** A callback hands control to the harness, which may ask for more calls before it ends. */
function runCallback(callback: number, args: unknown[]): unknown {
  send({ kind: 'callback', callback, args: args.map(referWithData) });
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

function call({ target, method: name, args }: Command & { op: 'call' }): unknown {
  const object = recall(target) as Record<string, unknown>;
  const method = object[name];
  if (typeof method === 'function') return Reflect.apply(method, object, args.map(toArgument));
  throw withoutStack(new TypeError(`there is no ${name} method`));
}

function runSql(db: Database.Database | undefined, sql: string, params: unknown[]): unknown {
  if (typeof db?.prepare !== 'function') throw new TypeError('work was not given a connection');
  const statement = db.prepare(sql);
  if (statement.reader)
    return statement
      .pluck()
      .safeIntegers(false)
      .get(...params);
  statement.run(...params);
  return undefined;
}

/** Does nothing to a value that is frozen. */
function setAt(target: unknown, [key = '', ...rest]: string[], data: unknown): void {
  if (rest.length === 0) Reflect.set(target as object, key, data);
  else setAt(Reflect.get(target as object, key), rest, data);
}

function makeError(message: string, code: string | undefined): Error {
  return withoutStack(code ? new Database.SqliteError(message, code) : new Error(message));
}

function makePromise(state: PromiseState): Promise<unknown> {
  if (state === 'pending') return new Promise(() => {});
  return state === 'resolved' ? Promise.resolve() : Promise.reject(new Error('too late'));
}

function perform(command: Command): Value {
  switch (command.op) {
    case 'exports':
      return refer(exportsOf[command.of]);
    case 'construct': {
      const made = exportsOf[command.of][command.name] as Function;
      return refer(Reflect.construct(made, command.args.map(toArgument)));
    }
    case 'call':
      return describe(call(command));
    case 'call-each':
      withoutTracing(() => {
        for (const [method, ...args] of command.calls)
          call({
            op: 'call',
            target: command.target,
            method,
            args: args.map((data) => ({ data })),
          });
      });
      return {};
    case 'sql':
      return {
        data: runSql(recall(command.target) as Database.Database, command.sql, command.params),
      };
    case 'pragma':
      return { data: readPragma(command.connection, command.name) };
    case 'open-connections':
      return { data: openConnections() };
    case 'meter':
      return { data: switchMeter(command.isOn) };
    case 'pages':
      return { data: readPages(command.connection) };
    case 'days-ahead':
      letDaysPass(command.days);
      return {};
    case 'preload':
      loadPackage(command.name);
      return {};
    case 'close-connections':
      closeConnections();
      return {};
    case 'keep':
      return describe(command.data);
    case 'set':
      setAt(recall(command.target), command.path, command.data);
      return describe(recall(command.target));
    case 'make-error': {
      const error = makeError(command.message, command.code);
      return describeThrown(command.frozen ? Object.freeze(error) : error);
    }
    case 'make-promise':
      return describe(makePromise(command.state));
    case 'evaluate':
      throw new Error('The hand-in cannot be evaluated inside a callback.');
  }
}

function reply(ending: Ending, start: bigint): void {
  send({ kind: 'reply', ending, elapsedMs: Number(clock() - start) / 1e6, ...leftovers() });
}

export function obey(command: Command): void {
  const start = clock();
  let ending: Ending;
  try {
    ending = { returned: perform(command) };
  } catch (error) {
    ending = { threw: describeThrown(error) };
  }
  reply(ending, start);
}

/** Waits for a promise, and gathers all that an async generator yields. */
async function outcomeOf(result: unknown): Promise<unknown> {
  if (!(Symbol.asyncIterator in Object(result))) return result;
  const items: unknown[] = [];
  for await (const item of result as AsyncIterable<unknown>) items.push(item);
  return items;
}

/** Only here does the event loop turn while a hand-in has work under way. */
export async function obeyAndAwait(command: Command & { op: 'call' }): Promise<void> {
  const start = clock();
  // A promise that never settles would let Node exit. This leaves it to the watchdog.
  const stayAlive = setInterval(() => {}, 60_000);
  let ending: Ending;
  try {
    ending = { returned: describe(await outcomeOf(call(command))) };
  } catch (error) {
    ending = { threw: describeThrown(error) };
  }
  clearInterval(stayAlive);
  reply(ending, start);
}
