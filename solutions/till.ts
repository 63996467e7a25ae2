// One right till among many. It keeps a running count for each flavour at each place, and lets
// the tables refuse whatever must never be stored.
import type Database from 'better-sqlite3';

export type Connection = Database.Database;

/** What this chapter needs of a StateStore. */
export interface Store {
  migrate(owner: string, migrations: readonly { from: number; sql: string }[]): void;
  immediate<T>(work: (db: Connection) => T): T;
}

export type Outcome = 'done' | 'duplicate';
/** `pence` is the price of one tub. */
export type Line = { sku: string; tubs: number; pence: number };
/** `refunded` counts tubs. */
export type Sale = { place: string; lines: (Line & { refunded: number })[] };
/** `pence` is for all of those tubs. */
export type Takings = { sku: string; tubs: number; pence: number };

/** A refusal. docs/contract-5.md lists the codes. */
export class TillError extends Error {
  readonly code: string;
  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

/** Last year's program ran this migration, so it stays first in your list, as it is. */
export const LAST_YEAR = {
  from: 0,
  sql: `CREATE TABLE daybook (
    ticket INTEGER, place TEXT, flavour TEXT NOT NULL, tubs INTEGER NOT NULL, pounds REAL) STRICT`,
};

const TABLES = `
  -- What each id stands for. A retry is compared with this, and never with the counts, which move on.
  CREATE TABLE writes (id TEXT PRIMARY KEY, request TEXT NOT NULL) STRICT;
  CREATE TABLE counts (
    place TEXT, sku TEXT, tubs INTEGER NOT NULL CHECK (tubs >= 0),
    PRIMARY KEY (place, sku)) STRICT;
  CREATE TABLE sales (sale_id TEXT PRIMARY KEY REFERENCES writes, place TEXT NOT NULL) STRICT;
  -- The key begins with sale_id, so it is also the index that finds a sale's lines.
  CREATE TABLE lines (
    sale_id TEXT REFERENCES sales, sku TEXT, tubs INTEGER NOT NULL, pence INTEGER NOT NULL,
    PRIMARY KEY (sale_id, sku)) STRICT;
  -- A refund has no price of its own, so it can't disagree with its line's.
  CREATE TABLE refunds (
    refund_id TEXT PRIMARY KEY REFERENCES writes,
    sale_id TEXT NOT NULL, sku TEXT NOT NULL, tubs INTEGER NOT NULL,
    FOREIGN KEY (sale_id, sku) REFERENCES lines) STRICT;
  CREATE INDEX refunds_by_line ON refunds (sale_id, sku);

  CREATE VIEW till_stock AS SELECT place, sku, tubs FROM counts;
  CREATE VIEW till_sales AS
    SELECT sale_id, place, sku, tubs, pence FROM sales JOIN lines USING (sale_id);
  CREATE VIEW till_refunds AS
    SELECT refund_id, sale_id, sku, refunds.tubs, pence FROM refunds JOIN lines USING (sale_id, sku);
  -- One row for each line, however many refunds it has. A sum over a plain join would count it once for each.
  CREATE VIEW lines_now AS
    SELECT till_sales.*, (
      SELECT coalesce(sum(tubs), 0) FROM refunds
      WHERE refunds.sale_id = till_sales.sale_id AND refunds.sku = till_sales.sku) AS refunded
    FROM till_sales;`;

// This runs inside migrate(), so it is committed together with the schema version that says it has run.
const CARRY_OVER = `
  UPDATE daybook SET place = 'shop' WHERE place IS NULL;
  INSERT INTO counts SELECT place, flavour, sum(tubs) FROM daybook GROUP BY place, flavour;
  DELETE FROM daybook WHERE ticket IS NULL;
  INSERT INTO writes SELECT 'old-' || ticket, 'carried over' FROM daybook GROUP BY ticket;
  INSERT INTO sales SELECT 'old-' || ticket, place FROM daybook GROUP BY ticket;
  -- 4.35 * 100 is a little under 435, so it has to be rounded.
  INSERT INTO lines SELECT 'old-' || ticket, flavour, -sum(tubs), round(pounds * 100)
    FROM daybook GROUP BY ticket, flavour;
  DROP TABLE daybook;`;

function expectValid(isValid: boolean, message: string): void {
  if (!isValid) throw new TillError('INVALID', message);
}

function expectWhole(name: string, value: number, least: number): void {
  expectValid(Number.isInteger(value) && value >= least, `${name} cannot be ${value}`);
}

function add(db: Connection, place: string, sku: string, tubs: number): void {
  const upsert = `INSERT INTO counts (place, sku, tubs) VALUES (?, ?, ?)
    ON CONFLICT (place, sku) DO UPDATE SET tubs = tubs + excluded.tubs`;
  db.prepare(upsert).run(place, sku, tubs);
}

function take(db: Connection, place: string, sku: string, tubs: number): void {
  const update = 'UPDATE counts SET tubs = tubs - ? WHERE place = ? AND sku = ? AND tubs >= ?';
  // It matches no row if there are too few, and also if the place never had the flavour.
  if (db.prepare(update).run(tubs, place, sku, tubs).changes === 0)
    throw new TillError('NOT_ENOUGH', `${place} has fewer than ${tubs} of ${sku}`);
}

export class Till {
  private readonly store: Store;

  constructor(store: Store) {
    this.store = store;
    store.migrate('till', [LAST_YEAR, { from: 1, sql: TABLES + CARRY_OVER }]);
  }

  receive(id: string, place: string, sku: string, tubs: number): Outcome {
    expectWhole('tubs', tubs, 1);
    return this.once(id, ['receive', place, sku, tubs], (db) => add(db, place, sku, tubs));
  }

  move(id: string, from: string, to: string, sku: string, tubs: number): Outcome {
    expectWhole('tubs', tubs, 1);
    expectValid(from !== to, 'a move needs two places');
    return this.once(id, ['move', from, to, sku, tubs], (db) => {
      take(db, from, sku, tubs);
      add(db, to, sku, tubs);
    });
  }

  sell(id: string, place: string, lines: readonly Line[]): Outcome {
    expectValid(lines.length > 0, 'a sale needs a line');
    expectValid(
      new Set(lines.map(({ sku }) => sku)).size === lines.length,
      'a flavour is there twice',
    );
    for (const { tubs, pence } of lines) {
      expectWhole('tubs', tubs, 1);
      expectWhole('pence', pence, 0);
    }
    // One spelling for each sale, whatever the order of its lines and their fields.
    const spelling = lines
      .map(({ sku, tubs, pence }) => JSON.stringify([sku, tubs, pence]))
      .toSorted();
    return this.once(id, ['sell', place, spelling], (db) => {
      db.prepare('INSERT INTO sales (sale_id, place) VALUES (?, ?)').run(id, place);
      const addLine = db.prepare(
        'INSERT INTO lines (sale_id, sku, tubs, pence) VALUES (?, ?, ?, ?)',
      );
      for (const { sku, tubs, pence } of lines) {
        take(db, place, sku, tubs);
        addLine.run(id, sku, tubs, pence);
      }
    });
  }

  refund(id: string, saleId: string, sku: string, tubs: number): Outcome {
    expectWhole('tubs', tubs, 1);
    return this.once(id, ['refund', saleId, sku, tubs], (db) => {
      const findLeft = db.prepare(
        'SELECT tubs - refunded FROM lines_now WHERE sale_id = ? AND sku = ?',
      );
      const left = findLeft.pluck().get(saleId, sku) as number | undefined;
      if (left === undefined) throw new TillError('NOT_SOLD', `${saleId} sold no ${sku}`);
      if (tubs > left) throw new TillError('OVER_REFUND', `only ${left} can still be refunded`);
      const insert = 'INSERT INTO refunds (refund_id, sale_id, sku, tubs) VALUES (?, ?, ?, ?)';
      db.prepare(insert).run(id, saleId, sku, tubs);
    });
  }

  takings(): Takings[] {
    const query = `SELECT sku, sum(tubs - refunded) AS tubs, sum((tubs - refunded) * pence) AS pence
      FROM lines_now GROUP BY sku`;
    return this.store.immediate((db) => db.prepare(query).all() as Takings[]);
  }

  sale(id: string): Sale | undefined {
    return this.store.immediate((db) => {
      const findPlace = db.prepare('SELECT place FROM sales WHERE sale_id = ?');
      const place = findPlace.pluck().get(id) as string | undefined;
      if (place === undefined) return undefined;
      const query = 'SELECT sku, tubs, pence, refunded FROM lines_now WHERE sale_id = ?';
      return { place, lines: db.prepare(query).all(id) as Sale['lines'] };
    });
  }

  /** The id and the work share one transaction, so a refusal or a crash takes back both. */
  private once(id: string, request: unknown[], work: (db: Connection) => void): Outcome {
    const text = JSON.stringify(request);
    return this.store.immediate((db) => {
      const known = db.prepare('SELECT request FROM writes WHERE id = ?').pluck().get(id);
      if (known === text) return 'duplicate';
      if (known !== undefined) throw new TillError('ID_CONFLICT', `${id} stands for another write`);
      db.prepare('INSERT INTO writes (id, request) VALUES (?, ?)').run(id, text);
      work(db);
      return 'done';
    });
  }
}
