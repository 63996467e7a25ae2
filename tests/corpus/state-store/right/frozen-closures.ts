// Style: all state lives in closures on a frozen object, the driver comes through createRequire,
// payloads are stored as canonical JSON, and the file is moved to a DELETE journal with synchronous EXTRA when it can be.
import { createRequire } from 'node:module';
import type Driver from 'better-sqlite3';

const load = createRequire(import.meta.url);
const Database = load('better-sqlite3') as typeof Driver;
const { isPromise } = load('node:util/types') as {
  isPromise: (value: unknown) => value is Promise<unknown>;
};

type Json = null | boolean | number | string | Json[] | { [key: string]: Json };
type Outcome = 'appended' | 'duplicate';
type StockRow = { sku: string; tubs: number };
type Migration = { from: number; sql: string };
type Options = { busyTimeoutMs?: number };

const raise = (code: string): never => {
  throw Object.assign(new RangeError(code.toLowerCase().replace('_', ' ')), { code });
};

const print = (value: Json): string => {
  if (typeof value === 'string') return JSON.stringify(value);
  if (value === null || typeof value !== 'object') return String(value);
  const parts: string[] = [];
  if (Array.isArray(value)) {
    for (const item of value) parts.push(print(item));
    return `[${parts.join()}]`;
  }
  for (const key of Object.keys(value))
    parts.push(`${JSON.stringify(key)}:${print(value[key] as Json)}`);
  parts.sort();
  return `{${parts.join()}}`;
};

const canonical = (text: string) => print(JSON.parse(text));

const shop: readonly Migration[] = [
  {
    from: 0,
    sql: [
      'CREATE TABLE events (event_id TEXT NOT NULL, payload TEXT NOT NULL) STRICT',
      'CREATE UNIQUE INDEX events_by_event_id ON events (event_id)',
      'CREATE TABLE stock (sku TEXT NOT NULL, stock_tubs INT NOT NULL CHECK (stock_tubs = abs(stock_tubs))) STRICT',
      'CREATE UNIQUE INDEX stock_by_sku ON stock (sku)',
      ...[
        'UPDATE ON events',
        'DELETE ON events',
        'INSERT ON events WHEN (SELECT 1 FROM events WHERE event_id IS new.event_id)',
      ].map(
        (on, n) =>
          `CREATE TRIGGER events_seal_${n} BEFORE ${on} BEGIN SELECT RAISE(ABORT, 'sealed'); END`,
      ),
    ].join(';\n'),
  },
  { from: 1, sql: 'ALTER TABLE stock ADD reorder_level INT NOT NULL DEFAULT 0' },
];

const connect = (path: string, waitMs: number) => {
  const db = new Database(path, {
    timeout: Math.min(Math.max(0, Math.round(waitMs) || 0), 2 ** 31 - 1),
  });
  try {
    db.pragma('synchronous = EXTRA');
    try {
      db.pragma('journal_mode = DELETE');
    } catch (error) {
      // A WAL file that someone else has open cannot be converted, and is just as durable as it is.
      if ((error as { code?: string }).code !== 'SQLITE_BUSY') throw error;
    }
    return db;
  } catch (error) {
    db.close();
    throw error;
  }
};

const openStore = (path: string, { busyTimeoutMs = 1000 }: Options): StateStore => {
  const db = connect(path, busyTimeoutMs);
  let running = false;

  const run = (sql: string, ...values: unknown[]) => db.prepare(sql).run(values);
  const scalar = <T>(sql: string, ...values: unknown[]) =>
    db.prepare(sql).pluck().get(values) as T | undefined;

  const immediate = <T>(work: (db: Driver.Database) => T): T => {
    if (running) raise('NESTED_TRANSACTION');
    run('BEGIN IMMEDIATE');
    running = true;
    try {
      const result = work(db);
      if (isPromise(result)) {
        result.catch(() => {});
        raise('ASYNC_TRANSACTION');
      }
      run('END TRANSACTION');
      return result;
    } finally {
      running = false;
      if (db.inTransaction) run('ROLLBACK');
    }
  };

  const migrate = (owner: string, migrations: readonly Migration[]) =>
    immediate(() => {
      run(
        'CREATE TABLE IF NOT EXISTS schema_version (owner TEXT NOT NULL UNIQUE, version INT NOT NULL) STRICT',
      );
      const found =
        scalar<number>('SELECT version FROM schema_version WHERE owner = ?', owner) ?? 0;
      if (found > migrations.length) raise('UNSUPPORTED_SCHEMA');
      if (found === migrations.length) return;
      migrations.filter(({ from }) => from >= found).forEach(({ sql }) => db.exec(sql));
      run('DELETE FROM schema_version WHERE owner = ?', owner);
      run('INSERT INTO schema_version (owner, version) VALUES (?, ?)', owner, migrations.length);
    });

  const appendEvent = (eventId: string, payload: Json): Outcome => {
    if (!running || !db.inTransaction) raise('NO_TRANSACTION');
    const text = canonical(JSON.stringify(payload));
    const known = scalar<string>('SELECT payload FROM events WHERE event_id = ?', eventId);
    if (known !== undefined)
      return canonical(known) === text ? 'duplicate' : raise('EVENT_CONFLICT');
    run('INSERT INTO events (event_id, payload) VALUES (?, ?)', eventId, text);
    return 'appended';
  };

  const setCount = (sku: string, tubs: number) =>
    run('UPDATE stock SET stock_tubs = ? WHERE sku = ?', tubs, sku).changes ||
    run('INSERT INTO stock (sku, stock_tubs) VALUES (?, ?)', sku, tubs).changes;

  return {
    immediate,
    migrate,
    appendEvent,
    initialize: () => migrate('shop', shop),
    recordStock: (eventId, sku, tubs) =>
      immediate(() => {
        const outcome = appendEvent(eventId, { sku, tubs });
        if (outcome === 'appended') setCount(sku, tubs);
        return outcome;
      }),
    readStock: () =>
      (
        db.prepare('SELECT sku, stock_tubs FROM stock ORDER BY sku').raw().all() as [
          string,
          number,
        ][]
      ).map(([sku, tubs]) => ({ sku, tubs })),
    close: () => void db.close(),
  };
};

export class StateStore {
  declare readonly initialize: () => void;
  declare readonly migrate: (owner: string, migrations: readonly Migration[]) => void;
  declare readonly immediate: <T>(work: (db: Driver.Database) => T) => T;
  declare readonly appendEvent: (eventId: string, payload: Json) => Outcome;
  declare readonly recordStock: (eventId: string, sku: string, tubs: number) => Outcome;
  declare readonly readStock: () => StockRow[];
  declare readonly close: () => void;

  constructor(path: string, options: Options = {}) {
    Object.freeze(Object.assign(this, openStore(path, options)));
  }
}
