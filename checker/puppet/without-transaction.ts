// Takes a store's transactions away without telling it. After each write we commit and open the
// transaction again, so the store's own COMMIT or ROLLBACK finds nothing left to decide.
import type Database from 'better-sqlite3';
import { untraced } from './sql-hook.ts';
import { firstKeyword } from './sql-text.ts';

/** The statement that opened each connection's transaction, then its savepoints. */
const openers = new WeakMap<Database.Database, string[]>();

export function rememberOpener(db: Database.Database, sql: string): void {
  if (!db.inTransaction) openers.set(db, [sql]);
  else if (firstKeyword(sql) === 'SAVEPOINT') openers.get(db)?.push(sql);
}

export function commitEarly(db: Database.Database): void {
  if (!db.inTransaction) return;
  try {
    untraced.exec(db, 'COMMIT');
  } finally {
    if (db.inTransaction) untraced.exec(db, 'ROLLBACK');
    for (const sql of openers.get(db) ?? []) untraced.exec(db, sql);
  }
}
