// Finds out what is stored. It uses the checker's own connections, out of the hand-in's reach,
// and the checker's own SQL.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import type { Row } from '../../observer/protocol.ts';
import { oneLine } from '../../puppet/sql-text.ts';
import { expectOrdinaryFile, FILE_SUFFIXES, LOCK_ADVICE, Refused } from './connection.ts';
import type { Connection } from './connection.ts';
import { addFact, expectFacts, hasOnlyGainedSchema } from './facts.ts';
import type { Facts } from './facts.ts';
import { CheckFailure } from '../verdicts/failures.ts';
import type { FailureDetails } from '../verdicts/failures.ts';
import type { Lab } from '../lab.ts';
import { WRONG_DATA } from '../verdicts/promises.ts';
import { show } from '../verdicts/show.ts';

export const MOST_ROWS = 5000;

export class Observer {
  readonly lab: Lab;
  readonly path: string;
  /** Raises the limit on each statement, for a large file whose views are the learner's. */
  cpuMs: number | undefined;

  private connection: Connection | undefined;
  private lastFiles: Map<string, Buffer> | undefined;

  constructor(lab: Lab, path: string) {
    this.lab = lab;
    this.path = path;
  }

  /** The observer's connection stays open between looks, and holds no lock then. */
  connect<T>(use: (connection: Connection) => T): T {
    if (!this.connection?.isUsable) {
      this.closeConnection();
      this.connection = this.lab.connect(this.path);
      if (this.cpuMs) this.connection.cpuMs = this.cpuMs;
    }
    try {
      return use(this.connection);
    } finally {
      this.connection.releaseLocks();
    }
  }

  /** Even an idle connection would keep a store from changing the file's journal mode. */
  closeConnection(): void {
    this.connection?.close();
  }

  all(sql: string, ...params: unknown[]): Row[] {
    return this.connect((connection) => connection.all(sql, ...params));
  }

  allOfEach(queries: string[]): Row[][] {
    return this.connect((connection) => connection.allOfEach(queries));
  }

  run(sql: string, ...params: unknown[]): void {
    this.connect((connection) => connection.run(sql, ...params));
  }

  /** Runs `sql` as another program might, and says whether SQLite let it. */
  attempt(sql: string, ...params: unknown[]): boolean {
    try {
      this.run(sql, ...params);
      return true;
    } catch (error) {
      if (error instanceof Refused) return false;
      throw error;
    }
  }

  /** Opens a transaction with `sql`. Its locks are held until the connection is closed. */
  hold(sql: string): Connection {
    const connection = this.lab.connect(this.path);
    connection.run(sql);
    return connection;
  }

  expectNoLock(): void {
    if (this.attempt('BEGIN EXCLUSIVE; ROLLBACK')) return;
    throw new CheckFailure('The call is over, yet the store still holds a lock on the file.', {
      advice: LOCK_ADVICE,
    });
  }

  /** The files as they would be if the hand-in's process died now. */
  crashImage(): Observer {
    return this.imageOf(this.readFiles());
  }

  /** Like `crashImage`, but undefined if no byte has changed since this was last called. */
  newCrashImage(): Observer | undefined {
    const [before, now] = [this.lastFiles, this.readFiles()];
    this.lastFiles = now;
    return isDeepStrictEqual(before, now) ? undefined : this.imageOf(now);
  }

  /** The schema, and the rows of every table. `columnsOf` may narrow a table or leave it out. */
  snapshot(columnsOf: (table: string) => readonly string[] | 'all' = () => 'all'): Facts {
    const schema = this.all(
      "SELECT type, name, sql FROM sqlite_schema WHERE name NOT GLOB 'sqlite_*'",
    ) as Record<'type' | 'name' | 'sql', string>[];
    const facts: Facts = new Map(
      schema.map(({ type, name, sql }) => [`${type} ${name}`, oneLine(sql)]),
    );
    const tables = schema.filter(
      ({ type, name }) => type === 'table' && columnsOf(name.toLowerCase()).length > 0,
    );
    const contents = this.allOfEach(
      tables.map(({ name }) => `SELECT * FROM "${name.replaceAll('"', '""')}" LIMIT ${MOST_ROWS}`),
    );
    for (const [index, { name }] of tables.entries()) {
      const columns = columnsOf(name.toLowerCase());
      for (const row of contents[index] ?? []) {
        const cells = Object.entries(row).filter(
          ([column]) => columns === 'all' || columns.includes(column.toLowerCase()),
        );
        const rest = cells
          .slice(1)
          .map(([column, value]) => (cells.length > 2 ? `${column} ` : '') + show(value));
        addFact(facts, `${name} ${show(cells[0]?.[1])}`, rest.join(', ') || 'present');
      }
    }
    return facts;
  }

  expectUnchanged(before: Facts, message: string, details?: FailureDetails): void {
    const now = this.snapshot();
    const breach = hasOnlyGainedSchema(before, now) ? undefined : WRONG_DATA;
    expectFacts(before, now, message, { breach, ...details });
  }

  /** The database, its journal and its log, each by its suffix. */
  private readFiles(): Map<string, Buffer> {
    this.closeConnection();
    expectOrdinaryFile(this.path);
    const present = FILE_SUFFIXES.filter((suffix) => existsSync(this.path + suffix));
    return new Map(present.map((suffix) => [suffix, readFileSync(this.path + suffix)]));
  }

  private imageOf(files: Map<string, Buffer>): Observer {
    const copy = this.lab.newPath('crash.db');
    for (const [suffix, bytes] of files) writeFileSync(copy + suffix, bytes);
    return new Observer(this.lab, copy);
  }
}
