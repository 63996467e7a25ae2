// A connection of the checker's own to a file that the hand-in has used.
import { lstatSync } from 'node:fs';
import type { Action, Answer, Row } from '../../observer/protocol.ts';
import { oneLine } from '../../puppet/sql-text.ts';
import { CheckFailure } from '../verdicts/failures.ts';
import type { Lane } from '../running/lane.ts';
import type { ObserverProcess } from '../processes/observer-process.ts';

export const FILE_SUFFIXES = ['', '-journal', '-wal'];
const MOST_FILE_MB = 32;
const MACHINE_TROUBLE = /^SQLITE_(FULL|IOERR|NOMEM|CANTOPEN)/;
/** No file can cause these. */
const OUR_TYPO = /^(near .*: syntax error|incomplete input|unrecognized token)/s;
const CPU_MS = 600;
const CPU_MS_PER_ROW = 1;
/** One costly trigger meets the same statement in dozens of checks. */
const CPU_MS_AFTER_AN_OVERRUN = 60;

const COSTLY_ADVICE =
  'That SQL is small in itself. Look at what your tables make it do: the triggers that it fires, and any view, CHECK or generated column that it uses.';

export const LOCK_ADVICE =
  'The store holds a lock that it should not. A lock lasts until its transaction ends in COMMIT or ROLLBACK, or its iterate() reaches the end.';

/** SQLite refused the checker. Unless the check was hoping for that, the check fails. */
export class Refused extends CheckFailure {
  readonly isBusy: boolean;
  /** SQLite's own words, and its code. */
  readonly reason: string;
  /** A table or a column that the observer's SQL names, and the file lacks. */
  readonly missing: string | undefined;

  constructor(sql: string, { code, message }: { code: string; message: string }) {
    const isBusy = code.startsWith('SQLITE_BUSY');
    if (isBusy) super('The observer was locked out of the file.', { advice: LOCK_ADVICE });
    else if (message.startsWith('no such')) super(`The observer found ${message}.`);
    else super(`The observer's own SQL failed with "${message}": ${oneLine(sql)}`);
    const [, name] = /(?:no such \w+:|no column named) (?:\w+\.)?(\w+)$/.exec(message) ?? [];
    this.missing = sql.split(/\W+/).find((word) => word === name);
    this.isBusy = isBusy;
    this.reason = `${message} [${code}]`;
  }
}

/** One of the observer's statements used up its time, its memory or the disk. */
export class TooCostly extends CheckFailure {}

export function expectOrdinaryFile(path: string): void {
  for (const suffix of FILE_SUFFIXES) {
    const stats = lstatSync(path + suffix, { throwIfNoEntry: false });
    if (!stats && suffix === '') {
      throw new CheckFailure('There is no file at the path that the constructor was given.', {
        advice: 'Pass the path, unchanged, to new Database().',
      });
    }
    if (stats && (!stats.isFile() || stats.size > MOST_FILE_MB * 2 ** 20)) {
      throw new CheckFailure(`The database is not an ordinary file of at most ${MOST_FILE_MB} MB.`);
    }
  }
}

let connectionsMade = 0;

export class Connection {
  inTransaction = false;
  cpuMs = CPU_MS;

  private readonly id = ++connectionsMade;
  private readonly path: string;
  private readonly lane: Lane;
  private readonly process: ObserverProcess;
  private readonly inode: number;
  private isOpen = true;
  private heldBack: Action[] | undefined;

  constructor(path: string, lane: Lane) {
    expectOrdinaryFile(path);
    this.path = path;
    this.lane = lane;
    this.process = lane.pool.observer();
    this.inode = lstatSync(path).ino;
  }

  /** False once it is closed, or its file has been deleted from under it. */
  get isUsable(): boolean {
    const inode = lstatSync(this.path, { throwIfNoEntry: false })?.ino;
    return this.isOpen && this.process.alive && inode === this.inode;
  }

  /** It was holding a lock when another check's statement ended the observer's process. */
  get wasCutOff(): boolean {
    return this.inTransaction && !this.process.alive;
  }

  releaseLocks(): void {
    if (this.inTransaction && this.process.alive) this.run('ROLLBACK');
  }

  all(sql: string, ...params: unknown[]): Row[] {
    return this.perform({ op: 'all', sql, params })[0] as Row[];
  }

  allOfEach(queries: string[]): Row[][] {
    return this.perform(...queries.map((sql): Action => ({ op: 'all', sql, params: [] })));
  }

  /** Without parameters, `sql` may hold several statements. */
  run(sql: string, ...params: unknown[]): void {
    this.write(params.length > 0 ? { op: 'run', sql, rows: [params] } : { op: 'exec', sql });
  }

  runForEach(sql: string, rows: unknown[][]): void {
    if (rows.length > 0) this.write({ op: 'run', sql, rows });
  }

  /** Each trip to the observer's process is slow, so writes wait for the next read, or the commit. */
  transaction<T>(work: () => T): T {
    this.heldBack = [{ op: 'exec', sql: 'BEGIN IMMEDIATE' }];
    try {
      const result = work();
      this.perform({ op: 'exec', sql: 'COMMIT' });
      return result;
    } finally {
      this.heldBack = undefined;
    }
  }

  /** Waiting is needed only if the hand-in may use this file again. */
  close({ waits = true } = {}): void {
    if (!this.isOpen || !this.process.alive) return;
    this.ask([], CPU_MS, waits);
    this.isOpen = false;
    this.inTransaction = false;
  }

  private write(action: Action): void {
    if (this.heldBack) this.heldBack.push(action);
    else this.perform(action);
  }

  private ask(actions: Action[], cpuMs: number, wantsAnswer = true): Answer | undefined {
    return this.process.ask({ actions, connection: this.id, path: this.path, cpuMs, wantsAnswer });
  }

  /** Returns the rows of each of `last`. */
  private perform(...last: Action[]): Row[][] {
    if (last.length === 0) return [];
    const actions = [...(this.heldBack?.splice(0) ?? []), ...last];
    const all = actions.map(({ sql }) => sql).join('; ');
    const { overruns } = this.lane;
    const rows = actions.reduce(
      (sum, action) => sum + (action.op === 'run' ? action.rows.length : 0),
      0,
    );
    const cpuMs = overruns.has(all) ? CPU_MS_AFTER_AN_OVERRUN : this.cpuMs;
    const answer = this.ask(actions, cpuMs + rows * CPU_MS_PER_ROW);
    this.inTransaction = answer?.inTransaction ?? false;
    if (!answer) {
      overruns.set(all, 1);
      throw new TooCostly(
        `On your file, the observer's own SQL cost too much, and was stopped: ${oneLine(all)}`,
        { advice: COSTLY_ADVICE },
      );
    }
    const { error, results } = answer;
    if (!error) return results.slice(-last.length);
    const { sql } = actions[results.length] as Action;
    if (
      !error.code.startsWith('SQLITE_') ||
      (error.code === 'SQLITE_ERROR' && OUR_TYPO.test(error.message))
    )
      throw new Error(`${error.message}, in ${oneLine(sql)}`);
    if (!MACHINE_TROUBLE.test(error.code)) throw new Refused(sql, error);
    throw new TooCostly(`The observer's own SQL met "${error.message}": ${oneLine(sql)}`, {
      advice: COSTLY_ADVICE,
      mayBeTheMachine: true,
    });
  }
}
