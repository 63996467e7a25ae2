// Database files that last as long as the kernel, and connections that report each statement.
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { withCleanup } from './cleanup.js';

/** A name of our own for better-sqlite3's type, because tslab can't refer to the original. */
export interface Connection extends Database.Database {}

export const statementListener: { onStatement?: (sql: string, db: Connection) => void } = {};

let folder: string | undefined;
let files = 0;

export function newPath(ending = '.db'): string {
  if (!folder) {
    const made = (folder = mkdtempSync(join(tmpdir(), 'workbook-')));
    process.on('exit', () => rmSync(made, { recursive: true, force: true, maxRetries: 5 }));
  }
  return join(folder, `${++files}${ending}`);
}

export function newFolder(): string {
  const path = newPath('');
  mkdirSync(path);
  return path;
}

/** The path of a new database file, in which `sql` has been run. */
export function newFile(sql = ''): string {
  const file = newPath();
  new Database(file).exec(sql).close();
  return file;
}

export function connect(file: string, options: Database.Options = {}): Connection {
  const db: Connection = new Database(file, {
    ...options,
    verbose(sql) {
      options.verbose?.(sql);
      statementListener.onStatement?.(String(sql), db);
    },
  });
  return db;
}

/** Closing the connection rolls back whatever `use` left open. */
export function withConnection<T>(
  file: string,
  use: (db: Connection) => T,
  options?: Database.Options,
): T {
  const db = connect(file, options);
  return withCleanup(
    () => use(db),
    () => db.close(),
  );
}
