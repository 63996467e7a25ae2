// Style: SQLite's busy handler is off (timeout 0) and the store polls for the lock itself, with back-off.
// WAL, synchronous EXTRA, and payloads compared by a SHA-256 fingerprint.
import { createHash } from 'node:crypto';
import { types } from 'node:util';
import Sqlite from 'better-sqlite3';

type Json = null | boolean | number | string | Json[] | { [key: string]: Json };
type Outcome = 'appended' | 'duplicate';
interface StockRow {
  sku: string;
  tubs: number;
}
interface Migration {
  from: number;
  sql: string;
}

const LONGEST_PAUSE_MS = 20;

const TABLES = `
  CREATE TABLE "stock" ("sku" TEXT NOT NULL UNIQUE, "stock_tubs" INTEGER NOT NULL CHECK (NOT "stock_tubs" < 0)) STRICT;
  CREATE TABLE "events" ("event_id" TEXT NOT NULL UNIQUE, "payload" TEXT NOT NULL) STRICT;
  CREATE TRIGGER "no edits" BEFORE UPDATE OF "event_id", "payload" ON "events" BEGIN SELECT RAISE(ABORT, 'no edits'); END;
  CREATE TRIGGER "no removals" BEFORE DELETE ON "events" BEGIN SELECT RAISE(ABORT, 'no removals'); END;
  CREATE TRIGGER "no overwrites" BEFORE INSERT ON "events" BEGIN
    SELECT CASE WHEN EXISTS (SELECT * FROM "events" WHERE "event_id" = NEW."event_id") THEN RAISE(ABORT, 'no overwrites') END;
  END;`;
const REORDER_LEVEL = 'ALTER TABLE "stock" ADD COLUMN "reorder_level" INTEGER NOT NULL DEFAULT (0)';

function refuse(code: string, message: string): never {
  const error: NodeJS.ErrnoException = new Error(message);
  error.code = code;
  throw error;
}

function sleep(ms: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}

function isBusy(error: unknown): boolean {
  return String((error as { code?: unknown } | undefined)?.code).startsWith('SQLITE_BUSY');
}

/** Hashes a token for each value. Containers announce their size, so two different values never share a stream. */
function fingerprint(json: string): string {
  const hash = createHash('sha256');
  const stack: Json[] = [JSON.parse(json)];
  for (let value = stack.pop(); value !== undefined; value = stack.pop()) {
    if (Array.isArray(value)) {
      hash.update(`[${value.length};`);
      for (const item of value) stack.push(item);
    } else if (value !== null && typeof value === 'object') {
      const members = Object.entries(value);
      members.sort(([a], [b]) => (a < b ? -1 : 1));
      hash.update(`{${members.length};`);
      for (const [key, item] of members) stack.push(key, item);
    } else {
      hash.update(`${typeof value === 'string' ? JSON.stringify(value) : value};`);
    }
  }
  return hash.digest('hex');
}

export class StateStore {
  private readonly connection: Sqlite.Database;
  private readonly patienceMs: number;
  private phase: 'idle' | 'working' = 'idle';

  constructor(path: string, options: { busyTimeoutMs?: number } = {}) {
    this.patienceMs = options.busyTimeoutMs ?? 1000;
    this.connection = new Sqlite(path, { timeout: 0 });
    try {
      this.poll(() =>
        this.connection.exec(
          'PRAGMA journal_mode=WAL; PRAGMA synchronous=EXTRA; PRAGMA foreign_keys=ON',
        ),
      );
    } catch (error) {
      this.connection.close();
      throw error;
    }
  }

  /** Repeats an attempt that has no effect when it is refused. The caller's work never goes through here. */
  private poll<T>(attempt: () => T): T {
    const deadline = performance.now() + this.patienceMs;
    for (let pause = 1; ; pause = Math.min(pause * 2, LONGEST_PAUSE_MS)) {
      try {
        return attempt();
      } catch (error) {
        const left = deadline - performance.now();
        if (isBusy(error) && left > 0) sleep(Math.min(pause, left));
        else throw error;
      }
    }
  }

  immediate<T>(work: (db: Sqlite.Database) => T): T {
    if (this.phase === 'working') refuse('NESTED_TRANSACTION', 'transactions do not nest');
    this.poll(() => this.connection.exec('BEGIN IMMEDIATE'));
    this.phase = 'working';
    try {
      const result = work(this.connection);
      if (types.isPromise(result)) {
        result.catch(() => null);
        refuse('ASYNC_TRANSACTION', 'work must finish before it returns');
      }
      // In WAL mode no reader can hold up a commit, so there is nothing to poll for.
      this.connection.exec('END');
      return result;
    } catch (error) {
      if (this.connection.inTransaction) this.connection.exec('ROLLBACK');
      throw error;
    } finally {
      this.phase = 'idle';
    }
  }

  initialize(): void {
    this.migrate('shop', [
      { from: 0, sql: TABLES },
      { from: 1, sql: REORDER_LEVEL },
    ]);
  }

  migrate(owner: string, migrations: readonly Migration[]): void {
    this.immediate((db) => {
      db.exec(
        'CREATE TABLE IF NOT EXISTS "schema_version" ("owner" TEXT NOT NULL UNIQUE, "version" INTEGER NOT NULL) STRICT',
      );
      const [version = 0] = db
        .prepare('SELECT "version" FROM "schema_version" WHERE "owner" = ?')
        .pluck()
        .all(owner) as number[];
      if (version > migrations.length)
        refuse('UNSUPPORTED_SCHEMA', `version ${version} is from a newer program`);
      for (const step of migrations.slice(version)) {
        db.exec(step.sql);
        db.prepare('REPLACE INTO "schema_version" ("owner", "version") VALUES (?, ?)').run(
          owner,
          step.from + 1,
        );
      }
    });
  }

  appendEvent(eventId: string, payload: Json): Outcome {
    const db = this.connection;
    if (this.phase === 'idle' || !db.inTransaction)
      refuse('NO_TRANSACTION', 'events belong to a transaction');
    const json = JSON.stringify(payload);
    const [known] = db
      .prepare('SELECT "payload" FROM "events" WHERE "event_id" = ?')
      .pluck()
      .all(eventId) as string[];
    if (known !== undefined) {
      return fingerprint(known) === fingerprint(json)
        ? 'duplicate'
        : refuse('EVENT_CONFLICT', `${eventId} is taken`);
    }
    db.prepare('INSERT INTO "events" ("event_id", "payload") VALUES (?, ?)').run(eventId, json);
    return 'appended';
  }

  recordStock(eventId: string, sku: string, tubs: number): Outcome {
    return this.immediate((db) => {
      const outcome = this.appendEvent(eventId, { sku, tubs });
      if (outcome === 'duplicate') return outcome;
      const { changes } = db
        .prepare('UPDATE "stock" SET "stock_tubs" = ? WHERE "sku" = ?')
        .run(tubs, sku);
      if (changes === 0)
        db.prepare('INSERT INTO "stock" ("sku", "stock_tubs") VALUES (?, ?)').run(sku, tubs);
      return outcome;
    });
  }

  readStock(): StockRow[] {
    // A WAL reader can still be turned away for a moment, while another connection recovers the log.
    return this.poll(
      () =>
        this.connection
          .prepare('SELECT "sku", "stock_tubs" AS "tubs" FROM "stock" ORDER BY "sku"')
          .all() as StockRow[],
    );
  }

  close(): void {
    this.connection.close();
  }
}
