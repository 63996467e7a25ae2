// An observer that can also prepare its file, and says so in the story.
import { readFileSync, writeFileSync } from 'node:fs';
import { expectFacts, Observer } from '../../index.ts';
import type { Breach, Connection, Facts } from '../../index.ts';
import { Bystanders, bystandersTables } from './bystanders.ts';
import type { Keys } from './bystanders.ts';

export type Journal = 'WAL' | 'DELETE';
export const JOURNALS: readonly Journal[] = ['DELETE', 'WAL'];

export const VERSION_TABLE =
  'CREATE TABLE IF NOT EXISTS schema_version (owner TEXT PRIMARY KEY, version INTEGER NOT NULL) STRICT;';

/** A sweep starts from the same file many times, and copying it is quicker than making it. */
const madeBefore = new Map<string, Buffer>();

export const NOT_AS_IT_SHOULD_BE = 'The file does not hold what it should.';

export class DatabaseFile extends Observer {
  /** Only a file made from the contract's tables has them, as a learner's tables may have other keys. */
  bystanders: Bystanders | undefined;

  /** Makes a file that the store shares with another owner, whose rows refer to these tables. */
  createShared(journal: Journal, description: string, sql: string, keys: Keys): void {
    this.create(journal, `${description}, shared with another owner`, sql + bystandersTables(keys));
    this.bystanders = new Bystanders(keys);
  }

  /** Every look at the store's rows also looks at the other owner's. */
  protected expectRows(
    expected: Facts,
    observed: Facts,
    message: string,
    breach: Breach | undefined,
  ): void {
    expectFacts(expected, observed, message, { breach });
    this.bystanders?.expectSpared(this);
  }

  /** Makes the file before any store has seen it. `description` completes "The file is …". */
  create(journal: Journal, description = 'empty', sql = ''): void {
    const recipe = `PRAGMA journal_mode = ${journal}; BEGIN; ${sql}; COMMIT`;
    writeFileSync(this.path, madeBefore.get(recipe) ?? '');
    if (!madeBefore.has(recipe)) {
      this.run(recipe);
      this.closeConnection();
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

  /** Writes as another program would. If `work` throws, connect() rolls back. */
  transaction<T>(work: (db: Connection) => T): T {
    return this.connect((db) =>
      db.transaction(() => {
        const result = work(db);
        this.bystanders?.referToEveryRow(db);
        return result;
      }),
    );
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
