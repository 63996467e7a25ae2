// Style: narrates itself on the console, validates counts and sorts rows in JavaScript,
// stores indented JSON, and writes the count before its event.
import { Buffer } from 'node:buffer';
import { types } from 'node:util';
import Database from 'better-sqlite3';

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

const SHOP_MIGRATIONS: readonly Migration[] = [
  {
    from: 0,
    sql: `
      CREATE TABLE [stock] (
        [sku] NVARCHAR(100) PRIMARY KEY,
        [stock_tubs] NUMERIC NOT NULL CHECK ([stock_tubs] >= 0 AND [stock_tubs] = CAST([stock_tubs] AS INTEGER))
      ) WITHOUT ROWID;
      CREATE TABLE [events] ([event_id] NVARCHAR(100) PRIMARY KEY, [payload] NVARCHAR(4000) NOT NULL) WITHOUT ROWID;
      CREATE TRIGGER [TR_Events_Update] BEFORE UPDATE ON [events] BEGIN SELECT RAISE(ABORT, 'Update denied.'); END;
      CREATE TRIGGER [TR_Events_Delete] BEFORE DELETE ON [events] BEGIN SELECT RAISE(ROLLBACK, 'Delete denied.'); END;
      CREATE TRIGGER [TR_Events_Insert] BEFORE INSERT ON [events]
        WHEN EXISTS (SELECT 1 FROM [events] WHERE [event_id] = NEW.[event_id])
        BEGIN SELECT RAISE(IGNORE); END;`,
  },
  { from: 1, sql: 'ALTER TABLE [stock] ADD [reorder_level] INTEGER NOT NULL DEFAULT 0;' },
];

function report(operation: string, details: Record<string, Json> = {}): void {
  console.log(JSON.stringify({ source: 'StateStore', operation, ...details }));
}

function refusal(code: string, message: string): Error {
  console.error('[StateStore] %s: %s', code, message);
  return Object.assign(new Error(message), { code });
}

function kindOf(value: unknown): string {
  if (value === null) return 'null';
  return Array.isArray(value) ? 'array' : typeof value;
}

/** Says where two parsed JSON values first differ, or returns null when they are equal. */
function firstDifference(stored: unknown, offered: unknown, where: string): string | null {
  const kind = kindOf(stored);
  if (kind !== kindOf(offered)) return where;
  if (kind !== 'array' && kind !== 'object') return stored === offered ? null : where;
  const left = new Map(Object.entries(stored as object));
  const right = new Map(Object.entries(offered as object));
  for (const key of new Set([...left.keys(), ...right.keys()])) {
    const found = firstDifference(left.get(key), right.get(key), `${where}.${key}`);
    if (found !== null) return found;
  }
  return null;
}

export class StateStore {
  private database: Database.Database | null;
  private transactionRunning = false;

  public constructor(path: string, options?: { busyTimeoutMs?: number }) {
    const requested = options?.busyTimeoutMs ?? 1000;
    const timeout = requested > 0 ? Math.ceil(Math.min(requested, 2 ** 31 - 1)) : 0;
    const database = new Database(path, { timeout });
    try {
      const journal = String(database.pragma('journal_mode = WAL', { simple: true }));
      database.pragma('synchronous = FULL');
      database.pragma('foreign_keys = ON');
      console.info('[StateStore] opened %s (journal %s)', path, journal);
    } catch (error) {
      database.close();
      throw error;
    }
    this.database = database;
  }

  private get db(): Database.Database {
    if (this.database === null) throw new Error('The store has been closed.');
    return this.database;
  }

  public initialize(): void {
    this.migrate('shop', SHOP_MIGRATIONS);
  }

  public migrate(owner: string, migrations: readonly Migration[]): void {
    this.immediate((db) => {
      const hasVersions = (db.pragma('table_info(schema_version)') as unknown[]).length > 0;
      const row = hasVersions
        ? (db.prepare('SELECT [version] FROM [schema_version] WHERE [owner] = ?').get(owner) as
            { version: number } | undefined)
        : undefined;
      const version = row?.version ?? 0;
      if (version > migrations.length) {
        throw refusal(
          'UNSUPPORTED_SCHEMA',
          `${owner} is at version ${version}, but ${migrations.length} is the newest known.`,
        );
      }
      if (!hasVersions) {
        db.exec(
          'CREATE TABLE [schema_version] ([owner] NVARCHAR(100) PRIMARY KEY, [version] INT NOT NULL) WITHOUT ROWID',
        );
      }
      if (version === migrations.length) return;
      // The version goes first; a failing step takes it back with everything else.
      db.prepare('REPLACE INTO [schema_version] ([owner], [version]) VALUES (?, ?)').run(
        owner,
        migrations.length,
      );
      for (const step of migrations.slice(version)) {
        report('migrate', { owner, from: step.from });
        db.exec(step.sql);
      }
    });
  }

  public immediate<T>(work: (db: Database.Database) => T): T {
    const db = this.db;
    if (this.transactionRunning)
      throw refusal('NESTED_TRANSACTION', 'Transactions cannot be nested.');
    db.prepare('BEGIN IMMEDIATE').run();
    this.transactionRunning = true;
    try {
      const result = work(db);
      if (types.isPromise(result)) {
        result.catch(() => console.warn('[StateStore] the abandoned promise was rejected'));
        throw refusal('ASYNC_TRANSACTION', 'Work must be synchronous.');
      }
      if (!db.inTransaction) throw refusal('NO_TRANSACTION', 'SQLite rolled the transaction back.');
      db.prepare('COMMIT').run();
      return result;
    } catch (error) {
      if (db.inTransaction) db.prepare('ROLLBACK').run();
      console.warn('[StateStore] rolled back');
      throw error;
    } finally {
      this.transactionRunning = false;
    }
  }

  public appendEvent(eventId: string, payload: Json): Outcome {
    if (!this.transactionRunning || !this.db.inTransaction) {
      throw refusal('NO_TRANSACTION', 'Events can only be appended inside immediate().');
    }
    if (this.isReplay(eventId, payload)) return 'duplicate';
    this.insertEvent(eventId, payload);
    return 'appended';
  }

  public recordStock(eventId: string, sku: string, tubs: number): Outcome {
    const outcome = this.immediate((db): Outcome => {
      if (this.isReplay(eventId, { sku, tubs })) return 'duplicate';
      if (!Number.isInteger(tubs) || tubs < 0)
        throw new RangeError(`${tubs} is not a number of tubs.`);
      db.prepare(
        'INSERT INTO [stock] ([sku], [stock_tubs]) VALUES (?, ?) ON CONFLICT ([sku]) DO UPDATE SET [stock_tubs] = excluded.[stock_tubs]',
      ).run(sku, BigInt(tubs));
      this.insertEvent(eventId, { sku, tubs });
      return 'appended';
    });
    report('recordStock', { eventId, outcome });
    return outcome;
  }

  public readStock(): StockRow[] {
    const rows = this.db
      .prepare('SELECT [sku], [stock_tubs] AS [tubs] FROM [stock]')
      .all() as StockRow[];
    // SQLite orders text by its UTF-8 bytes, which neither `<` nor localeCompare does.
    rows.sort((a, b) => Buffer.compare(Buffer.from(a.sku), Buffer.from(b.sku)));
    report('readStock', { rows: rows.length });
    return rows;
  }

  public close(): void {
    if (this.database === null) return;
    this.database.close();
    this.database = null;
    process.stdout.write('[StateStore] closed\n');
  }

  /** True for a known id with an equal payload, false for a new id. Anything else is a conflict. */
  private isReplay(eventId: string, payload: Json): boolean {
    const row = this.db
      .prepare('SELECT [payload] FROM [events] WHERE [event_id] = ?')
      .get(eventId) as { payload: string } | undefined;
    if (row === undefined) return false;
    const where = firstDifference(
      JSON.parse(row.payload),
      JSON.parse(JSON.stringify(payload)),
      '$',
    );
    if (where !== null) throw refusal('EVENT_CONFLICT', `Event ${eventId} differs at ${where}.`);
    return true;
  }

  private insertEvent(eventId: string, payload: Json): void {
    this.db
      .prepare('INSERT INTO [events] ([event_id], [payload]) VALUES (?, ?)')
      .run(eventId, `${JSON.stringify(payload, null, 1)}\n`);
  }
}
