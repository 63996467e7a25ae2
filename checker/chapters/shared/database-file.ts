// An observer that can also prepare its file, and says so in the story.
import { readFileSync, writeFileSync } from 'node:fs';
import type { Connection } from '../../harness/connection.ts';
import { Observer } from '../../harness/observer.ts';

export type Journal = 'WAL' | 'DELETE';
export const JOURNALS: readonly Journal[] = ['DELETE', 'WAL'];

export const VERSION_TABLE =
  'CREATE TABLE IF NOT EXISTS schema_version (owner TEXT PRIMARY KEY, version INTEGER NOT NULL) STRICT;';

/** A sweep starts from the same file many times, and copying it is quicker than making it. */
const madeBefore = new Map<string, Buffer>();

export class DatabaseFile extends Observer {
  /** Makes the file before any store has seen it. `description` completes "The file is …". */
  create(journal: Journal, description = 'empty', sql = ''): void {
    const recipe = `PRAGMA journal_mode = ${journal}; BEGIN; ${sql}; COMMIT`;
    writeFileSync(this.path, madeBefore.get(recipe) ?? '');
    if (!madeBefore.has(recipe)) {
      this.run(recipe);
      this.stepAside();
      madeBefore.set(recipe, readFileSync(this.path));
    }
    this.lab.note(
      `The file is ${description}, ${journal === 'WAL' ? 'in WAL mode' : 'with a rollback journal'}.`,
    );
  }

  /** Runs one statement as another program would, and says so in the story. */
  write(sql: string, ...params: unknown[]): void {
    this.lab.note(`The observer runs: ${withValues(sql, params)}`);
    this.run(sql, ...params);
  }

  /** If `work` throws, connect() rolls back. */
  transaction<T>(work: (db: Connection) => T): T {
    return this.connect((db) => {
      db.run('BEGIN IMMEDIATE');
      const result = work(db);
      db.run('COMMIT');
      return result;
    });
  }
}

/** For the story only. Statements that are run always get their values as parameters. */
export function withValues(sql: string, params: readonly unknown[]): string {
  const values = params.values();
  return sql.replaceAll('?', () => {
    const { value } = values.next();
    return typeof value === 'string' ? `'${value.replaceAll("'", "''")}'` : String(value ?? 'NULL');
  });
}
