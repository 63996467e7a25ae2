// An append-only ledger with derived counts, whose views also read the daybook, which is never copied.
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

const LEDGER = {
  from: 1,
  sql: `
    CREATE TABLE ledger (
      seq INTEGER PRIMARY KEY,
      write_id TEXT NOT NULL,
      kind TEXT NOT NULL CHECK (kind IN ('delivery', 'out', 'in', 'sale', 'refund')),
      place TEXT, sku TEXT NOT NULL, tubs INTEGER NOT NULL, pence INTEGER, sale_id TEXT
    ) STRICT;
    CREATE INDEX ledger_by_write ON ledger (write_id);
    CREATE INDEX ledger_by_shelf ON ledger (place, sku);
    CREATE INDEX ledger_by_sale ON ledger (sale_id, kind, sku, tubs, pence, place)
      WHERE sale_id IS NOT NULL;
    CREATE INDEX daybook_by_sale ON daybook ('old-' || ticket, flavour, tubs, pounds, place);

    CREATE VIEW till_stock AS
      SELECT place, sku, sum(change) AS tubs, count(*) AS entries FROM (
        SELECT place, sku, iif(kind IN ('out', 'sale'), -tubs, tubs) AS change
          FROM ledger WHERE kind <> 'refund'
        UNION ALL
        SELECT ifnull(place, 'shop'), flavour, tubs FROM daybook)
      GROUP BY place, sku HAVING sum(change) <> 0;
    CREATE VIEW till_sales AS
      SELECT 'this year' AS era, sale_id, place, sku, tubs, pence FROM ledger WHERE kind = 'sale'
      UNION ALL
      SELECT 'last year', 'old-' || ticket, ifnull(place, 'shop'), flavour, -sum(tubs),
          CAST(round(pounds * 100) AS INTEGER)
        FROM daybook WHERE ticket IS NOT NULL GROUP BY ticket, flavour;
    CREATE VIEW till_refunds AS
      SELECT seq, write_id AS refund_id, sale_id, sku, tubs, pence
      FROM ledger WHERE kind = 'refund' ORDER BY seq DESC;`,
};

const LINES_OF_SALE = `
  SELECT *, (SELECT ifnull(sum(r.tubs), 0) FROM ledger r
      WHERE r.sale_id = :id AND r.kind = 'refund' AND r.sku = sold.sku) AS refunded
  FROM (
    SELECT place, sku, tubs, pence FROM ledger WHERE sale_id = :id AND kind = 'sale'
    UNION ALL
    SELECT ifnull(place, 'shop'), flavour, -sum(tubs), CAST(round(pounds * 100) AS INTEGER)
      FROM daybook WHERE 'old-' || ticket = :id GROUP BY flavour) AS sold
  ORDER BY sku DESC`;

type Entry = {
  kind: 'delivery' | 'out' | 'in' | 'sale' | 'refund';
  sku: string;
  tubs: number;
  place?: string | null;
  pence?: number | null;
  sale_id?: string | null;
};
type SoldLine = Line & { place: string; refunded: number };

function demand(ok: unknown, code: string): asserts ok {
  if (!ok) throw new TillError(code, code.toLowerCase().replace('_', ' '));
}

const whole = (n: unknown, least: number) => Number.isInteger(n) && (n as number) >= least;
const soldLines = (db: Connection, id: string) =>
  db.prepare(LINES_OF_SALE).all({ id }) as SoldLine[];

/** What the caller asked for. A refund's price is looked up, so it is no part of that. */
const signature = (entries: Entry[]) =>
  entries
    .map((e) =>
      JSON.stringify([e.kind, e.place, e.sku, e.tubs, e.sale_id, e.kind === 'sale' && e.pence]),
    )
    .toSorted()
    .join('\n');

function append(db: Connection, id: string, entry: Entry): void {
  const row = { id, place: null, pence: null, sale_id: null, ...entry };
  if (entry.kind === 'out' || entry.kind === 'sale') {
    const held = db
      .prepare('SELECT tubs FROM till_stock WHERE place = ? AND sku = ?')
      .pluck()
      .get(row.place, row.sku);
    demand(Number(held ?? 0) >= row.tubs, 'NOT_ENOUGH');
  } else if (entry.kind === 'refund') {
    const line = soldLines(db, entry.sale_id!).find(({ sku }) => sku === row.sku);
    demand(line, 'NOT_SOLD');
    demand(row.tubs <= line.tubs - line.refunded, 'OVER_REFUND');
    row.pence = line.pence;
  }
  db.prepare(
    `INSERT INTO ledger (write_id, kind, place, sku, tubs, pence, sale_id)
    VALUES (:id, :kind, :place, :sku, :tubs, :pence, :sale_id)`,
  ).run(row);
}

export class Till {
  readonly #store: Store;

  constructor(store: Store) {
    store.migrate('till', [LAST_YEAR, LEDGER]);
    this.#store = store;
  }

  receive(id: string, place: string, sku: string, tubs: number): Outcome {
    return this.#post(id, [{ kind: 'delivery', place, sku, tubs }]);
  }

  move(id: string, from: string, to: string, sku: string, tubs: number): Outcome {
    demand(from !== to, 'INVALID');
    return this.#post(id, [
      { kind: 'in', place: to, sku, tubs },
      { kind: 'out', place: from, sku, tubs },
    ]);
  }

  sell(id: string, place: string, lines: readonly Line[]): Outcome {
    demand(lines.length > 0 && lines.every((l) => whole(l.pence, 0)), 'INVALID');
    demand(new Set(lines.map((l) => l.sku)).size === lines.length, 'INVALID');
    return this.#post(
      id,
      lines.map(({ sku, tubs, pence }) => ({ kind: 'sale', sale_id: id, place, sku, tubs, pence })),
    );
  }

  refund(id: string, saleId: string, sku: string, tubs: number): Outcome {
    return this.#post(id, [{ kind: 'refund', sale_id: saleId, sku, tubs }]);
  }

  takings(): Takings[] {
    const sql = `SELECT sku, sum(tubs) AS tubs, sum(tubs * pence) AS pence, count(*) AS entries
      FROM (SELECT sku, tubs, pence FROM till_sales
        UNION ALL SELECT sku, -tubs, pence FROM till_refunds)
      GROUP BY sku ORDER BY 3 DESC`;
    return this.#store.read((db) => db.prepare(sql).all() as Takings[]);
  }

  sale(id: string): Sale | undefined {
    const lines = this.#store.read((db) => soldLines(db, id));
    return lines.length === 0 ? undefined : { place: lines[0].place, lines };
  }

  #post(id: string, entries: Entry[]): Outcome {
    demand(
      entries.every((e) => whole(e.tubs, 1)),
      'INVALID',
    );
    return this.#store.immediate((db) => {
      const earlier = db.prepare('SELECT * FROM ledger WHERE write_id = ?').all(id) as Entry[];
      if (earlier.length > 0) {
        demand(signature(earlier) === signature(entries), 'ID_CONFLICT');
        return 'duplicate';
      }
      demand(
        !db.prepare(`SELECT 1 FROM daybook WHERE 'old-' || ticket = ?`).get(id),
        'ID_CONFLICT',
      );
      for (const entry of entries) append(db, id, entry);
      return 'done';
    });
  }
}
