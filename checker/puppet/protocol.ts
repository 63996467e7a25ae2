// What the harness and the puppet say to each other. Neither side sends a verdict or an expected
// value: the harness asks for calls, and the puppet says what came back.
import type { Site } from '../hand-in/bundle.ts';

/** The channel has a file descriptor of its own, so nothing that is printed can reach it. */
export const CHANNEL_FD = 3;
/** With this argument, the puppet reports what it has used, on a descriptor of its own. */
export const GAUGE_FLAG = '--gauge';
export const GAUGE_FD = 4;
export const GAUGE_MS = 25;
/** A frame is the process's token, the message's length in four bytes, then the message. */
export const TOKEN_BYTES = 8;
export const HEADER_BYTES = TOKEN_BYTES + 4;

/** A value in the puppet. An object keeps its `ref`, so the harness can tell when it comes back. */
export interface Value {
  ref?: number;
  data?: unknown;
  /** Stands in for `data` when the value can't be copied, as a function or a promise can't. */
  description?: string;
}

export interface ThrownValue extends Value {
  code?: string;
  site?: Site;
}

export type Argument = Value | { callback: number; isAsync: boolean };
export type PromiseState = 'resolved' | 'rejected' | 'pending';

export interface Program {
  code: string;
  /** The folder whose files the program may load while it runs. */
  folder: string;
  /** The chapter's support module, bundled. It is sent only to the chapters that need it. */
  support?: string;
  /** The packages that it may import, beyond better-sqlite3. */
  packages: string[];
  withoutTransaction: boolean;
}

export type ModuleName = 'hand-in' | 'support';

export type Command =
  | { op: 'evaluate'; program?: Program; keepsObjects?: boolean }
  | { op: 'preload'; name: string }
  | { op: 'close-connections' }
  | { op: 'exports'; of: ModuleName }
  | { op: 'construct'; of: ModuleName; name: string; args: Argument[] }
  | { op: 'call'; target: Value; method: string; args: Argument[]; awaits?: boolean }
  | { op: 'call-each'; target: Value; calls: [method: string, ...args: unknown[]][] }
  | { op: 'sql'; target: Value; sql: string; params: unknown[] }
  | { op: 'pragma'; connection: number; name: string }
  | { op: 'open-connections' }
  | { op: 'meter'; isOn: boolean }
  | { op: 'pages'; connection: number }
  | { op: 'days-ahead'; days: number }
  | { op: 'keep'; data: unknown }
  | { op: 'set'; target: Value; path: string[]; data: unknown }
  | { op: 'make-error'; message: string; code?: string; frozen?: boolean }
  | { op: 'make-promise'; state: PromiseState };

export type Ending = { returned: Value } | { threw: ThrownValue };

export interface Fault {
  code: string;
  message: string;
  /** SQLite ends the transaction by itself after some errors, a full disk among them. */
  rollsBack?: boolean;
}

/** Before which of a command's statements to stand still: all, or the one with this index. */
export type PausePoint = 'every' | number;

export type ToPuppet =
  | { kind: 'command'; command: Command; pauseAt: PausePoint | undefined }
  | { kind: 'resume'; fault: Fault | undefined }
  | { kind: 'end-callback'; ending: Ending };

export interface Statement {
  /** Counted from 0, through the whole of the outermost command. */
  index: number;
  sql: string;
  connection: number;
  inTransaction: boolean;
  site: Site | undefined;
  /** How many it changed, or fetched, if it had finished when this was sent. */
  rows?: number;
}

export interface OpenConnection {
  id: number;
  file: string;
}

/** What a command has left unfinished. */
export interface Leftovers {
  inTransaction?: boolean;
  /** A write that was prepared, and not run. */
  neverRun?: string;
}

/** A sign that the machine is failing. Unless it is certain, a hand-in could have caused it too. */
export interface Trouble {
  message: string;
  isCertain: boolean;
}

export type FromPuppet =
  | ({ kind: 'reply'; ending: Ending; elapsedMs: number } & Leftovers)
  | ({ kind: 'statement'; paused?: true } & Statement)
  /** The `rows` of a statement that was sent before it ran. */
  | { kind: 'statement-done'; rows: number }
  /** `source` is the text that could not be compiled, and `unread` the statement in it. */
  | { kind: 'statement-failed'; code: string; source?: string; unread?: string; site?: Site }
  | { kind: 'callback'; callback: number; args: Value[] }
  /** The hand-in's code is about to run for the first time. */
  | { kind: 'entering' }
  | ({ kind: 'trouble' } & Trouble)
  /** The hand-in is about to end its own process. */
  | { kind: 'exiting'; site: Site | undefined };
