// Fully normalised tables with integer surrogate keys, foreign keys and kept statements.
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

const STEPS = [
  `CREATE TABLE place (place_no INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE) STRICT;
   CREATE TABLE flavour (flavour_no INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE) STRICT;
   CREATE TABLE operation (op_no INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE) STRICT;
   CREATE TABLE holding (
     place_no INTEGER REFERENCES place, flavour_no INTEGER REFERENCES flavour,
     tubs INTEGER NOT NULL CHECK (tubs >= 0), PRIMARY KEY (place_no, flavour_no)) STRICT, WITHOUT ROWID;`,
  `CREATE TABLE delivery (
     op_no INTEGER PRIMARY KEY REFERENCES operation, place_no INTEGER NOT NULL REFERENCES place,
     flavour_no INTEGER NOT NULL REFERENCES flavour, tubs INTEGER NOT NULL) STRICT;
   CREATE TABLE transfer (
     op_no INTEGER PRIMARY KEY REFERENCES operation,
     from_no INTEGER NOT NULL REFERENCES place, to_no INTEGER NOT NULL REFERENCES place,
     flavour_no INTEGER NOT NULL REFERENCES flavour, tubs INTEGER NOT NULL) STRICT;
   CREATE TABLE sale (
     op_no INTEGER PRIMARY KEY REFERENCES operation, place_no INTEGER NOT NULL REFERENCES place) STRICT;
   CREATE TABLE line (
     line_no INTEGER PRIMARY KEY, op_no INTEGER NOT NULL REFERENCES sale,
     flavour_no INTEGER NOT NULL REFERENCES flavour, tubs INTEGER NOT NULL, pence INTEGER NOT NULL,
     UNIQUE (op_no, flavour_no)) STRICT;
   CREATE TABLE refund (
     op_no INTEGER PRIMARY KEY REFERENCES operation, line_no INTEGER NOT NULL REFERENCES line,
     tubs INTEGER NOT NULL) STRICT;
   CREATE INDEX refund_of_line ON refund (line_no, tubs);`,
  `CREATE VIEW till_stock (place, sku, tubs) AS
     SELECT p.name, f.name, tubs FROM holding JOIN place p USING (place_no) JOIN flavour f USING (flavour_no);
   CREATE VIEW till_sales (line_no, sale_id, place, sku, tubs, pence) AS
     SELECT line_no, id, p.name, f.name, tubs, pence
     FROM operation JOIN sale USING (op_no) JOIN line USING (op_no)
       JOIN place p USING (place_no) JOIN flavour f USING (flavour_no);
   CREATE VIEW till_refunds (refund_id, sale_id, sku, tubs, pence) AS
     SELECT id, sale_id, sku, r.tubs, pence
     FROM refund r JOIN operation USING (op_no) JOIN till_sales USING (line_no);`,
  `UPDATE daybook SET place = 'shop' WHERE place IS NULL;
   INSERT INTO place (name) SELECT DISTINCT place FROM daybook;
   INSERT INTO flavour (name) SELECT DISTINCT flavour FROM daybook;
   INSERT INTO operation (id) SELECT DISTINCT 'old-' || ticket FROM daybook WHERE ticket IS NOT NULL;
   CREATE TABLE numbered AS
     SELECT op_no, place_no, flavour_no, tubs, pounds FROM daybook d
       JOIN place p ON p.name = d.place JOIN flavour f ON f.name = d.flavour
       LEFT JOIN operation ON id = 'old-' || ticket;
   INSERT INTO holding SELECT place_no, flavour_no, sum(tubs) FROM numbered GROUP BY 1, 2;
   INSERT INTO sale SELECT DISTINCT op_no, place_no FROM numbered WHERE op_no IS NOT NULL;
   INSERT INTO line (op_no, flavour_no, tubs, pence)
     SELECT op_no, flavour_no, -sum(tubs), round(max(pounds) * 100) FROM numbered
     WHERE op_no IS NOT NULL GROUP BY 1, 2;
   DROP TABLE numbered;
   DROP TABLE daybook;`,
];

const REFUNDED = '(SELECT ifnull(sum(r.tubs), 0) FROM refund r WHERE r.line_no = s.line_no)';

const SQL = {
  findOperation: 'SELECT op_no AS no FROM operation WHERE id = ?',
  addOperation: 'INSERT INTO operation (id) VALUES (?) RETURNING op_no AS no',
  place:
    'INSERT INTO place (name) VALUES (?) ON CONFLICT DO UPDATE SET name = name RETURNING place_no AS no',
  flavour:
    'INSERT INTO flavour (name) VALUES (?) ON CONFLICT DO UPDATE SET name = name RETURNING flavour_no AS no',
  put: 'INSERT INTO holding VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET tubs = tubs + excluded.tubs',
  take: 'UPDATE holding SET tubs = tubs - @tubs WHERE place_no = @place AND flavour_no = @flavour AND tubs >= @tubs',
  addDelivery: 'INSERT INTO delivery VALUES (?, ?, ?, ?)',
  addTransfer: 'INSERT INTO transfer VALUES (?, ?, ?, ?, ?)',
  addSale: 'INSERT INTO sale VALUES (?, ?)',
  addLine: 'INSERT INTO line VALUES (NULL, ?, ?, ?, ?)',
  addRefund: 'INSERT INTO refund VALUES (?, ?, ?)',
  sameDelivery: `SELECT 1 FROM delivery JOIN place p USING (place_no) JOIN flavour f USING (flavour_no)
    WHERE (op_no, p.name, f.name, tubs) = (?, ?, ?, ?)`,
  sameTransfer: `SELECT 1 FROM transfer JOIN place a ON a.place_no = from_no
    JOIN place b ON b.place_no = to_no JOIN flavour f USING (flavour_no)
    WHERE (op_no, a.name, b.name, f.name, tubs) = (?, ?, ?, ?, ?)`,
  sameRefund: 'SELECT 1 FROM till_refunds WHERE (refund_id, sale_id, sku, tubs) = (?, ?, ?, ?)',
  lines: `SELECT s.*, ${REFUNDED} AS refunded FROM till_sales s WHERE sale_id = ?`,
  takings: `SELECT sku, sum(kept) AS tubs, sum(kept * pence) AS pence
    FROM (SELECT sku, pence, s.tubs - ${REFUNDED} AS kept FROM till_sales s) GROUP BY sku`,
};

type LineRow = Line & { line_no: number; place: string; refunded: number };

function refuse(code: string): never {
  throw new TillError(code, `refused: ${code}`);
}

function whole(n: number, least: number): void {
  if (!(Number.isInteger(n) && n >= least)) refuse('INVALID');
}

export class Till {
  private readonly store: Store;
  /** Prepared once, and only ever run inside one of the store's transactions. */
  private readonly q: Record<keyof typeof SQL, Database.Statement<unknown[]>>;

  constructor(store: Store) {
    this.store = store;
    store.migrate('till', [LAST_YEAR, ...STEPS.map((sql, i) => ({ from: i + 1, sql }))]);
    this.q = store.immediate((db) =>
      Object.fromEntries(Object.entries(SQL).map(([name, sql]) => [name, db.prepare(sql)])),
    ) as Till['q'];
  }

  receive(id: string, place: string, sku: string, tubs: number): Outcome {
    whole(tubs, 1);
    return this.once(
      id,
      (op) => this.q.sameDelivery.get(op, place, sku, tubs),
      (op) => {
        const [p, f] = [this.key('place', place), this.key('flavour', sku)];
        this.q.addDelivery.run(op, p, f, tubs);
        this.q.put.run(p, f, tubs);
      },
    );
  }

  move(id: string, from: string, to: string, sku: string, tubs: number): Outcome {
    whole(tubs, 1);
    if (from === to) refuse('INVALID');
    return this.once(
      id,
      (op) => this.q.sameTransfer.get(op, from, to, sku, tubs),
      (op) => {
        const [a, b, f] = [
          this.key('place', from),
          this.key('place', to),
          this.key('flavour', sku),
        ];
        this.take(a, f, tubs);
        this.q.put.run(b, f, tubs);
        this.q.addTransfer.run(op, a, b, f, tubs);
      },
    );
  }

  sell(id: string, place: string, lines: readonly Line[]): Outcome {
    const asked = new Map(lines.map((line) => [line.sku, line]));
    if (asked.size === 0 || asked.size !== lines.length) refuse('INVALID');
    for (const line of lines) {
      whole(line.tubs, 1);
      whole(line.pence, 0);
    }
    const matches = (row: LineRow) => {
      const line = asked.get(row.sku);
      return row.place === place && row.tubs === line?.tubs && row.pence === line.pence;
    };
    const same = () => {
      const rows = this.lines(id);
      return rows.length === asked.size && rows.every(matches);
    };
    return this.once(id, same, (op) => {
      const p = this.key('place', place);
      this.q.addSale.run(op, p);
      for (const { sku, tubs, pence } of lines) {
        const f = this.key('flavour', sku);
        this.take(p, f, tubs);
        this.q.addLine.run(op, f, tubs, pence);
      }
    });
  }

  refund(id: string, saleId: string, sku: string, tubs: number): Outcome {
    whole(tubs, 1);
    return this.once(
      id,
      () => this.q.sameRefund.get(id, saleId, sku, tubs),
      (op) => {
        const line = this.lines(saleId).find((row) => row.sku === sku) ?? refuse('NOT_SOLD');
        if (line.refunded + tubs > line.tubs) refuse('OVER_REFUND');
        this.q.addRefund.run(op, line.line_no, tubs);
      },
    );
  }

  takings(): Takings[] {
    return this.store.read(() => this.q.takings.all() as Takings[]);
  }

  sale(id: string): Sale | undefined {
    const lines = this.store.read(() => this.lines(id));
    return lines[0] && { place: lines[0].place, lines };
  }

  private lines(id: string): LineRow[] {
    return this.q.lines.all(id) as LineRow[];
  }

  private key(statement: 'place' | 'flavour' | 'addOperation', name: string): number {
    return (this.q[statement].get(name) as { no: number }).no;
  }

  private take(place: number, flavour: number, tubs: number): void {
    if (this.q.take.run({ place, flavour, tubs }).changes === 0) refuse('NOT_ENOUGH');
  }

  private once(id: string, same: (op: number) => unknown, apply: (op: number) => void): Outcome {
    return this.store.immediate(() => {
      const used = this.q.findOperation.get(id) as { no: number } | undefined;
      if (used) return same(used.no) ? 'duplicate' : refuse('ID_CONFLICT');
      apply(this.key('addOperation', id));
      return 'done';
    });
  }
}
