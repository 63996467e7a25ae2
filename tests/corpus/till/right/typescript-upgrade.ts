// The daybook is drained in TypeScript after migrate(), and writes use savepoints and caught constraint errors.
import type Database from 'better-sqlite3';

type Connection = Database.Database;

export interface Store {
  migrate(owner: string, migrations: readonly { from: number; sql: string }[]): void;
  immediate<T>(work: (db: Connection) => T): T;
  read<T>(work: (db: Connection) => T): T;
}

export type Outcome = 'done' | 'duplicate';
export type Line = { sku: string; tubs: number; pence: number };
export type Sale = { place: string; lines: (Line & { refunded: number })[] };
export type Takings = { sku: string; tubs: number; pence: number };

export class TillError extends Error {
  readonly code: string;
  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

const LAST_YEAR = {
  from: 0,
  sql: `CREATE TABLE daybook (
    ticket INTEGER, place TEXT, flavour TEXT NOT NULL, tubs INTEGER NOT NULL, pounds REAL) STRICT`,
};

const THIS_YEAR = {
  from: 1,
  sql: `
    CREATE TABLE claims (id TEXT PRIMARY KEY, what TEXT) STRICT, WITHOUT ROWID;
    CREATE TABLE freezers (
      place TEXT, sku TEXT, tubs INTEGER NOT NULL CONSTRAINT enough CHECK (tubs >= 0),
      PRIMARY KEY (sku, place)) STRICT, WITHOUT ROWID;
    CREATE TABLE items (
      sale_id TEXT REFERENCES claims, sku TEXT, place TEXT NOT NULL, tubs INTEGER NOT NULL,
      pence INTEGER NOT NULL, refunded INTEGER NOT NULL DEFAULT 0,
      CONSTRAINT within_sale CHECK (refunded <= tubs),
      PRIMARY KEY (sale_id, sku)) STRICT, WITHOUT ROWID;
    CREATE TABLE credits (
      refund_id TEXT PRIMARY KEY REFERENCES claims, sale_id TEXT NOT NULL, sku TEXT NOT NULL,
      tubs INTEGER NOT NULL, pence INTEGER NOT NULL,
      FOREIGN KEY (sale_id, sku) REFERENCES items DEFERRABLE INITIALLY DEFERRED) STRICT, WITHOUT ROWID;
    CREATE VIEW till_stock AS SELECT tubs, sku, place FROM freezers WHERE tubs > 0;
    CREATE VIEW till_sales AS SELECT sale_id, place, sku, tubs, pence, tubs * pence AS total FROM items;
    CREATE VIEW till_refunds AS SELECT * FROM credits;`,
};

type OldRow = {
  n: number;
  ticket: string | null;
  place: string | null;
  flavour: string;
  tubs: number;
  pounds: number | null;
};

const BATCH = 200;

function broke(error: unknown, code: string, name: string): boolean {
  const e = error as { code?: string; message?: string };
  return e.code === code && String(e.message).includes(name);
}

/** Runs a statement, and turns the named CHECK into a refusal. Other errors pass through. */
function guarded<T>(check: string, code: string, statement: () => T): T {
  try {
    return statement();
  } catch (error) {
    if (broke(error, 'SQLITE_CONSTRAINT_CHECK', check)) throw new TillError(code, check);
    throw error;
  }
}

function adjust(db: Connection, place: string, sku: string, change: number): void {
  db.prepare('INSERT INTO freezers VALUES (?, ?, 0) ON CONFLICT DO NOTHING').run(place, sku);
  const update = db.prepare('UPDATE freezers SET tubs = tubs + ? WHERE place = ? AND sku = ?');
  guarded('enough', 'NOT_ENOUGH', () => update.run(change, place, sku));
}

/** Carries over the oldest rows and deletes them in the same transaction. Says whether more may remain. */
function drain(db: Connection): boolean {
  const rows = db
    .prepare(
      `SELECT rowid AS n, CAST(ticket AS TEXT) AS ticket, place, flavour, tubs, pounds
    FROM daybook ORDER BY rowid LIMIT ${BATCH}`,
    )
    .all() as OldRow[];
  if (rows.length === 0) return false;
  const claim = db.prepare('INSERT INTO claims VALUES (?, NULL) ON CONFLICT DO NOTHING');
  const item =
    db.prepare(`INSERT INTO items (sale_id, sku, place, tubs, pence) VALUES (?, ?, ?, ?, ?)
    ON CONFLICT DO UPDATE SET tubs = tubs + excluded.tubs`);
  for (const row of rows) {
    const place = row.place ?? 'shop';
    adjust(db, place, row.flavour, row.tubs);
    if (row.ticket === null) continue;
    claim.run(`old-${row.ticket}`);
    item.run(`old-${row.ticket}`, row.flavour, place, -row.tubs, Math.round(row.pounds! * 100));
  }
  db.prepare('DELETE FROM daybook WHERE rowid <= ?').run(rows[rows.length - 1].n);
  return rows.length === BATCH;
}

function validate(...conditions: boolean[]): void {
  if (conditions.includes(false)) throw new TillError('INVALID', 'those arguments are not allowed');
}

const natural = (n: number) => Number.isInteger(n) && n >= 0;
const positive = (n: number) => natural(n) && n !== 0;

export class Till {
  readonly #store: Store;

  constructor(store: Store) {
    this.#store = store;
    store.migrate('till', [LAST_YEAR, THIS_YEAR]);
    while (store.immediate(drain));
  }

  receive(id: string, place: string, sku: string, tubs: number): Outcome {
    validate(positive(tubs));
    return this.#claim(id, { receive: [place, sku, tubs] }, (db) => adjust(db, place, sku, tubs));
  }

  move(id: string, from: string, to: string, sku: string, tubs: number): Outcome {
    validate(positive(tubs), from !== to);
    return this.#claim(id, { move: [from, to, sku, tubs] }, (db) => {
      adjust(db, from, sku, -tubs);
      adjust(db, to, sku, tubs);
    });
  }

  sell(id: string, place: string, lines: readonly Line[]): Outcome {
    validate(
      lines.length > 0,
      lines.every((l) => positive(l.tubs) && natural(l.pence)),
      new Set(lines.map((l) => l.sku)).size === lines.length,
    );
    const sell = lines.map((l) => `${l.tubs} at ${l.pence} of ${l.sku}`).toSorted();
    return this.#claim(id, { sell, place }, (db) => {
      const insert = db.prepare('INSERT INTO items VALUES (?, ?, ?, ?, ?, 0)');
      for (const l of lines) insert.run(id, l.sku, place, l.tubs, l.pence);
      for (const l of lines) adjust(db, place, l.sku, -l.tubs);
    });
  }

  refund(id: string, saleId: string, sku: string, tubs: number): Outcome {
    validate(positive(tubs));
    return this.#claim(id, { refund: [saleId, sku, tubs] }, (db) => {
      const update = db.prepare(
        'UPDATE items SET refunded = refunded + ? WHERE sale_id = ? AND sku = ? RETURNING pence',
      );
      const [pence] = guarded('within_sale', 'OVER_REFUND', () =>
        update.pluck().all(tubs, saleId, sku),
      );
      if (pence === undefined) throw new TillError('NOT_SOLD', 'there is no such line');
      db.prepare('INSERT INTO credits VALUES (?, ?, ?, ?, ?)').run(id, saleId, sku, tubs, pence);
    });
  }

  takings(): Takings[] {
    const sql = `SELECT sku, sum(tubs - refunded) AS tubs, sum((tubs - refunded) * pence) AS pence
      FROM items GROUP BY sku`;
    return this.#store.read((db) => db.prepare(sql).all() as Takings[]);
  }

  sale(id: string): Sale | undefined {
    return this.#store.read((db) => {
      const place = db.prepare('SELECT place FROM items WHERE sale_id = ? LIMIT 1').pluck().get(id);
      if (typeof place !== 'string') return undefined;
      const lines = db
        .prepare('SELECT sku, tubs, pence, refunded FROM items WHERE sale_id = ?')
        .all(id);
      return { place, lines: lines as Sale['lines'] };
    });
  }

  #claim(id: string, request: object, apply: (db: Connection) => void): Outcome {
    const what = JSON.stringify(request);
    return this.#store.immediate((db) => {
      db.exec('SAVEPOINT attempt');
      try {
        db.prepare('INSERT INTO claims VALUES (?, ?)').run(id, what);
      } catch (error) {
        if (!broke(error, 'SQLITE_CONSTRAINT_PRIMARYKEY', 'claims.id')) throw error;
        db.exec('ROLLBACK TO attempt');
        db.exec('RELEASE attempt');
        const earlier = db.prepare('SELECT what FROM claims WHERE id = ?').pluck().get(id);
        if (earlier === undefined) throw error;
        if (earlier === what) return 'duplicate';
        throw new TillError('ID_CONFLICT', 'that id is taken');
      }
      apply(db);
      db.exec('RELEASE attempt');
      return 'done';
    });
  }
}
