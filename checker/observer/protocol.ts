// What the harness asks of the observer's process, and what it answers.

export type Row = Record<string, unknown>;

export type Action =
  | { op: 'all'; sql: string; params: unknown[] }
  /** Runs `sql` once for each list of parameters. */
  | { op: 'run'; sql: string; rows: unknown[][] }
  | { op: 'exec'; sql: string };

/** A connection is opened, on `path`, when its number is first used. With no actions, it is closed. */
export interface Request {
  connection: number;
  path: string;
  cpuMs: number;
  actions: Action[];
  wantsAnswer: boolean;
}

export interface Answer {
  /** The rows of each action that succeeded. It stops at the first error. */
  results: Row[][];
  error?: { code: string; message: string };
  inTransaction: boolean;
}

export const MOST_MEMORY_MB = 512;

/** Only the checker writes to this channel, so its frames need no secret. */
export const TOKEN = Buffer.from('observer');

/** The process leaves this file behind when it stops itself, which tells that from being killed. */
export const stopMarkerOf = (path: string): string => `${path}-stopped`;
