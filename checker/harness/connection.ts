// A connection of the checker's own to a file that the hand-in has had its hands on.
import { lstatSync } from 'node:fs';
import Database from 'better-sqlite3';
import { oneLine } from '../puppet/sql-text.ts';
import { CheckFailure } from './failures.ts';
import { recursiveParts, rehearse } from './rehearsal.ts';

export type Row = Record<string, unknown>;

export const FILE_SUFFIXES = ['', '-journal', '-wal'];
const MOST_FILE_MB = 32;
/** These say that the machine is in trouble, which is never the learner's fault. */
const MACHINE_TROUBLE = /^SQLITE_(FULL|IOERR|NOMEM)/;

export const LOCK_ADVICE =
  'A transaction was left open. Does every way out of it, a failed COMMIT too, end in COMMIT or ROLLBACK?';

/** SQLite refused the checker. Unless the check was hoping for that, the check fails. */
export class Refused extends CheckFailure {
  readonly isBusy: boolean;

  constructor(sql: string, { code, message }: { code: string; message: string }) {
    const isBusy = code.startsWith('SQLITE_BUSY');
    if (isBusy) super('The observer was locked out of the file.', { advice: LOCK_ADVICE });
    else if (message.startsWith('no such')) super(`The observer found ${message}.`);
    else super(`The observer's own SQL failed with "${message}": ${oneLine(sql)}`);
    this.isBusy = isBusy;
  }
}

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

export class Connection {
  private readonly db: Database.Database;
  private readonly inode: number;
  private recursive: string[] | undefined;

  constructor(path: string) {
    expectOrdinaryFile(path);
    this.inode = lstatSync(path).ino;
    // It never waits: whoever holds a lock is standing still until the harness lets it go on.
    this.db = refusalsAsFailures('opening the file', () => new Database(path, { timeout: 0 }));
  }

  get inTransaction(): boolean {
    return this.db.inTransaction;
  }

  /** False once it is closed, or its file has been deleted from under it. */
  get isUsable(): boolean {
    return this.db.open && lstatSync(this.db.name, { throwIfNoEntry: false })?.ino === this.inode;
  }

  /** Lets go of every lock, and of what it knew of the schema: the hand-in has the next move. */
  rest(): void {
    if (this.db.inTransaction) this.db.exec('ROLLBACK');
    this.recursive = undefined;
  }

  all(sql: string, ...params: unknown[]): Row[] {
    return this.guard(sql, params, () => this.db.prepare(sql).all(...params) as Row[]);
  }

  /** Without parameters, `sql` may hold several statements. */
  run(sql: string, ...params: unknown[]): void {
    this.guard(sql, params, () =>
      params.length > 0 ? this.db.prepare(sql).run(...params) : this.db.exec(sql),
    );
  }

  close(): void {
    this.db.close();
  }

  private guard<T>(sql: string, params: unknown[], action: () => T): T {
    return refusalsAsFailures(sql, () => {
      this.recursive ??= recursiveParts(this.db);
      if (this.recursive.length > 0) rehearse(this.db.name, this.recursive, sql, params);
      return action();
    });
  }
}

function refusalsAsFailures<T>(sql: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    if (error instanceof Database.SqliteError && !MACHINE_TROUBLE.test(error.code))
      throw new Refused(sql, error);
    throw error;
  }
}
