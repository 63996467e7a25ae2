// Wraps better-sqlite3 so that the puppet is told of every connection and every statement, with no
// test hook in the learner's code.
import Database from 'better-sqlite3';
import type { Site } from '../hand-in/bundle.ts';
import { siteOfCaller } from './sites.ts';
import { statementAfter } from './sql-text.ts';

export interface SqlListener {
  opened(db: Database.Database): void;
  /**
   * Runs before each statement, those inside `exec` included. Throwing fails the statement.
   * `site` finds the hand-in's line that ran it.
   */
  beforeStatement(db: Database.Database, sql: string, site: () => Site | undefined): void;
  afterWrite(db: Database.Database): void;
  prepared(statement: Database.Statement): void;
  /** `rows` counts those that it changed, or else those that it fetched. */
  ran(statement: Database.Statement, rows: number): void;
  fetched(rows: unknown): void;
  /** `unread` is the part of `source` that SQLite could not compile, and so never began to run. */
  failed(db: Database.Database | undefined, error: unknown, source?: string, unread?: string): void;
}

type Method<This> = (this: This, ...args: unknown[]) => unknown;

const { close, exec, prepare } = Database.prototype;
const probe = new Database(':memory:');
const statementMethods = Object.getPrototypeOf(probe.prepare('SELECT 1')) as Record<
  'run' | 'get' | 'all' | 'iterate',
  Method<Database.Statement>
>;
const { all, iterate } = statementMethods;
probe.close();

const ROWS_IN = {
  run: (result: unknown): number => Number((result as Database.RunResult).changes),
  get: (row: unknown): number => (row === undefined ? 0 : 1),
  all: (rows: unknown): number => (rows as unknown[]).length,
};

let muted = false;

export function withoutTracing<T>(action: () => T): T {
  const wasMuted = muted;
  muted = true;
  try {
    return action();
  } finally {
    muted = wasMuted;
  }
}

/** The puppet's own use of a connection: not traced, and past anything the hand-in has replaced. */
export const untraced = {
  exec: (db: Database.Database, sql: string): unknown => withoutTracing(() => exec.call(db, sql)),
  all: (db: Database.Database, sql: string, params: unknown[] = []): unknown =>
    withoutTracing(() => {
      const statement = prepare.call(db, sql) as Database.Statement;
      if (statement.reader) return all.call(statement, params);
      exec.call(db, sql);
      return [];
    }),
  close: (db: Database.Database): unknown => close.call(db),
};

function unreadPart(sql: string, lastBegun: string, error: unknown): string | undefined {
  // A misplaced BEGIN or COMMIT has the same code as a misspelling, but it does begin to run.
  const isUnreadable =
    error instanceof Database.SqliteError &&
    error.code === 'SQLITE_ERROR' &&
    !/^cannot |savepoint/.test(error.message);
  return isUnreadable ? statementAfter(sql, lastBegun) : undefined;
}

/** Returns the class that the hand-in gets when it imports better-sqlite3. */
export function hookDatabase(listener: SqlListener): typeof Database {
  let latest = '';
  /** Shared by all the statements of one exec(), because a stack trace is slow. */
  let site: Site | undefined;

  /** `sql` is the text that `action` is about to compile, if there is any. */
  function watch(
    db: Database.Database | undefined,
    writes: boolean,
    action: () => unknown,
    sql = '',
  ): unknown {
    latest = '';
    site = undefined;
    try {
      const result = action();
      if (writes && db) listener.afterWrite(db);
      return result;
    } catch (error) {
      const unread = unreadPart(sql, latest, error);
      listener.failed(db, error, unread && sql, unread);
      throw error;
    } finally {
      site = undefined;
    }
  }

  for (const name of ['run', 'get', 'all'] as const) {
    const original = statementMethods[name];
    statementMethods[name] = function (...args) {
      const result = watch(this.database, !this.readonly, () => original.apply(this, args));
      listener.ran(this, ROWS_IN[name](result));
      listener.fetched(result);
      return result;
    };
  }
  statementMethods.iterate = function (...args) {
    const rows = iterate.apply(this, args) as Required<IterableIterator<unknown>>;
    const { database } = this;
    // The driver's own iterator is frozen, so this one stands in front of it.
    const metered: IterableIterator<unknown> = {
      next() {
        const result = watch(database, false, () => rows.next()) as IteratorResult<unknown>;
        listener.fetched(result.value);
        return result;
      },
      return: () => rows.return(),
      [Symbol.iterator]: () => metered,
    };
    return metered;
  };
  Database.prototype.exec = function (this: Database.Database, sql: string) {
    return watch(this, true, () => exec.call(this, sql), sql) as Database.Database;
  };
  Database.prototype.prepare = function (this: Database.Database, sql: string) {
    const statement = watch(this, false, () => prepare.call(this, sql), sql);
    listener.prepared(statement as Database.Statement);
    return statement;
  } as typeof prepare;

  function open([file, options]: unknown[], newTarget: Function): Database.Database {
    const ownLogger = (options as Database.Options | undefined)?.verbose;
    const verbose = (sql: string): void => {
      if (muted) return;
      latest = sql;
      ownLogger?.(sql);
      listener.beforeStatement(db, sql, () => (site ??= siteOfCaller(watch)));
    };
    // Options of the wrong type go through as they are, for better-sqlite3 to refuse.
    const hooked =
      typeof (options ?? {}) === 'object' ? { ...(options as object), verbose } : options;
    const db = watch(undefined, false, () =>
      Reflect.construct(Database, [file, hooked], newTarget),
    ) as Database.Database;
    listener.opened(db);
    return db;
  }

  const Hooked = new Proxy(Database, {
    construct: (_target, args, newTarget) => open(args, newTarget),
    apply: (_target, _this, args) => open(args, Database),
  });
  Database.prototype.constructor = Hooked;
  return Hooked;
}
