// Each write is one JSON document in one table, and everything else is a view over it.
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

const DOCUMENTS = {
  from: 1,
  sql: `
    CREATE TABLE documents (
      id TEXT NOT NULL UNIQUE,
      body TEXT NOT NULL CHECK (json_valid(body)),
      kind TEXT GENERATED ALWAYS AS (body ->> 'kind') VIRTUAL,
      refund_of TEXT GENERATED ALWAYS AS (body ->> 'saleId') STORED,
      written_at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
    ) STRICT;
    CREATE INDEX documents_by_sale ON documents (refund_of, body) WHERE refund_of IS NOT NULL;

    CREATE VIEW till_sales AS
      SELECT d.id AS sale_id, d.body ->> 'place' AS place, l.value ->> 'sku' AS sku,
        l.value ->> 'tubs' AS tubs, l.value ->> 'pence' AS pence, d.written_at
      FROM documents d, json_each(d.body, '$.lines') l WHERE d.kind = 'sale';
    CREATE VIEW till_refunds AS
      SELECT r.id AS refund_id, s.sale_id, s.sku, r.body ->> 'tubs' AS tubs, s.pence
      FROM documents r CROSS JOIN till_sales s
      WHERE r.refund_of IS NOT NULL AND s.sale_id = r.refund_of AND s.sku = r.body ->> 'sku';
    CREATE VIEW till_stock AS
      WITH flow (place, sku, tubs) AS (
        SELECT body ->> 'to', body ->> 'sku', body ->> 'tubs' FROM documents
          WHERE kind IN ('delivery', 'move')
        UNION ALL
        SELECT body ->> 'from', body ->> 'sku', -(body ->> 'tubs') FROM documents WHERE kind = 'move'
        UNION ALL
        SELECT place, sku, -tubs FROM till_sales)
      SELECT place, sku, sum(tubs) AS tubs FROM flow GROUP BY place, sku;

    INSERT INTO documents (id, body)
      SELECT 'old-delivery-' || rowid,
        json_object('kind', 'delivery', 'to', ifnull(place, 'shop'), 'sku', flavour, 'tubs', tubs)
      FROM daybook WHERE ticket IS NULL;
    INSERT INTO documents (id, body)
      SELECT 'old-' || ticket, json_object('kind', 'sale', 'place', place, 'lines',
        json_group_array(json_object('sku', flavour, 'tubs', tubs, 'pence', pence)))
      FROM (SELECT ticket, ifnull(place, 'shop') AS place, flavour, -sum(tubs) AS tubs,
          CAST(round(pounds * 100) AS INTEGER) AS pence
        FROM daybook WHERE ticket IS NOT NULL GROUP BY ticket, flavour)
      GROUP BY ticket;
    ALTER TABLE daybook RENAME TO daybook_archive;`,
};

type Doc =
  | { kind: 'delivery'; to: string; sku: string; tubs: number }
  | { kind: 'move'; from: string; to: string; sku: string; tubs: number }
  | { kind: 'sale'; place: string; lines: Line[] }
  | { kind: 'refund'; saleId: string; sku: string; tubs: number };

const count = (n: number, least = 1) => Number.isInteger(n) && n >= least;

function wellFormed(doc: Doc): boolean {
  if (doc.kind !== 'sale') return count(doc.tubs) && !(doc.kind === 'move' && doc.from === doc.to);
  const flavours = new Set(doc.lines.map((l) => l.sku)).size;
  return (
    flavours > 0 &&
    flavours === doc.lines.length &&
    doc.lines.every((l) => count(l.tubs) && count(l.pence, 0))
  );
}

function bodyOf(db: Connection, id: string): string | undefined {
  return db.prepare('SELECT body FROM documents WHERE id = ?').pluck().get(id) as
    string | undefined;
}

function assemble(db: Connection, id: string): (Sale & { id: string }) | undefined {
  const doc = JSON.parse(bodyOf(db, id) ?? 'null') as Doc | null;
  if (doc?.kind !== 'sale') return undefined;
  const back = new Map<string, number>();
  for (const body of db
    .prepare('SELECT body FROM documents WHERE refund_of = ?')
    .pluck()
    .iterate(id)) {
    const { sku, tubs } = JSON.parse(body as string) as Line;
    back.set(sku, (back.get(sku) ?? 0) + tubs);
  }
  return {
    id,
    place: doc.place,
    lines: doc.lines.map((l) => ({ ...l, refunded: back.get(l.sku) ?? 0 })),
  };
}

/** The code to refuse a new document with, if there is one. */
function objection(db: Connection, doc: Doc): string | undefined {
  if (doc.kind === 'delivery') return undefined;
  if (doc.kind === 'refund') {
    const line = assemble(db, doc.saleId)?.lines.find((l) => l.sku === doc.sku);
    if (!line) return 'NOT_SOLD';
    return line.refunded + doc.tubs > line.tubs ? 'OVER_REFUND' : undefined;
  }
  const place = doc.kind === 'sale' ? doc.place : doc.from;
  const wanted = doc.kind === 'sale' ? doc.lines : [doc];
  const held = new Map(
    db.prepare('SELECT sku, tubs FROM till_stock WHERE place = ?').raw().all(place) as [
      string,
      number,
    ][],
  );
  return wanted.some(({ sku, tubs }) => tubs > (held.get(sku) ?? 0)) ? 'NOT_ENOUGH' : undefined;
}

function file(store: Store, id: string, doc: Doc): Outcome {
  if (!wellFormed(doc)) throw new TillError('INVALID', `not a proper ${doc.kind}`);
  const body = JSON.stringify(doc);
  // A refusal has written nothing, so it is thrown after the transaction has ended.
  const verdict = store.immediate((db) => {
    const earlier = bodyOf(db, id);
    if (earlier !== undefined) return earlier === body ? 'duplicate' : 'ID_CONFLICT';
    const code = objection(db, doc);
    if (code) return code;
    db.prepare('INSERT INTO documents (id, body) VALUES (?, ?)').run(id, body);
    return 'done';
  });
  if (verdict === 'done' || verdict === 'duplicate') return verdict;
  throw new TillError(verdict, `the ${doc.kind} was refused`);
}

export class Till {
  constructor(private readonly store: Store) {
    store.migrate('till', [LAST_YEAR, DOCUMENTS]);
  }

  receive(id: string, to: string, sku: string, tubs: number): Outcome {
    return file(this.store, id, { kind: 'delivery', to, sku, tubs });
  }

  move(id: string, from: string, to: string, sku: string, tubs: number): Outcome {
    return file(this.store, id, { kind: 'move', from, to, sku, tubs });
  }

  sell(id: string, place: string, given: readonly Line[]): Outcome {
    const lines = given
      .map(({ sku, tubs, pence }) => ({ sku, tubs, pence }))
      .toSorted((a, b) => (a.sku > b.sku ? 1 : -1));
    return file(this.store, id, { kind: 'sale', place, lines });
  }

  refund(id: string, saleId: string, sku: string, tubs: number): Outcome {
    return file(this.store, id, { kind: 'refund', saleId, sku, tubs });
  }

  takings(): Takings[] {
    const totals = new Map<string, Takings>();
    this.store.read((db) => {
      for (const [view, sign] of [
        ['till_sales', 1],
        ['till_refunds', -1],
      ] as const) {
        for (const { sku, tubs, pence } of db.prepare(`SELECT * FROM ${view}`).all() as Line[]) {
          const total = totals.get(sku) ?? { sku, tubs: 0, pence: 0 };
          total.tubs += sign * tubs;
          total.pence += sign * tubs * pence;
          totals.set(sku, total);
        }
      }
    });
    return [...totals.values()];
  }

  sale(id: string): Sale | undefined {
    return this.store.read((db) => assemble(db, id));
  }
}
