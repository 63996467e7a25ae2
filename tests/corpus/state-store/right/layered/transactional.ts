// The bottom layer: the connection and its transactions.
import { types } from 'node:util';
import Database from 'better-sqlite3';
import { AsyncTransaction, NestedTransaction, NoTransaction } from './errors.js';

const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;

export abstract class Transactional {
  protected readonly db: Database.Database;
  private begun = false;

  constructor(path: string, options?: { busyTimeoutMs?: number }) {
    const ms = options?.busyTimeoutMs ?? 1000;
    this.db = new Database(path, {
      timeout: ms > 0 ? Math.min(Math.ceil(ms), LONGEST_TIMEOUT_MS) : 0,
    });
    try {
      this.db.pragma('synchronous = EXTRA');
      this.db.pragma('fullfsync = ON');
      this.db.pragma('foreign_keys = ON');
      // Only a brand-new file is put in WAL mode; an existing one keeps the mode it came with.
      if (this.db.pragma('page_count', { simple: true }) === 0)
        this.db.pragma('journal_mode = WAL');
    } catch (error) {
      this.db.close();
      throw error;
    }
  }

  immediate<T>(work: (db: Database.Database) => T): T {
    return this.transact(
      () => {
        const result = work(this.db);
        if (!types.isPromise(result)) return result;
        result.catch(() => {});
        throw new AsyncTransaction('work must not return a promise');
      },
      () => true,
    );
  }

  close(): void {
    this.db.close();
  }

  /** Runs `body` under the write lock. It commits if `wrote` says there is something to keep, and otherwise rolls back. */
  protected transact<T>(body: () => T, wrote: (result: T) => boolean): T {
    if (this.begun) throw new NestedTransaction('a transaction is in progress');
    this.db.exec('BEGIN IMMEDIATE');
    this.begun = true;
    try {
      const result = body();
      if (wrote(result)) this.db.exec('COMMIT');
      return result;
    } finally {
      this.begun = false;
      if (this.db.inTransaction) this.db.exec('ROLLBACK');
    }
  }

  protected requireTransaction(): void {
    if (!this.begun || !this.db.inTransaction)
      throw new NoTransaction('no transaction is in progress');
  }
}
