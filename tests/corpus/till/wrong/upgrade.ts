// Tills that go wrong in carrying over last year's rows.
import type { WrongStore } from '../../edits.ts';

export const UPGRADE: WrongStore[] = [
  {
    name: 'daybook-ignored',
    rule: 'U1',
    band: 'unguarded',
    defect: "Last year's rows are left where they are, and not carried over.",
    edits: [['TABLES + VIEWS + OLD_COUNTS + OLD_SALES', 'TABLES + VIEWS']],
  },
  {
    name: 'pence-truncated',
    rule: 'U1',
    band: 'harmful',
    defect: 'Prices are cut and not rounded, so 4.35 becomes 434 pence.',
    edits: [['CAST(round(min(pounds) * 100) AS INTEGER)', 'CAST(min(pounds) * 100 AS INTEGER)']],
  },
  {
    name: 'unrounded-pence-stop-upgrade',
    rule: 'U1',
    band: 'unguarded',
    defect:
      "Prices are not rounded, so the STRICT table refuses 4.35 and last year's file won't open.",
    edits: [['CAST(round(min(pounds) * 100) AS INTEGER)', 'min(pounds) * 100']],
  },
  {
    name: 'alike-rows-count-once',
    rule: 'U1',
    band: 'harmful',
    defect: 'Rows that are exactly alike count once in the stock.',
    edits: [
      [
        'flavour, sum(tubs) FROM daybook',
        'flavour, sum(tubs) FROM (SELECT DISTINCT * FROM daybook)',
      ],
    ],
  },
  {
    name: 'null-and-shop-not-merged',
    rule: 'U1',
    band: 'harmful',
    defect: "Counts are grouped before NULL becomes 'shop', and one group replaces the other.",
    edits: [
      [
        'INSERT INTO counts (place, sku, tubs)\n',
        'INSERT OR REPLACE INTO counts (place, sku, tubs)\n',
      ],
      ["GROUP BY coalesce(place, 'shop'), flavour", 'GROUP BY daybook.place, flavour'],
    ],
  },
  {
    name: 'old-rows-are-one-tub',
    rule: 'U1',
    band: 'harmful',
    defect: 'Each row of a ticket is taken for one tub.',
    edits: [['-sum(tubs)', 'count(*)']],
  },
  {
    name: 'ticket-zero-skipped',
    rule: 'U1',
    band: 'harmful',
    defect: 'Ticket 0 is taken for no ticket, so its sale is lost.',
    edits: [
      ['WHERE ticket IS NOT NULL GROUP BY ticket;', 'WHERE ticket GROUP BY ticket;'],
      [
        'WHERE ticket IS NOT NULL GROUP BY ticket, flavour',
        'WHERE ticket GROUP BY ticket, flavour',
      ],
    ],
  },
  {
    name: 'free-old-lines-skipped',
    rule: 'U1',
    band: 'harmful',
    defect: 'A line that was given away for 0 pounds is not carried over.',
    edits: [
      [
        'WHERE ticket IS NOT NULL GROUP BY ticket, flavour',
        'WHERE pounds > 0 GROUP BY ticket, flavour',
      ],
    ],
  },
  {
    name: 'old-sales-all-at-shop',
    rule: 'U1',
    band: 'harmful',
    defect: "Last year's van sales are recorded at the shop.",
    edits: [["min(coalesce(place, 'shop'))", "'shop'"]],
  },
  {
    name: 'old-ids-not-used',
    rule: 'U2',
    band: 'harmful',
    defect: 'A delivery under the id of a carried-over sale is carried out.',
    edits: [["  INSERT INTO writes (id, request) SELECT id, 'carried over' FROM sales;\n", '']],
  },
  {
    name: 'old-sales-not-in-takings',
    rule: 'U2',
    band: 'unguarded',
    defect: "The takings leave out last year's sales.",
    edits: [
      [
        'FROM sale_lines GROUP BY sku',
        "FROM sale_lines WHERE sale_id NOT GLOB 'old-*' GROUP BY sku",
      ],
    ],
  },
  {
    name: 'old-sales-not-refundable',
    rule: 'U2',
    band: 'unguarded',
    defect:
      "A refund looks for its sale among this year's requests, so a carried-over sale is NOT_SOLD.",
    edits: [
      [
        "    return this.write(id, ['refund', saleId, sku, tubs], (db) => {",
        `    return this.write(id, ['refund', saleId, sku, tubs], (db) => {
      const made = db.prepare('SELECT request FROM writes WHERE id = ?').pluck().get(saleId);
      if (!String(made).startsWith('["sell"')) throw new TillError('NOT_SOLD', 'no such sale');`,
      ],
    ],
  },
  {
    name: 'carried-only-by-the-upgrader',
    rule: 'U3',
    band: 'harmful',
    defect:
      'The rows are carried over after migrate(), and only by the till that found no new tables, so a crash in between loses them.',
    edits: [
      ['TABLES + VIEWS + OLD_COUNTS + OLD_SALES', 'TABLES + VIEWS'],
      [
        "    store.migrate('till', MIGRATIONS);",
        `    const upgraded = store.immediate((db) =>
      db.prepare("SELECT 1 FROM sqlite_master WHERE name = 'writes'").get(),
    );
    store.migrate('till', MIGRATIONS);
    if (upgraded) return;
    store.immediate((db) => {
      if (!db.prepare('SELECT 1 FROM counts').get()) db.exec(OLD_COUNTS + OLD_SALES);
    });`,
      ],
    ],
  },
  {
    name: 'counts-and-sales-carried-apart',
    rule: 'U3',
    band: 'harmful',
    defect:
      'Counts and sales are carried over in two transactions, and the counts alone mark it as done.',
    edits: [
      ['TABLES + VIEWS + OLD_COUNTS + OLD_SALES', 'TABLES + VIEWS'],
      [
        "    store.migrate('till', MIGRATIONS);",
        `    store.migrate('till', MIGRATIONS);
    const first = store.immediate((db) => {
      if (db.prepare('SELECT 1 FROM counts').get()) return false;
      db.exec(OLD_COUNTS);
      return db.prepare('SELECT 1 FROM counts').get() !== undefined;
    });
    if (first) store.immediate((db) => db.exec(OLD_SALES));`,
      ],
    ],
  },
  {
    name: 'daybook-emptied-later',
    rule: 'U3',
    band: 'harmful',
    defect:
      'The daybook is emptied in a later transaction, so a crash or a second till adds its counts twice.',
    edits: [
      ['TABLES + VIEWS + OLD_COUNTS + OLD_SALES', 'TABLES + VIEWS'],
      [
        "GROUP BY coalesce(place, 'shop'), flavour;",
        `GROUP BY coalesce(place, 'shop'), flavour
    ON CONFLICT (place, sku) DO UPDATE SET tubs = tubs + excluded.tubs;`,
      ],
      [
        "    store.migrate('till', MIGRATIONS);",
        `    store.migrate('till', MIGRATIONS);
    store.immediate((db) => db.exec(OLD_COUNTS + OLD_SALES.replaceAll('INSERT', 'INSERT OR IGNORE')));
    store.immediate((db) => db.exec('DELETE FROM daybook'));`,
      ],
    ],
  },
  {
    name: 'failed-carry-over-swallowed',
    rule: 'U3',
    band: 'harmful',
    defect:
      'A failure in carrying over is taken to mean that it was done before, and the constructor returns.',
    edits: [
      ['TABLES + VIEWS + OLD_COUNTS + OLD_SALES', 'TABLES + VIEWS'],
      [
        "    store.migrate('till', MIGRATIONS);",
        `    store.migrate('till', MIGRATIONS);
    try {
      store.immediate((db) => db.exec(OLD_COUNTS + OLD_SALES + 'DELETE FROM daybook;'));
    } catch {
      // It has been carried over already.
    }`,
      ],
    ],
  },
];
