// The layer that keeps each owner's schema version.
import { UnsupportedSchema } from './errors.js';
import { Transactional } from './transactional.js';

export interface Migration {
  from: number;
  sql: string;
}

export abstract class Versioned extends Transactional {
  migrate(owner: string, migrations: readonly Migration[]): void {
    this.transact(
      () => this.runDueSteps(owner, migrations),
      (stepsRun) => stepsRun > 0,
    );
  }

  private runDueSteps(owner: string, migrations: readonly Migration[]): number {
    this.db.exec(
      'CREATE TABLE IF NOT EXISTS schema_version (owner TEXT PRIMARY KEY NOT NULL, version INTEGER NOT NULL) STRICT',
    );
    // A new owner's row starts at 0. If no step is due, the rollback takes the row away again.
    this.db
      .prepare(
        'INSERT INTO schema_version (owner, version) VALUES (?, 0) ON CONFLICT (owner) DO NOTHING',
      )
      .run(owner);
    const version = this.db
      .prepare('SELECT version FROM schema_version WHERE owner = ?')
      .pluck()
      .get(owner) as number;
    if (version > migrations.length)
      throw new UnsupportedSchema(`${owner} is at version ${version}`);
    const due = migrations.slice(version);
    for (const step of due) {
      this.db.exec(step.sql);
      this.db
        .prepare('UPDATE schema_version SET version = ? WHERE owner = ?')
        .run(step.from + 1, owner);
    }
    return due.length;
  }
}
