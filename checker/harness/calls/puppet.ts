// A check's handle on the hand-in. Calls read as if they were local, and each goes in the story.
import type {
  Argument,
  Command,
  ModuleName,
  OpenConnection,
  PromiseState,
  Trouble,
} from '../../puppet/protocol.ts';
import { converse } from './conversation.ts';
import type { Reply, StatementHook } from './conversation.ts';
import { Stopped } from '../verdicts/failures.ts';
import { nextProcess } from '../running/lane.ts';
import type { Lane } from '../running/lane.ts';
import type { PuppetProcess } from '../processes/puppet-process.ts';
import { Callback, Remote, Thrown } from './remote.ts';
import { show } from '../verdicts/show.ts';
import type { Story } from './story.ts';
import { LIMITS } from '../processes/watchdog.ts';

export interface CallListener {
  /** May throw, to keep the call from being made. */
  calling(method: string): void;
  cameBack(method: string): void;
  printed(bytes: Buffer): void;
  troubled(trouble: Trouble): void;
}

export interface CallOptions extends StatementHook {
  /** How long the call may rightly wait for a lock. */
  waitMs?: number;
  /** The call is async, and has ended only once its promise has settled. */
  awaits?: boolean;
}

/** Loading a large package is none of the hand-in's doing, and may take a slow machine a while. */
const PRELOAD_MS = 30_000;
const MS_PER_CALL = 100;
const TOP_LEVEL = "The file's top level";

function showArgument(argument: unknown): string {
  return argument instanceof Remote || argument instanceof Callback
    ? String(argument)
    : show(argument);
}

export class Puppet {
  /** The reply to the latest command. */
  latest: Reply | undefined;

  private readonly lane: Lane;
  private readonly story: Story;
  private readonly listener: CallListener;
  private readonly callbacks = new Map<number, Callback>();
  private callbacksMade = 0;
  private commandsOpen = 0;
  private options: CallOptions = {};

  constructor(lane: Lane, story: Story, listener: CallListener) {
    this.lane = lane;
    this.story = story;
    this.listener = listener;
  }

  get process(): PuppetProcess {
    if (!this.lane.process) throw new Error('Start an experiment before calling the hand-in.');
    return this.lane.process;
  }

  get isInACall(): boolean {
    return this.commandsOpen > 0;
  }

  /** Runs the hand-in's top level afresh, in a new process if need be. Returns its classes. */
  async load(): Promise<string[]> {
    const isNew = !this.lane.process?.alive;
    if (isNew) this.lane.process = nextProcess(this.lane);
    this.process.onPrint = (bytes) => this.listener.printed(bytes);
    this.process.onTrouble = (trouble) => this.listener.troubled(trouble);
    const program = isNew ? this.lane.program : undefined;
    if (program?.packages[0]) await this.preload(program.packages[0]);
    return (await this.invoke(TOP_LEVEL, { op: 'evaluate', program })).data as string[];
  }

  /** Objects made after this share no variable with those made before, as if they were in another process. */
  async loadAgain(): Promise<void> {
    await this.invoke(TOP_LEVEL, { op: 'evaluate', keepsObjects: true });
  }

  async preload(name: string): Promise<void> {
    await this.with({ waitMs: PRELOAD_MS }, () => this.request({ op: 'preload', name }));
  }

  /** If this fails, the process is stopped, and the next check gets a new one. */
  async closeConnections(): Promise<void> {
    const { process } = this.lane;
    if (process?.alive) await this.request({ op: 'close-connections' }).catch(() => process.stop());
  }

  /** Applies `options` to the calls that `action` makes. */
  async with<T>(options: CallOptions, action: () => Promise<T>): Promise<T> {
    const outer = this.options;
    this.options = { ...outer, ...options };
    try {
      return await action();
    } finally {
      this.options = outer;
    }
  }

  construct(name: string, args: unknown[], label: string): Promise<Remote> {
    this.story.beginCall(label, 'constructor', args);
    return this.narrate(`new ${name}()`, {
      op: 'construct',
      of: 'hand-in',
      name,
      args: args.map((argument) => this.toArgument(argument)),
    });
  }

  /** Makes something of the chapter's support. It is not the learner's code, so it stays out of the story. */
  async supply(name: string, args: unknown[]): Promise<Remote> {
    const { length } = this.story;
    const sent = args.map((argument) => this.toArgument(argument));
    const made = await this.request({ op: 'construct', of: 'support', name, args: sent });
    this.story.cut(length);
    return made;
  }

  /** A module's exported functions are called like the methods of this. */
  exportsOf(of: ModuleName): Promise<Remote> {
    return this.request({ op: 'exports', of });
  }

  /** Roughly how many bytes SQLite hands to JavaScript during `action`. */
  async bytesFetchedBy(action: () => Promise<unknown>): Promise<number> {
    await this.request({ op: 'meter', isOn: true });
    await action();
    return (await this.request({ op: 'meter', isOn: false })).data as number;
  }

  async call(target: Remote, method: string, args: unknown[], prefix = ''): Promise<Remote> {
    this.story.beginCall(
      () => `${prefix}${method}(${args.map(showArgument).join(', ')})`,
      method,
      args,
    );
    const sent = args.map((argument) => this.toArgument(argument));
    try {
      return await this.narrate(`${method}()`, {
        op: 'call',
        target: target.value,
        method,
        args: sent,
        awaits: this.options.awaits,
      });
    } finally {
      for (const argument of sent)
        if ('callback' in argument) this.callbacks.delete(argument.callback);
    }
  }

  /** Makes many calls in one trip, to set a scene up. Their SQL and their answers are not reported. */
  async callEach(target: Remote, calls: [string, ...unknown[]][], prefix = ''): Promise<void> {
    for (const [method, ...args] of calls)
      this.story.add('call', () => `${prefix}${method}(${args.map(show).join(', ')})`);
    const { length } = this.story;
    const command = { op: 'call-each' as const, target: target.value, calls };
    const waitMs = calls.length * MS_PER_CALL;
    await this.with({ waitMs }, () => this.request(command, 'One of these calls')).finally(() =>
      this.story.cut(length),
    );
  }

  /** Runs one statement on a connection that the hand-in has handed over. */
  sql(connection: Remote, sql: string, params: unknown[]): Promise<Remote> {
    return this.invoke('The SQL in work', { op: 'sql', target: connection.value, sql, params });
  }

  async pragma(connection: number, name: string): Promise<unknown> {
    return (await this.request({ op: 'pragma', connection, name })).data;
  }

  async pages(connection: number): Promise<Uint8Array> {
    return (await this.request({ op: 'pages', connection })).data as Uint8Array;
  }

  async openConnections(): Promise<OpenConnection[]> {
    return (await this.request({ op: 'open-connections' })).data as OpenConnection[];
  }

  /** Until the next experiment or restart, the hand-in's date is this far ahead of the real one. */
  async letDaysPass(days: number): Promise<void> {
    this.story.add('note', `${days} days go by`);
    await this.request({ op: 'days-ahead', days });
  }

  /** Puts a value in the puppet, so that the very same one can be passed or returned. */
  keep(data: unknown): Promise<Remote> {
    return this.request({ op: 'keep', data });
  }

  /** Changes an object in place, as its owner might. */
  set(target: Remote, path: string[], data: unknown): Promise<Remote> {
    return this.request({ op: 'set', target: target.value, path, data });
  }

  makeError(message: string, code?: string, frozen?: boolean): Promise<Remote> {
    return this.request({ op: 'make-error', message, code, frozen });
  }

  makePromise(state: PromiseState): Promise<Remote> {
    return this.request({ op: 'make-promise', state });
  }

  private toArgument(argument: unknown): Argument {
    if (argument instanceof Remote) return argument.value;
    if (!(argument instanceof Callback)) return { data: argument };
    this.callbacks.set(++this.callbacksMade, argument);
    return { callback: this.callbacksMade, isAsync: argument.isAsync };
  }

  private async narrate(method: string, command: Command): Promise<Remote> {
    try {
      const returned = await this.invoke(method, command);
      this.story.markCall({ ending: 'returned', leftovers: this.latest });
      const isSilent = returned.value.description === undefined && returned.data === undefined;
      if (!isSilent) this.story.add('ending', () => `returned ${returned}`);
      return returned;
    } catch (error) {
      if (!(error instanceof Thrown)) throw error;
      this.story.markCall({
        ending: 'threw',
        thrown: String(error.thrown),
        leftovers: this.latest,
      });
      this.story.add('ending', () => `threw ${error.thrown}`);
      throw error;
    } finally {
      this.story.endCall();
    }
  }

  private async invoke(method: string, command: Command): Promise<Remote> {
    this.listener.calling(method);
    try {
      const returned = await this.request(command, method);
      this.listener.cameBack(method);
      return returned;
    } catch (error) {
      if (error instanceof Thrown) this.listener.cameBack(method);
      if (error instanceof Stopped) error.method ??= method;
      throw error;
    }
  }

  private async request(command: Command, by = "The store's connection"): Promise<Remote> {
    const { process, story, callbacks, options } = this;
    const { overruns } = this.lane;
    const cpuMs = (overruns.get(by) ?? 0) >= 2 ? LIMITS.cpuMsAfterOverruns : LIMITS.cpuMs;
    if (this.commandsOpen++ === 0) process.renewAllowance(options.waitMs, cpuMs);
    try {
      this.latest = await converse({ ...options, process, story, command, callbacks });
    } catch (error) {
      if (error instanceof Stopped) overruns.set(by, (overruns.get(by) ?? 0) + 1);
      process.abandon();
      throw error;
    } finally {
      this.commandsOpen -= 1;
    }
    const { ending } = this.latest;
    if ('threw' in ending) throw new Thrown(new Remote(ending.threw), by);
    return new Remote(ending.returned);
  }
}
