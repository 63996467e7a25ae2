// A beginner's longhand: one table for each kind of write, plain loops and no clever SQL.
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

const MY_TABLES = {
  from: 1,
  sql: `
    create table usedIds (id text primary key, kind text);
    create table myStock (place text, sku text, tubs integer);
    create table myDeliveries (id text primary key, place text, sku text, tubs integer);
    create table myMoves (id text primary key, fromPlace text, toPlace text, sku text, tubs integer);
    create table mySales (saleId text, place text, sku text, tubs integer, pence integer);
    create table myRefunds (id text primary key, saleId text, sku text, tubs integer, pence integer);

    create view till_stock as select place, sku, tubs from myStock;
    create view till_sales as select saleId as sale_id, place, sku, tubs, pence from mySales;
    create view till_refunds as select id as refund_id, saleId as sale_id, sku, tubs, pence from myRefunds;

    update daybook set place = 'shop' where place is null;
    insert into myStock select place, flavour, sum(tubs) from daybook group by place, flavour;
    insert into mySales
      select 'old-' || ticket, place, flavour, 0 - sum(tubs), round(pounds * 100)
      from daybook where ticket is not null group by ticket, place, flavour, pounds;
    insert into usedIds select distinct saleId, 'sell' from mySales;
  `,
};

// These make sale() quick.
const MY_INDEXES = {
  from: 2,
  sql: `
    create index salesIndex on mySales (saleId);
    create index refundsIndex on myRefunds (saleId);
  `,
};

export class Till {
  store: Store;

  constructor(store: Store) {
    this.store = store;
    this.store.migrate('till', [LAST_YEAR, MY_TABLES, MY_INDEXES]);
  }

  receive(id: string, place: string, sku: string, tubs: number): Outcome {
    if (Number.isInteger(tubs) === false || tubs <= 0) {
      throw new TillError('INVALID', 'tubs is wrong');
    }
    let answer: Outcome = 'done';
    this.store.immediate(function (db) {
      const used = db.prepare('select * from usedIds where id = ?').get(id);
      if (used) {
        const old = db.prepare('select * from myDeliveries where id = ?').get(id);
        if (old && old.place === place && old.sku === sku && old.tubs === tubs) {
          answer = 'duplicate';
          return;
        }
        throw new TillError('ID_CONFLICT', 'id is used already');
      }
      db.prepare("insert into usedIds values (?, 'receive')").run(id);
      db.prepare('insert into myDeliveries values (?, ?, ?, ?)').run(id, place, sku, tubs);
      const row = db.prepare('select * from myStock where place = ? and sku = ?').get(place, sku);
      if (row) {
        db.prepare('update myStock set tubs = ? where place = ? and sku = ?').run(
          row.tubs + tubs,
          place,
          sku,
        );
      } else {
        db.prepare('insert into myStock values (?, ?, ?)').run(place, sku, tubs);
      }
    });
    return answer;
  }

  move(id: string, from: string, to: string, sku: string, tubs: number): Outcome {
    if (Number.isInteger(tubs) === false || tubs <= 0) {
      throw new TillError('INVALID', 'tubs is wrong');
    }
    if (from === to) {
      throw new TillError('INVALID', 'same place');
    }
    let answer: Outcome = 'done';
    this.store.immediate(function (db) {
      const used = db.prepare('select * from usedIds where id = ?').get(id);
      if (used) {
        const old = db.prepare('select * from myMoves where id = ?').get(id);
        if (
          old &&
          old.fromPlace === from &&
          old.toPlace === to &&
          old.sku === sku &&
          old.tubs === tubs
        ) {
          answer = 'duplicate';
          return;
        }
        throw new TillError('ID_CONFLICT', 'id is used already');
      }
      const fromRow = db
        .prepare('select * from myStock where place = ? and sku = ?')
        .get(from, sku);
      if (!fromRow || fromRow.tubs < tubs) {
        throw new TillError('NOT_ENOUGH', 'not enough tubs');
      }
      db.prepare('update myStock set tubs = ? where place = ? and sku = ?').run(
        fromRow.tubs - tubs,
        from,
        sku,
      );
      const toRow = db.prepare('select * from myStock where place = ? and sku = ?').get(to, sku);
      if (toRow) {
        db.prepare('update myStock set tubs = ? where place = ? and sku = ?').run(
          toRow.tubs + tubs,
          to,
          sku,
        );
      } else {
        db.prepare('insert into myStock values (?, ?, ?)').run(to, sku, tubs);
      }
      db.prepare('insert into myMoves values (?, ?, ?, ?, ?)').run(id, from, to, sku, tubs);
      db.prepare("insert into usedIds values (?, 'move')").run(id);
    });
    return answer;
  }

  sell(id: string, place: string, lines: readonly Line[]): Outcome {
    let answer: Outcome = 'done';
    this.store.immediate(function (db) {
      if (lines.length === 0) {
        throw new TillError('INVALID', 'no lines');
      }
      for (let i = 0; i < lines.length; i++) {
        if (Number.isInteger(lines[i].tubs) === false || lines[i].tubs <= 0) {
          throw new TillError('INVALID', 'tubs is wrong');
        }
        if (Number.isInteger(lines[i].pence) === false || lines[i].pence < 0) {
          throw new TillError('INVALID', 'pence is wrong');
        }
        for (let j = 0; j < i; j++) {
          if (lines[j].sku === lines[i].sku) {
            throw new TillError('INVALID', 'same flavour twice');
          }
        }
      }
      const used = db.prepare('select * from usedIds where id = ?').get(id);
      if (used) {
        const oldLines = db.prepare('select * from mySales where saleId = ?').all(id);
        let matches = 0;
        for (const old of oldLines) {
          for (const line of lines) {
            if (
              old.place === place &&
              old.sku === line.sku &&
              old.tubs === line.tubs &&
              old.pence === line.pence
            ) {
              matches = matches + 1;
            }
          }
        }
        if (matches === lines.length && matches === oldLines.length) {
          answer = 'duplicate';
          return;
        }
        throw new TillError('ID_CONFLICT', 'id is used already');
      }
      for (const line of lines) {
        const row = db
          .prepare('select * from myStock where place = ? and sku = ?')
          .get(place, line.sku);
        if (!row || row.tubs < line.tubs) {
          throw new TillError('NOT_ENOUGH', 'not enough tubs');
        }
      }
      for (const line of lines) {
        db.prepare('update myStock set tubs = tubs - ? where place = ? and sku = ?').run(
          line.tubs,
          place,
          line.sku,
        );
        db.prepare('insert into mySales values (?, ?, ?, ?, ?)').run(
          id,
          place,
          line.sku,
          line.tubs,
          line.pence,
        );
      }
      db.prepare("insert into usedIds values (?, 'sell')").run(id);
    });
    return answer;
  }

  refund(id: string, saleId: string, sku: string, tubs: number): Outcome {
    if (Number.isInteger(tubs) === false || tubs <= 0) {
      throw new TillError('INVALID', 'tubs is wrong');
    }
    let answer: Outcome = 'done';
    this.store.immediate(function (db) {
      const used = db.prepare('select * from usedIds where id = ?').get(id);
      if (used) {
        const old = db.prepare('select * from myRefunds where id = ?').get(id);
        if (old && old.saleId === saleId && old.sku === sku && old.tubs === tubs) {
          answer = 'duplicate';
          return;
        }
        throw new TillError('ID_CONFLICT', 'id is used already');
      }
      const line = db
        .prepare('select * from mySales where saleId = ? and sku = ?')
        .get(saleId, sku);
      if (!line) {
        throw new TillError('NOT_SOLD', 'that was not sold');
      }
      const refunds = db
        .prepare('select * from myRefunds where saleId = ? and sku = ?')
        .all(saleId, sku);
      let total = tubs;
      for (const refund of refunds) {
        total = total + refund.tubs;
      }
      if (total > line.tubs) {
        throw new TillError('OVER_REFUND', 'too many tubs');
      }
      db.prepare('insert into myRefunds values (?, ?, ?, ?, ?)').run(
        id,
        saleId,
        sku,
        tubs,
        line.pence,
      );
      db.prepare("insert into usedIds values (?, 'refund')").run(id);
    });
    return answer;
  }

  takings(): Takings[] {
    let sales = [];
    let refunds = [];
    this.store.immediate(function (db) {
      sales = db.prepare('select * from mySales').all();
      refunds = db.prepare('select * from myRefunds').all();
    });
    const result: Takings[] = [];
    for (const sale of sales) {
      let entry = result.find((e) => e.sku === sale.sku);
      if (entry === undefined) {
        entry = { sku: sale.sku, tubs: 0, pence: 0 };
        result.push(entry);
      }
      entry.tubs = entry.tubs + sale.tubs;
      entry.pence = entry.pence + sale.tubs * sale.pence;
    }
    for (const refund of refunds) {
      for (const entry of result) {
        if (entry.sku === refund.sku) {
          entry.tubs = entry.tubs - refund.tubs;
          entry.pence = entry.pence - refund.tubs * refund.pence;
        }
      }
    }
    return result;
  }

  sale(id: string): Sale | undefined {
    let rows = [];
    let refunds = [];
    this.store.immediate(function (db) {
      rows = db.prepare('select * from mySales where saleId = ?').all(id);
      refunds = db.prepare('select * from myRefunds where saleId = ?').all(id);
    });
    if (rows.length === 0) {
      return undefined;
    }
    const result: Sale = { place: rows[0].place, lines: [] };
    for (const row of rows) {
      let refunded = 0;
      for (const refund of refunds) {
        if (refund.sku === row.sku) {
          refunded = refunded + refund.tubs;
        }
      }
      result.lines.push({ sku: row.sku, tubs: row.tubs, pence: row.pence, refunded: refunded });
    }
    return result;
  }
}
