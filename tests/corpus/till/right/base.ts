// A plain till: running balances, a table of used ids, and small functions.
import type Database from 'better-sqlite3';

type Connection = Database.Database;

export interface Store {
  migrate(owner: string, migrations: readonly { from: number; sql: string }[]): void;
  immediate<T>(work: (db: Connection) => T): T;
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

const TABLES = `
  CREATE TABLE writes (id TEXT PRIMARY KEY, request TEXT NOT NULL) STRICT;
  CREATE TABLE counts (
    place TEXT NOT NULL, sku TEXT NOT NULL, tubs INTEGER NOT NULL,
    PRIMARY KEY (place, sku)) STRICT;
  CREATE TABLE sales (id TEXT PRIMARY KEY, place TEXT NOT NULL) STRICT;
  CREATE TABLE sale_lines (
    sale_id TEXT NOT NULL, sku TEXT NOT NULL, tubs INTEGER NOT NULL, pence INTEGER NOT NULL,
    PRIMARY KEY (sale_id, sku)) STRICT;
  CREATE TABLE refunds (
    id TEXT PRIMARY KEY, sale_id TEXT NOT NULL, sku TEXT NOT NULL,
    tubs INTEGER NOT NULL, pence INTEGER NOT NULL) STRICT;
  CREATE INDEX refunds_by_line ON refunds (sale_id, sku);
`;

const VIEWS = `
  CREATE VIEW till_stock AS SELECT place, sku, tubs FROM counts;
  CREATE VIEW till_sales AS
    SELECT l.sale_id, s.place, l.sku, l.tubs, l.pence
    FROM sale_lines l JOIN sales s ON s.id = l.sale_id;
  CREATE VIEW till_refunds AS SELECT id AS refund_id, sale_id, sku, tubs, pence FROM refunds;
`;

const OLD_COUNTS = `
  INSERT INTO counts (place, sku, tubs)
    SELECT coalesce(place, 'shop'), flavour, sum(tubs) FROM daybook
    GROUP BY coalesce(place, 'shop'), flavour;
`;

const OLD_SALES = `
  INSERT INTO sales (id, place)
    SELECT 'old-' || ticket, min(coalesce(place, 'shop')) FROM daybook
    WHERE ticket IS NOT NULL GROUP BY ticket;
  INSERT INTO sale_lines (sale_id, sku, tubs, pence)
    SELECT 'old-' || ticket, flavour, -sum(tubs), CAST(round(min(pounds) * 100) AS INTEGER)
    FROM daybook WHERE ticket IS NOT NULL GROUP BY ticket, flavour;
  INSERT INTO writes (id, request) SELECT id, 'carried over' FROM sales;
`;

const MIGRATIONS = [LAST_YEAR, { from: 1, sql: TABLES + VIEWS + OLD_COUNTS + OLD_SALES }];

function checkTubs(tubs: number): void {
  if (!Number.isInteger(tubs) || tubs < 1) throw new TillError('INVALID', 'bad number of tubs');
}

function checkPence(pence: number): void {
  if (!Number.isInteger(pence) || pence < 0) throw new TillError('INVALID', 'bad price');
}

function checkLines(lines: readonly Line[]): void {
  if (lines.length === 0) throw new TillError('INVALID', 'a sale needs a line');
  const skus = new Set(lines.map((line) => line.sku));
  if (skus.size < lines.length) throw new TillError('INVALID', 'a flavour is named twice');
  for (const line of lines) {
    checkTubs(line.tubs);
    checkPence(line.pence);
  }
}

/** The lines in a form that doesn't depend on their order. */
function canonical(lines: readonly Line[]): unknown[] {
  const sorted = lines.toSorted((a, b) => (a.sku < b.sku ? -1 : 1));
  return sorted.map((line) => [line.sku, line.tubs, line.pence]);
}

/** Says whether this very write has been done. Throws if another one has its id. */
function isRetry(db: Connection, id: string, request: string): boolean {
  const earlier = db.prepare('SELECT request FROM writes WHERE id = ?').pluck().get(id);
  if (earlier === undefined) return false;
  if (earlier !== request) throw new TillError('ID_CONFLICT', `${id} has been used`);
  return true;
}

function useId(db: Connection, id: string, request: string): void {
  db.prepare('INSERT INTO writes (id, request) VALUES (?, ?)').run(id, request);
}

function countOf(db: Connection, place: string, sku: string): number {
  const query = db.prepare('SELECT tubs FROM counts WHERE place = ? AND sku = ?');
  return (query.pluck().get(place, sku) as number | undefined) ?? 0;
}

function addTubs(db: Connection, place: string, sku: string, tubs: number): void {
  const sql = `INSERT INTO counts (place, sku, tubs) VALUES (?, ?, ?)
    ON CONFLICT (place, sku) DO UPDATE SET tubs = tubs + excluded.tubs`;
  db.prepare(sql).run(place, sku, tubs);
}

function checkEnough(db: Connection, place: string, sku: string, tubs: number): void {
  if (countOf(db, place, sku) < tubs) throw new TillError('NOT_ENOUGH', `too little ${sku}`);
}

function takeTubs(db: Connection, place: string, sku: string, tubs: number): void {
  checkEnough(db, place, sku, tubs);
  db.prepare('UPDATE counts SET tubs = tubs - ? WHERE place = ? AND sku = ?').run(tubs, place, sku);
}

function addSale(db: Connection, id: string, place: string): void {
  db.prepare('INSERT INTO sales (id, place) VALUES (?, ?)').run(id, place);
}

function addLine(db: Connection, saleId: string, line: Line): void {
  const insert = db.prepare('INSERT INTO sale_lines VALUES (?, ?, ?, ?)');
  insert.run(saleId, line.sku, line.tubs, line.pence);
}

function soldLine(db: Connection, saleId: string, sku: string): Line {
  const query = db.prepare('SELECT sku, tubs, pence FROM sale_lines WHERE sale_id = ? AND sku = ?');
  const sold = query.get(saleId, sku) as Line | undefined;
  if (sold === undefined) throw new TillError('NOT_SOLD', `no ${sku} in ${saleId}`);
  return sold;
}

function refundedOf(db: Connection, saleId: string, sku: string): number {
  const sql = 'SELECT coalesce(sum(tubs), 0) FROM refunds WHERE sale_id = ? AND sku = ?';
  return db.prepare(sql).pluck().get(saleId, sku) as number;
}

function checkRefund(db: Connection, saleId: string, sold: Line, tubs: number): void {
  const left = sold.tubs - refundedOf(db, saleId, sold.sku);
  if (tubs > left) throw new TillError('OVER_REFUND', `only ${left} left to refund`);
}

function addRefund(db: Connection, id: string, saleId: string, line: Line): void {
  const insert = db.prepare('INSERT INTO refunds VALUES (?, ?, ?, ?, ?)');
  insert.run(id, saleId, line.sku, line.tubs, line.pence);
}

function soldTotals(db: Connection): Takings[] {
  const sql = `SELECT sku, sum(tubs) AS tubs, sum(tubs * pence) AS pence
    FROM sale_lines GROUP BY sku`;
  return db.prepare(sql).all() as Takings[];
}

function refundTotals(db: Connection): Takings[] {
  const sql = `SELECT sku, sum(tubs) AS tubs, sum(tubs * pence) AS pence
    FROM refunds GROUP BY sku`;
  return db.prepare(sql).all() as Takings[];
}

function lessRefunds(sold: Takings[], refunded: Takings[]): Takings[] {
  return sold.map(({ sku, tubs, pence }) => {
    const back = refunded.find((entry) => entry.sku === sku) ?? { tubs: 0, pence: 0 };
    return { sku, tubs: tubs - back.tubs, pence: pence - back.pence };
  });
}

function placeOf(db: Connection, id: string): string | undefined {
  return db.prepare('SELECT place FROM sales WHERE id = ?').pluck().get(id) as string | undefined;
}

function linesOf(db: Connection, id: string): Line[] {
  return db.prepare('SELECT sku, tubs, pence FROM sale_lines WHERE sale_id = ?').all(id) as Line[];
}

function findSale(db: Connection, id: string): Sale | undefined {
  const place = placeOf(db, id);
  if (place === undefined) return undefined;
  const lines = linesOf(db, id).map((l) => ({ ...l, refunded: refundedOf(db, id, l.sku) }));
  return { place, lines };
}

export class Till {
  private readonly store: Store;

  constructor(store: Store) {
    this.store = store;
    store.migrate('till', MIGRATIONS);
  }

  receive(id: string, place: string, sku: string, tubs: number): Outcome {
    checkTubs(tubs);
    return this.write(id, ['receive', place, sku, tubs], (db) => {
      addTubs(db, place, sku, tubs);
    });
  }

  move(id: string, from: string, to: string, sku: string, tubs: number): Outcome {
    checkTubs(tubs);
    if (from === to) throw new TillError('INVALID', 'a move needs two places');
    return this.write(id, ['move', from, to, sku, tubs], (db) => {
      takeTubs(db, from, sku, tubs);
      addTubs(db, to, sku, tubs);
    });
  }

  sell(id: string, place: string, lines: readonly Line[]): Outcome {
    checkLines(lines);
    return this.write(id, ['sell', place, canonical(lines)], (db) => {
      addSale(db, id, place);
      for (const line of lines) {
        takeTubs(db, place, line.sku, line.tubs);
        addLine(db, id, line);
      }
    });
  }

  refund(id: string, saleId: string, sku: string, tubs: number): Outcome {
    checkTubs(tubs);
    return this.write(id, ['refund', saleId, sku, tubs], (db) => {
      const sold = soldLine(db, saleId, sku);
      checkRefund(db, saleId, sold, tubs);
      addRefund(db, id, saleId, { sku, tubs, pence: sold.pence });
    });
  }

  takings(): Takings[] {
    return this.store.immediate((db) => lessRefunds(soldTotals(db), refundTotals(db)));
  }

  sale(id: string): Sale | undefined {
    return this.store.immediate((db) => findSale(db, id));
  }

  /** Makes a change and uses up its id, in one transaction. */
  private write(id: string, args: unknown[], change: (db: Connection) => void): Outcome {
    const request = JSON.stringify(args);
    return this.store.immediate((db): Outcome => {
      if (isRetry(db, id, request)) return 'duplicate';
      change(db);
      useId(db, id, request);
      return 'done';
    });
  }
}
