// What a later chapter's class is built on, so that a mistake in chapter 1 is charged only once.
// Learners are given this file, so it has only what contracts 2 to 5 let a class use, and no shop.
import Database from 'better-sqlite3';

type Work<T> = (db: Database.Database) => T;

const SETTINGS = [
  'journal_mode = WAL',
  'synchronous = FULL',
  'fullfsync = ON',
  'foreign_keys = ON',
];

function refuse(code: string, message: string): never {
  throw Object.assign(new Error(message), { code });
}

export class StateStore {
  private readonly db: Database.Database;

  constructor(path: string) {
    this.db = new Database(path, { timeout: 1000 });
    for (const setting of SETTINGS) this.db.pragma(setting);
  }

  immediate<T>(work: Work<T>): T {
    if (this.db.inTransaction) refuse('NESTED_TRANSACTION', 'a transaction is already open');
    return this.transact('immediate', work);
  }

  /** Inside another transaction it becomes part of that one, which sees one moment already. */
  read<T>(work: Work<T>): T {
    return this.transact('deferred', work);
  }

  private transact<T>(kind: 'immediate' | 'deferred', work: Work<T>): T {
    const transaction = this.db.transaction((): [T] => {
      const result = work(this.db);
      if (result instanceof Promise)
        refuse('ASYNC_TRANSACTION', 'work must finish before it returns');
      return [result]; // Unwrapped, anything with a then() would be taken for a promise.
    });
    return transaction[kind]()[0];
  }

  migrate(owner: string, migrations: readonly { sql: string }[]): void {
    this.immediate((db) => {
      db.exec(
        'CREATE TABLE IF NOT EXISTS schema_version (owner TEXT PRIMARY KEY, version INTEGER NOT NULL) STRICT',
      );
      const found = db.prepare('SELECT version FROM schema_version WHERE owner = ?').pluck();
      const [had, wanted] = [Number(found.get(owner) ?? 0), migrations.length];
      if (had > wanted) refuse('UNSUPPORTED_SCHEMA', `${owner} version ${had} is too new`);
      if (had === wanted) return;
      for (const { sql } of migrations.slice(had)) db.exec(sql);
      const stamp =
        'INSERT INTO schema_version VALUES (?, ?) ON CONFLICT DO UPDATE SET version = ?';
      db.prepare(stamp).run(owner, wanted, wanted);
    });
  }

  /** A class shouldn't call this. One that does fails the checks that see the shop's version, and not all. */
  initialize(): void {
    this.migrate('shop', [{ sql: '' }, { sql: '' }]);
  }

  close(): void {
    this.db.close();
  }
}
