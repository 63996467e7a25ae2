// A ledger with random keys, timestamps and hashed requests, which empties the daybook in resumable batches.
import { createHash, randomUUID } from 'node:crypto';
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

const SCHEMA = `
  CREATE TABLE seen (id TEXT PRIMARY KEY, digest BLOB, at TEXT DEFAULT CURRENT_TIMESTAMP) STRICT;
  CREATE TABLE ledger (
    write_id TEXT NOT NULL, tag TEXT NOT NULL, kind TEXT NOT NULL, sale_id TEXT, place TEXT,
    sku TEXT NOT NULL, tubs INTEGER NOT NULL, pence INTEGER, at INTEGER NOT NULL,
    PRIMARY KEY (write_id, tag)) STRICT;
  CREATE INDEX ledger_by_sale ON ledger (sale_id, kind, sku, tubs, pence, place);
  CREATE INDEX ledger_by_place ON ledger (place, sku, tubs);
  CREATE VIEW till_stock AS
    SELECT max(at) AS changed_at, sku, place, sum(tubs) AS tubs FROM ledger
    WHERE place IS NOT NULL GROUP BY place, sku HAVING sum(tubs) <> 0 ORDER BY random();
  CREATE VIEW till_sales AS
    SELECT sale_id, place, sku, -sum(tubs) AS tubs, pence, min(at) AS sold_at FROM ledger
    WHERE kind = 'sale' GROUP BY sale_id, sku;
  CREATE VIEW till_refunds AS
    SELECT tag, write_id AS refund_id, sale_id, sku, tubs, pence FROM ledger WHERE kind = 'refund';
`;

const BATCH = 7;

type Entry = {
  kind: 'stock' | 'sale' | 'refund';
  sku: string;
  tubs: number;
  place?: string;
  saleId?: string;
  pence?: number;
};
type OldRow = {
  n: number;
  saleId: string | null;
  place: string;
  sku: string;
  tubs: number;
  pounds: number;
};

function post(db: Connection, id: string, entry: Entry): void {
  const { kind, saleId = null, place = null, sku, tubs, pence = null } = entry;
  const insert = db.prepare('INSERT INTO ledger VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)');
  insert.run(id, randomUUID(), kind, saleId, place, sku, tubs, pence, Date.now());
}

/** Moves some rows out of the daybook, and drops it once it is empty. Says whether to go on. */
function carrySome(db: Connection, limit: number): boolean {
  if (!db.prepare("SELECT 1 FROM sqlite_schema WHERE name = 'daybook'").get()) return false;
  const sql = `SELECT rowid AS n, 'old-' || ticket AS saleId, coalesce(place, 'shop') AS place,
    flavour AS sku, tubs, pounds FROM daybook ORDER BY rowid LIMIT ?`;
  const rows = db.prepare(sql).all(limit) as OldRow[];
  for (const { n, saleId, place, sku, tubs, pounds } of rows) {
    if (saleId === null) {
      post(db, `old-delivery-${n}`, { kind: 'stock', place, sku, tubs });
    } else {
      db.prepare('INSERT OR IGNORE INTO seen (id) VALUES (?)').run(saleId);
      post(db, saleId, { kind: 'sale', saleId, place, sku, tubs, pence: Math.round(pounds * 100) });
    }
    db.prepare('DELETE FROM daybook WHERE rowid = ?').run(n);
  }
  if (rows.length === limit) return true;
  db.exec('DROP TABLE daybook');
  return false;
}

function need(db: Connection, place: string, sku: string, tubs: number): void {
  const query = db.prepare('SELECT total(tubs) FROM ledger WHERE place = ? AND sku = ?');
  if ((query.pluck().get(place, sku) as number) < tubs) refuse('NOT_ENOUGH');
}

function lookUp(db: Connection, id: string): Sale | undefined {
  const sql = `SELECT max(place) AS place, sku, -total(iif(kind = 'sale', tubs, 0)) AS tubs,
    max(pence) AS pence, total(iif(kind = 'refund', tubs, 0)) AS refunded
    FROM ledger INDEXED BY ledger_by_sale WHERE sale_id = ? GROUP BY sku ORDER BY random()`;
  const rows = db.prepare(sql).all(id) as (Line & { place: string; refunded: number })[];
  const [first] = rows;
  return first && { place: first.place, lines: rows };
}

export class Till {
  readonly #store: Store;

  constructor(store: Store) {
    this.#store = store;
    store.migrate('till', [LAST_YEAR, { from: 1, sql: SCHEMA }]);
    let limit = BATCH;
    while (store.immediate((db) => carrySome(db, limit))) limit *= 2;
  }

  receive(id: string, place: string, sku: string, tubs: number): Outcome {
    whole(tubs, 1);
    return this.#write(id, ['receive', place, sku, tubs], () => [
      { kind: 'stock', place, sku, tubs },
    ]);
  }

  move(id: string, from: string, to: string, sku: string, tubs: number): Outcome {
    whole(tubs, 1);
    if (from === to) refuse('INVALID');
    return this.#write(id, ['move', from, to, sku, tubs], (db) => {
      need(db, from, sku, tubs);
      return [
        { kind: 'stock', place: to, sku, tubs },
        { kind: 'stock', place: from, sku, tubs: -tubs },
      ];
    });
  }

  sell(id: string, place: string, lines: readonly Line[]): Outcome {
    const sold = tidy(lines);
    return this.#write(id, ['sell', place, sold], (db) =>
      sold.map(({ sku, tubs, pence }): Entry => {
        need(db, place, sku, tubs);
        return { kind: 'sale', saleId: id, place, sku, tubs: -tubs, pence };
      }),
    );
  }

  refund(id: string, saleId: string, sku: string, tubs: number): Outcome {
    whole(tubs, 1);
    return this.#write(id, ['refund', saleId, sku, tubs], (db) => {
      const line = lookUp(db, saleId)?.lines.find((l) => l.sku === sku) ?? refuse('NOT_SOLD');
      if (line.refunded + tubs > line.tubs) refuse('OVER_REFUND');
      return [{ kind: 'refund', saleId, sku, tubs, pence: line.pence }];
    });
  }

  takings(): Takings[] {
    const sql = `SELECT sku, -sum(tubs) AS tubs, -sum(tubs * pence) AS pence, max(at) AS lastAt
      FROM ledger WHERE kind <> 'stock' GROUP BY sku ORDER BY random()`;
    return this.#store.immediate((db) => db.prepare(sql).all() as Takings[]);
  }

  sale(id: string): Sale | undefined {
    return this.#store.immediate((db) => lookUp(db, id));
  }

  #write(id: string, args: unknown[], plan: (db: Connection) => Entry[]): Outcome {
    const digest = createHash('sha256').update(JSON.stringify(args)).digest();
    return this.#store.immediate((db): Outcome => {
      const claim = db.prepare('INSERT OR IGNORE INTO seen (id, digest) VALUES (?, ?)');
      if (claim.run(id, digest).changes === 0) {
        const same = db.prepare('SELECT 1 FROM seen WHERE id = ? AND digest = ?').get(id, digest);
        return same ? 'duplicate' : refuse('ID_CONFLICT');
      }
      for (const entry of plan(db)) post(db, id, entry);
      return 'done';
    });
  }
}
