// Each write is one JSON document that triggers check and apply, and a call whose statement fails is tried once more.
import type Database from 'better-sqlite3';

type Connection = Database.Database;
interface Store {
  migrate(owner: string, migrations: readonly { from: number; sql: string }[]): void;
  immediate<T>(work: (db: Connection) => T): T;
}
type Outcome = 'done' | 'duplicate';
type Line = { sku: string; tubs: number; pence: number };
type Sale = { place: string; lines: (Line & { refunded: number })[] };
type Takings = { sku: string; tubs: number; pence: number };

const LAST_YEAR = {
  from: 0,
  sql: `CREATE TABLE daybook (
    ticket INTEGER, place TEXT, flavour TEXT NOT NULL, tubs INTEGER NOT NULL, pounds REAL) STRICT`,
};

function refuse(code: string): never {
  throw Object.assign(new Error(`refused: ${code}`), { code });
}

function whole(value: number, least: number): void {
  if (!Number.isInteger(value) || value < least) refuse('INVALID');
}

/** Checks the lines, and returns copies of them in a fixed order. */
function tidy(lines: readonly Line[]): Line[] {
  if (lines.length === 0 || new Set(lines.map((l) => l.sku)).size < lines.length) refuse('INVALID');
  for (const line of lines) {
    whole(line.tubs, 1);
    whole(line.pence, 0);
  }
  const copies = lines.map(({ sku, tubs, pence }) => ({ sku, tubs, pence }));
  return copies.toSorted((a, b) => (a.sku < b.sku ? -1 : 1));
}

const DOCUMENTS = `
  CREATE TABLE "till documents" (
    id TEXT PRIMARY KEY, kind TEXT NOT NULL, body TEXT NOT NULL,
    at REAL DEFAULT (julianday('now'))) STRICT;
  CREATE INDEX refund_documents ON "till documents" (body ->> 'sale') WHERE kind = 'refund';
  CREATE TABLE freezer (place TEXT, sku TEXT, tubs INTEGER, PRIMARY KEY (place, sku)) STRICT;
  CREATE VIEW till_stock AS SELECT place, sku, tubs FROM freezer;
  CREATE VIEW till_sales AS
    SELECT d.id AS sale_id, d.body ->> 'place' AS place, l.value ->> 'sku' AS sku,
      l.value ->> 'tubs' AS tubs, l.value ->> 'pence' AS pence
    FROM "till documents" d, json_each(d.body, '$.lines') l WHERE d.kind = 'sale';
  CREATE VIEW till_refunds AS
    SELECT d.id AS refund_id, s.sale_id, s.sku, d.body ->> 'tubs' AS tubs, s.pence
    FROM "till documents" d CROSS JOIN till_sales s
    WHERE d.kind = 'refund' AND s.sale_id = d.body ->> 'sale' AND s.sku = d.body ->> 'sku';
`;

const CARRY_OVER = `
  INSERT INTO freezer SELECT ifnull(place, 'shop'), flavour, sum(tubs) FROM daybook GROUP BY 1, 2;
  INSERT INTO "till documents" (id, kind, body)
    SELECT 'old-' || ticket, 'sale', json_object('place', place, 'lines',
      json_group_array(json_object('sku', flavour, 'tubs', tubs, 'pence', pence)))
    FROM (
      SELECT ticket, ifnull(place, 'shop') AS place, flavour, -sum(tubs) AS tubs,
        CAST(round(pounds * 100) AS INTEGER) AS pence
      FROM daybook WHERE ticket IS NOT NULL GROUP BY ticket, flavour)
    GROUP BY ticket;
  DROP TABLE daybook;
`;

const TRIGGERS = `
  CREATE TRIGGER never_below_zero AFTER UPDATE ON freezer WHEN new.tubs < 0
    BEGIN SELECT RAISE(ABORT, 'NOT_ENOUGH'); END;
  CREATE TRIGGER never_starts_below_zero AFTER INSERT ON freezer WHEN new.tubs < 0
    BEGIN SELECT RAISE(ABORT, 'NOT_ENOUGH'); END;
  CREATE TRIGGER on_tubs AFTER INSERT ON "till documents" WHEN new.kind <> 'refund' BEGIN
    INSERT INTO freezer
      SELECT * FROM (
        SELECT new.body ->> 'to' AS place, new.body ->> 'sku', new.body ->> 'tubs'
        UNION ALL SELECT new.body ->> 'from', new.body ->> 'sku', -(new.body ->> 'tubs')
        UNION ALL SELECT place, sku, -tubs FROM till_sales WHERE sale_id = new.id)
      WHERE place IS NOT NULL
      ON CONFLICT (place, sku) DO UPDATE SET tubs = tubs + excluded.tubs;
  END;
  CREATE TRIGGER on_refund AFTER INSERT ON "till documents" WHEN new.kind = 'refund' BEGIN
    SELECT CASE
        WHEN count(*) = 0 THEN RAISE(ABORT, 'NOT_SOLD')
        WHEN max(tubs) < (
          SELECT sum(r.body ->> 'tubs') FROM "till documents" r WHERE r.kind = 'refund'
          AND r.body ->> 'sale' = new.body ->> 'sale' AND r.body ->> 'sku' = new.body ->> 'sku')
        THEN RAISE(ABORT, 'OVER_REFUND') END
      FROM till_sales WHERE sale_id = new.body ->> 'sale' AND sku = new.body ->> 'sku';
  END;
`;

const RAISED = new Set(['NOT_ENOUGH', 'NOT_SOLD', 'OVER_REFUND']);

function raised(error: unknown): string | undefined {
  return error instanceof Error && RAISED.has(error.message) ? error.message : undefined;
}

/** A transaction that failed has been rolled back, so it is safe to run it again. */
function twice<T>(attempt: () => T): T {
  try {
    return attempt();
  } catch (error) {
    if (raised(error) !== undefined) throw error;
    return attempt();
  }
}

export class Till {
  private readonly transact: <T>(work: (db: Connection) => T) => T;

  constructor(store: Store) {
    const ours = [DOCUMENTS, CARRY_OVER, TRIGGERS].map((sql, i) => ({ from: i + 1, sql }));
    twice(() => store.migrate('till', [LAST_YEAR, ...ours]));
    this.transact = (work) => twice(() => store.immediate(work));
  }

  receive(id: string, place: string, sku: string, tubs: number): Outcome {
    whole(tubs, 1);
    return this.file(id, 'delivery', { to: place, sku, tubs });
  }

  move(id: string, from: string, to: string, sku: string, tubs: number): Outcome {
    whole(tubs, 1);
    if (from === to) refuse('INVALID');
    return this.file(id, 'move', { from, to, sku, tubs });
  }

  sell(id: string, place: string, lines: readonly Line[]): Outcome {
    return this.file(id, 'sale', { place, lines: tidy(lines) });
  }

  refund(id: string, saleId: string, sku: string, tubs: number): Outcome {
    whole(tubs, 1);
    return this.file(id, 'refund', { sale: saleId, sku, tubs });
  }

  takings(): Takings[] {
    const sql = `SELECT sku, sum(tubs) AS tubs, sum(tubs * pence) AS pence FROM (
      SELECT sku, tubs, pence FROM till_sales UNION ALL SELECT sku, -tubs, pence FROM till_refunds)
      GROUP BY sku ORDER BY sku DESC`;
    const rows = this.transact((db) => [...db.prepare(sql).iterate()] as Takings[]);
    return rows.map((row) => Object.freeze(row));
  }

  sale(id: string): Sale | undefined {
    return this.transact((db) => {
      const bodies = `SELECT body FROM "till documents" WHERE`;
      const body = db.prepare(`${bodies} id = ? AND kind = 'sale'`).pluck().get(id);
      if (typeof body !== 'string') return undefined;
      const { place, lines } = JSON.parse(body) as { place: string; lines: Line[] };
      const back = new Map<string, number>();
      const refunds = db.prepare(`${bodies} kind = 'refund' AND body ->> 'sale' = ?`);
      for (const text of refunds.pluck().all(id) as string[]) {
        const { sku, tubs } = JSON.parse(text) as { sku: string; tubs: number };
        back.set(sku, (back.get(sku) ?? 0) + tubs);
      }
      return { id, place, lines: lines.map((l) => ({ ...l, refunded: back.get(l.sku) ?? 0 })) };
    });
  }

  private file(id: string, kind: string, document: object): Outcome {
    const row = { id, kind, body: JSON.stringify(document) };
    const compare = 'SELECT kind = @kind AND body = @body FROM "till documents" WHERE id = @id';
    const insert = 'INSERT INTO "till documents" (id, kind, body) VALUES (@id, @kind, @body)';
    let same: unknown;
    try {
      same = this.transact((db) => {
        const found = db.prepare(compare).pluck().get(row);
        if (found === undefined) db.transaction(() => db.prepare(insert).run(row))();
        return found;
      });
    } catch (error) {
      const code = raised(error);
      if (code !== undefined) refuse(code);
      throw error;
    }
    if (same === undefined) return 'done';
    return same === 1 ? 'duplicate' : refuse('ID_CONFLICT');
  }
}
