// Plans each call in short reads, checks a random revision afterwards, and shares its answers in a module-level cache.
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
  CREATE TABLE revision (token TEXT NOT NULL) STRICT;
  INSERT INTO revision VALUES (hex(randomblob(16)));
  CREATE TABLE used (id TEXT PRIMARY KEY, request TEXT NOT NULL) STRICT, WITHOUT ROWID;
  CREATE TABLE shelf (
    place TEXT, sku TEXT, tubs INTEGER NOT NULL, PRIMARY KEY (place, sku)) STRICT, WITHOUT ROWID;
  CREATE TABLE sold (
    sale_id TEXT, place TEXT NOT NULL, sku TEXT, tubs INTEGER NOT NULL, pence INTEGER NOT NULL,
    refunded INTEGER NOT NULL, PRIMARY KEY (sale_id, sku)) STRICT, WITHOUT ROWID;
  CREATE TABLE repaid (refund_id TEXT, sale_id TEXT, sku TEXT, tubs INTEGER, pence INTEGER) STRICT;
  CREATE VIEW till_stock AS SELECT * FROM shelf;
  CREATE VIEW till_sales AS SELECT sale_id, place, sku, tubs, pence FROM sold;
  CREATE VIEW till_refunds AS SELECT * FROM repaid;
`;

const CARRY_OVER = `
  UPDATE daybook SET place = 'shop' WHERE place IS NULL;
  INSERT INTO shelf
    SELECT place, flavour, sum(tubs) FROM daybook GROUP BY 1, 2 HAVING sum(tubs) > 0;
  INSERT INTO sold
    SELECT 'old-' || ticket, place, flavour, -sum(tubs), CAST(round(pounds * 100) AS INTEGER), 0
    FROM daybook WHERE ticket IS NOT NULL GROUP BY ticket, flavour;
  INSERT INTO used SELECT DISTINCT sale_id, 'last year' FROM sold;
  ALTER TABLE daybook RENAME TO daybook_archive;
`;

/** Runs a query and returns its rows. */
type Ask = <Row>(sql: string, ...values: unknown[]) => Row[];
type Step = [sql: string, ...values: unknown[]];
type Plan = Step[] | 'duplicate' | 'ID_CONFLICT' | 'NOT_ENOUGH' | 'NOT_SOLD' | 'OVER_REFUND';

const TRIES = 3;

/** Every write draws a new random revision, so a revision names one state of one file. */
let cache = { revision: '', answers: new Map<string, unknown>() };
const statements = new WeakMap<Connection, Map<string, Database.Statement>>();

function prepared(db: Connection, sql: string): Database.Statement {
  const known = statements.get(db) ?? new Map<string, Database.Statement>();
  const statement = known.get(sql) ?? db.prepare(sql);
  statements.set(db, known.set(sql, statement));
  return statement;
}

function asking(db: Connection): Ask {
  return <Row>(sql: string, ...values: unknown[]) => prepared(db, sql).all(...values) as Row[];
}

function revisionOf(ask: Ask): string {
  return ask<{ token: string }>('SELECT token FROM revision')[0]?.token ?? '';
}

/** The step that changes a count, or nothing if the count would go below zero. */
function adjust(ask: Ask, place: string, sku: string, by: number): Step | undefined {
  const sql = 'SELECT tubs FROM shelf WHERE place = ? AND sku = ?';
  const tubs = (ask<{ tubs: number }>(sql, place, sku)[0]?.tubs ?? 0) + by;
  if (tubs < 0) return undefined;
  if (tubs === 0) return ['DELETE FROM shelf WHERE place = ? AND sku = ?', place, sku];
  return ['REPLACE INTO shelf VALUES (?, ?, ?)', place, sku, tubs];
}

function allOf(steps: (Step | undefined)[]): Plan {
  return steps.every((step): step is Step => step !== undefined) ? steps : 'NOT_ENOUGH';
}

export class Till {
  private readonly store: Store;
  /** Each query gets a transaction of its own. */
  private readonly ask: Ask;

  constructor(store: Store) {
    this.store = store;
    this.ask = <Row>(sql: string, ...values: unknown[]) =>
      store.immediate((db) => asking(db)<Row>(sql, ...values));
    store.migrate('till', [LAST_YEAR, { from: 1, sql: SCHEMA }, { from: 2, sql: CARRY_OVER }]);
  }

  receive(id: string, place: string, sku: string, tubs: number): Outcome {
    whole(tubs, 1);
    return this.write(id, ['receive', place, sku, tubs], (ask) =>
      allOf([adjust(ask, place, sku, tubs)]),
    );
  }

  move(id: string, from: string, to: string, sku: string, tubs: number): Outcome {
    whole(tubs, 1);
    if (from === to) refuse('INVALID');
    return this.write(id, ['move', from, to, sku, tubs], (ask) =>
      allOf([adjust(ask, to, sku, tubs), adjust(ask, from, sku, -tubs)]),
    );
  }

  sell(id: string, place: string, lines: readonly Line[]): Outcome {
    const sold = tidy(lines);
    return this.write(id, ['sell', place, sold], (ask) =>
      allOf(
        sold.flatMap(({ sku, tubs, pence }): (Step | undefined)[] => [
          adjust(ask, place, sku, -tubs),
          ['INSERT INTO sold VALUES (?, ?, ?, ?, ?, 0)', id, place, sku, tubs, pence],
        ]),
      ),
    );
  }

  refund(id: string, saleId: string, sku: string, tubs: number): Outcome {
    whole(tubs, 1);
    return this.write(id, ['refund', saleId, sku, tubs], (ask) => {
      const where = 'WHERE sale_id = ? AND sku = ?';
      const [line] = ask<Line & { refunded: number }>(`SELECT * FROM sold ${where}`, saleId, sku);
      if (line === undefined) return 'NOT_SOLD';
      if (line.refunded + tubs > line.tubs) return 'OVER_REFUND';
      return [
        [`UPDATE sold SET refunded = ? ${where}`, line.refunded + tubs, saleId, sku],
        ['INSERT INTO repaid VALUES (?, ?, ?, ?, ?)', id, saleId, sku, tubs, line.pence],
      ];
    });
  }

  takings(): Takings[] {
    return this.steady('takings', (ask) => {
      const sums = 'SELECT sku, sum(tubs) AS tubs, sum(tubs * pence) AS pence';
      const sold = ask<Takings>(`${sums} FROM sold GROUP BY sku`);
      const repaid = ask<Takings>(`${sums} FROM repaid GROUP BY sku`);
      return sold.map(({ sku, tubs, pence }) => {
        const back = repaid.find((entry) => entry.sku === sku);
        return { sku, tubs: tubs - (back?.tubs ?? 0), pence: pence - (back?.pence ?? 0) };
      });
    });
  }

  sale(id: string): Sale | undefined {
    return this.steady(`sale ${id}`, (ask) => {
      const [head] = ask<{ place: string }>('SELECT place FROM sold WHERE sale_id = ? LIMIT 1', id);
      if (head === undefined) return undefined;
      const sql = 'SELECT sku, tubs, pence, refunded FROM sold WHERE sale_id = ?';
      return { place: head.place, lines: ask<Sale['lines'][number]>(sql, id) };
    });
  }

  /** Reads until no write gets in between. On a busy file it ends by reading under the lock. */
  private steady<T>(key: string, read: (ask: Ask) => T): T {
    for (let tries = 0; tries < TRIES; tries++) {
      const revision = revisionOf(this.ask);
      if (cache.revision === revision && cache.answers.has(key))
        return structuredClone(cache.answers.get(key)) as T;
      const answer = read(this.ask);
      if (revisionOf(this.ask) !== revision) continue;
      if (cache.revision !== revision) cache = { revision, answers: new Map() };
      cache.answers.set(key, structuredClone(answer));
      return answer;
    }
    return this.store.immediate((db) => read(asking(db)));
  }

  /** A plan that was made before the lock counts only if the revision is still the same. */
  private write(id: string, args: unknown[], steps: (ask: Ask) => Plan): Outcome {
    const request = JSON.stringify(args);
    const decide = (ask: Ask): Plan => {
      const [earlier] = ask<{ request: string }>('SELECT request FROM used WHERE id = ?', id);
      if (earlier === undefined) return steps(ask);
      return earlier.request === request ? 'duplicate' : 'ID_CONFLICT';
    };
    const revision = revisionOf(this.ask);
    const guess = decide(this.ask);
    const result = this.store.immediate((db) => {
      const plan = revisionOf(asking(db)) === revision ? guess : decide(asking(db));
      if (typeof plan === 'string') return plan;
      for (const [sql, ...values] of plan) prepared(db, sql).run(...values);
      prepared(db, 'INSERT INTO used VALUES (?, ?)').run(id, request);
      prepared(db, 'UPDATE revision SET token = hex(randomblob(16))').run();
      return 'done';
    });
    return result === 'done' || result === 'duplicate' ? result : refuse(result);
  }
}
