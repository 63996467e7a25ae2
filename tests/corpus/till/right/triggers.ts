// Each write is one INSERT, and triggers do the checking, the counting and the takings.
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

const SCHEMA = `
  CREATE TABLE command (id TEXT PRIMARY KEY, verb TEXT NOT NULL, args TEXT NOT NULL) WITHOUT ROWID;
  CREATE TABLE shelf (place TEXT, sku TEXT, tubs INTEGER NOT NULL, PRIMARY KEY (place, sku)) WITHOUT ROWID;
  CREATE TABLE sold (
    sale_id TEXT, sku TEXT, place TEXT NOT NULL, tubs INTEGER NOT NULL, pence INTEGER NOT NULL,
    refunded INTEGER NOT NULL DEFAULT 0, PRIMARY KEY (sale_id, sku)) WITHOUT ROWID;
  CREATE TABLE returned (refund_id TEXT PRIMARY KEY, sale_id TEXT, sku TEXT, tubs INTEGER);
  CREATE TABLE total (sku TEXT PRIMARY KEY, tubs INTEGER NOT NULL, pence INTEGER NOT NULL);

  CREATE VIEW till_stock AS SELECT * FROM shelf;
  CREATE VIEW till_sales AS SELECT * FROM sold;
  CREATE VIEW till_refunds AS
    SELECT returned.*, sold.pence FROM returned JOIN sold USING (sale_id, sku);

  -- A row put into this view changes a count.
  CREATE VIEW adjustment (place, sku, change) AS SELECT NULL, NULL, NULL WHERE 0;
  CREATE TRIGGER adjust INSTEAD OF INSERT ON adjustment BEGIN
    INSERT INTO shelf VALUES (new.place, new.sku, new.change)
      ON CONFLICT (place, sku) DO UPDATE SET tubs = tubs + excluded.tubs;
    SELECT RAISE(ABORT, 'NOT_ENOUGH') FROM shelf
      WHERE place = new.place AND sku = new.sku AND tubs < 0;
  END;

  CREATE TRIGGER after_line AFTER INSERT ON sold BEGIN
    INSERT INTO adjustment VALUES (new.place, new.sku, -new.tubs);
    INSERT INTO total VALUES (new.sku, new.tubs, new.tubs * new.pence)
      ON CONFLICT (sku) DO UPDATE SET tubs = tubs + excluded.tubs, pence = pence + excluded.pence;
  END;

  CREATE TRIGGER after_return AFTER INSERT ON returned BEGIN
    SELECT RAISE(ABORT, 'NOT_SOLD')
      WHERE NOT EXISTS (SELECT 1 FROM sold WHERE sale_id = new.sale_id AND sku = new.sku);
    SELECT RAISE(ABORT, 'OVER_REFUND') FROM sold
      WHERE sale_id = new.sale_id AND sku = new.sku AND refunded + new.tubs > tubs;
    UPDATE sold SET refunded = refunded + new.tubs WHERE sale_id = new.sale_id AND sku = new.sku;
    UPDATE total SET tubs = tubs - new.tubs, pence = pence - new.tubs *
        (SELECT s.pence FROM sold s WHERE s.sale_id = new.sale_id AND s.sku = new.sku)
      WHERE sku = new.sku;
  END;

  CREATE TRIGGER once BEFORE INSERT ON command BEGIN
    SELECT CASE WHEN verb = new.verb AND args = new.args THEN RAISE(IGNORE)
      ELSE RAISE(ABORT, 'ID_CONFLICT') END FROM command WHERE id = new.id;
  END;
  CREATE TRIGGER on_receive AFTER INSERT ON command WHEN new.verb = 'receive' BEGIN
    INSERT INTO adjustment VALUES (new.args ->> 0, new.args ->> 1, new.args ->> 2);
  END;
  CREATE TRIGGER on_move AFTER INSERT ON command WHEN new.verb = 'move' BEGIN
    INSERT INTO adjustment VALUES (new.args ->> 0, new.args ->> 2, -(new.args ->> 3));
    INSERT INTO adjustment VALUES (new.args ->> 1, new.args ->> 2, new.args ->> 3);
  END;
  CREATE TRIGGER on_sell AFTER INSERT ON command WHEN new.verb = 'sell' BEGIN
    INSERT INTO sold (sale_id, place, sku, tubs, pence)
      SELECT new.id, new.args ->> 0, value ->> 0, value ->> 1, value ->> 2
      FROM json_each(new.args, '$[1]');
  END;
  CREATE TRIGGER on_refund AFTER INSERT ON command WHEN new.verb = 'refund' BEGIN
    INSERT INTO returned VALUES (new.id, new.args ->> 0, new.args ->> 1, new.args ->> 2);
  END;`;

// Deliveries go first, so that the triggers find the tubs that the tickets take.
const REPLAY = `
  INSERT INTO adjustment
    SELECT ifnull(place, 'shop'), flavour, sum(tubs) FROM daybook WHERE ticket IS NULL GROUP BY 1, 2;
  INSERT INTO command
    SELECT DISTINCT 'old-' || ticket, 'old', '[]' FROM daybook WHERE ticket IS NOT NULL;
  INSERT INTO sold (sale_id, place, sku, tubs, pence)
    SELECT 'old-' || ticket, ifnull(place, 'shop'), flavour, -sum(tubs), round(pounds * 100)
    FROM daybook WHERE ticket IS NOT NULL GROUP BY ticket, flavour;
  DROP TABLE daybook;`;

const RAISED = ['ID_CONFLICT', 'NOT_ENOUGH', 'NOT_SOLD', 'OVER_REFUND'];
const atLeast = (least: number, n: number) => Number.isInteger(n) && n >= least;

export class Till {
  constructor(private readonly store: Store) {
    store.migrate('till', [LAST_YEAR, { from: 1, sql: SCHEMA }, { from: 2, sql: REPLAY }]);
  }

  receive(id: string, place: string, sku: string, tubs: number): Outcome {
    return this.send(atLeast(1, tubs), id, 'receive', [place, sku, tubs]);
  }

  move(id: string, from: string, to: string, sku: string, tubs: number): Outcome {
    return this.send(atLeast(1, tubs) && from !== to, id, 'move', [from, to, sku, tubs]);
  }

  sell(id: string, place: string, lines: readonly Line[]): Outcome {
    const rows = lines.map((l) => [l.sku, l.tubs, l.pence] as const);
    rows.splice(0, rows.length, ...rows.toSorted(([a], [b]) => Number(a > b) - Number(a < b)));
    const valid =
      rows.length > 0 &&
      rows.every(
        ([sku, tubs, pence], i) =>
          atLeast(1, tubs) && atLeast(0, pence) && sku !== rows[i - 1]?.[0],
      );
    return this.send(valid, id, 'sell', [place, rows]);
  }

  refund(id: string, saleId: string, sku: string, tubs: number): Outcome {
    return this.send(atLeast(1, tubs), id, 'refund', [saleId, sku, tubs]);
  }

  takings(): Takings[] {
    return this.store.immediate((db) => db.prepare('SELECT * FROM total').all() as Takings[]);
  }

  sale(id: string): Sale | undefined {
    const rows = this.store.immediate((db) =>
      db.prepare('SELECT * FROM sold WHERE sale_id = ?').all(id),
    ) as (Sale['lines'][number] & { place: string })[];
    if (!rows.length) return undefined;
    return {
      place: rows[0].place,
      lines: rows.map(({ sku, tubs, pence, refunded }) => ({ sku, tubs, pence, refunded })),
    };
  }

  private send(valid: boolean, id: string, verb: string, args: unknown[]): Outcome {
    if (!valid) throw new TillError('INVALID', `${verb} has bad arguments`);
    try {
      const { changes } = this.store.immediate((db) =>
        db.prepare('INSERT INTO command VALUES (?, ?, ?)').run(id, verb, JSON.stringify(args)),
      );
      return changes === 0 ? 'duplicate' : 'done';
    } catch (error) {
      const { code, message } = error as { code?: string; message: string };
      if (code === 'SQLITE_CONSTRAINT_TRIGGER' && RAISED.includes(message))
        throw new TillError(message, `${verb} ${id} was refused`);
      throw error;
    }
  }
}
