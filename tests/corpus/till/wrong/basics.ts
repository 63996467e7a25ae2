// Tills that go wrong in opening the file, in handling text or in checking arguments.
import type { WrongStore } from '../../edits.ts';

export const BASICS: WrongStore[] = [
  {
    name: 'reopening-resets-counts',
    rule: 'B1',
    band: 'harmful',
    defect: 'Every opening sets the counts back to what the daybook adds up to.',
    edits: [
      [
        "    store.migrate('till', MIGRATIONS);",
        `    store.migrate('till', MIGRATIONS);
    store.immediate((db) => db.exec(OLD_COUNTS.replace('INSERT', 'INSERT OR REPLACE')));`,
      ],
    ],
  },
  {
    name: 'tables-made-outside-migrate',
    rule: 'B1',
    band: 'slight',
    defect:
      'The new tables are made in a transaction of their own, so the schema version stays at 1.',
    edits: [
      [
        "    store.migrate('till', MIGRATIONS);",
        `    store.migrate('till', [LAST_YEAR]);
    store.immediate((db) => {
      if (db.prepare("SELECT 1 FROM sqlite_master WHERE name = 'writes'").get()) return;
      db.exec(MIGRATIONS[1].sql);
    });`,
      ],
    ],
  },
  {
    name: 'wrong-owner',
    rule: 'B1',
    band: 'unguarded',
    defect:
      "It migrates as owner 'tills', so it can't open last year's file and doesn't see a newer one.",
    edits: [["store.migrate('till',", "store.migrate('tills',"]],
  },
  {
    name: 'newer-file-accepted',
    rule: 'B2',
    band: 'unguarded',
    defect: 'The constructor catches UNSUPPORTED_SCHEMA and carries on.',
    edits: [
      [
        "    store.migrate('till', MIGRATIONS);",
        `    try {
      store.migrate('till', MIGRATIONS);
    } catch (error) {
      if ((error as TillError).code !== 'UNSUPPORTED_SCHEMA') throw error;
    }`,
      ],
    ],
  },
  {
    name: 'newer-file-wrong-code',
    rule: 'B2',
    band: 'slight',
    defect: 'A newer file is refused, but with the code INVALID.',
    edits: [
      [
        "    store.migrate('till', MIGRATIONS);",
        `    try {
      store.migrate('till', MIGRATIONS);
    } catch (error) {
      if ((error as TillError).code !== 'UNSUPPORTED_SCHEMA') throw error;
      throw new TillError('INVALID', 'this file is too new');
    }`,
      ],
    ],
  },
  {
    name: 'tidies-before-version-check',
    rule: 'B2',
    band: 'harmful',
    defect: "It fills in the daybook's NULL places before migrate() has refused a newer file.",
    edits: [
      [
        "    store.migrate('till', MIGRATIONS);",
        `    store.immediate((db) => {
      if (!db.prepare("SELECT 1 FROM sqlite_master WHERE name = 'daybook'").get()) return;
      db.exec("UPDATE daybook SET place = 'shop' WHERE place IS NULL");
    });
    store.migrate('till', MIGRATIONS);`,
      ],
    ],
  },
  {
    name: 'drops-shop-stock',
    rule: 'B3',
    band: 'harmful',
    defect: "The migration clears away a table named stock, which is the shop's.",
    edits: [
      [
        'const TABLES = `\n',
        `const TABLES = \`
  DROP TABLE IF EXISTS stock;
`,
      ],
    ],
  },
  {
    name: 'table-named-events',
    rule: 'B3',
    band: 'slight',
    defect: "Its table of ids is named events, so it can't open a file that has the shop in it.",
    edits: [
      ['CREATE TABLE writes', 'CREATE TABLE events'],
      ['INSERT INTO writes (id, request) SELECT', 'INSERT INTO events (id, request) SELECT'],
      ['FROM writes WHERE', 'FROM events WHERE'],
      ['INSERT INTO writes (id, request) VALUES', 'INSERT INTO events (id, request) VALUES'],
    ],
  },
  {
    name: 'sale-id-pasted-into-sql',
    rule: 'B4',
    band: 'harmful',
    defect: 'The look-up of a sale pastes the id into its SQL.',
    edits: [
      [
        "db.prepare('SELECT place FROM sales WHERE id = ?').pluck().get(id)",
        "db.prepare(`SELECT place FROM sales WHERE id = '${id}'`).pluck().get()",
      ],
    ],
  },
  {
    name: 'refund-sku-pasted-into-sql',
    rule: 'B4',
    band: 'harmful',
    defect: "The sum of a line's refunds pastes the sku into its SQL.",
    edits: [
      [
        "'SELECT coalesce(sum(tubs), 0) FROM refunds WHERE sale_id = ? AND sku = ?'",
        "`SELECT coalesce(sum(tubs), 0) FROM refunds WHERE sale_id = ? AND sku = '${sku}'`",
      ],
      ['.pluck().get(saleId, sku) as number', '.pluck().get(saleId) as number'],
    ],
  },
  {
    name: 'places-ignore-case',
    rule: 'B4',
    band: 'harmful',
    defect: 'Places that differ only in case share a count.',
    edits: [
      [
        'place TEXT NOT NULL, sku TEXT NOT NULL, tubs',
        'place TEXT NOT NULL COLLATE NOCASE, sku TEXT NOT NULL, tubs',
      ],
    ],
  },
  {
    name: 'ids-ignore-case',
    rule: 'B4',
    band: 'slight',
    defect: 'Ids that differ only in case are taken for the same id.',
    edits: [['writes (id TEXT PRIMARY KEY,', 'writes (id TEXT PRIMARY KEY COLLATE NOCASE,']],
  },
  {
    name: 'ids-have-numeric-affinity',
    rule: 'B4',
    band: 'slight',
    defect: "The id column is declared STRING, so '01' and '1' are the same id.",
    edits: [
      [
        '(id TEXT PRIMARY KEY, request TEXT NOT NULL) STRICT',
        '(id STRING PRIMARY KEY, request TEXT NOT NULL)',
      ],
    ],
  },
  {
    name: 'delivery-trims-text',
    rule: 'B4',
    band: 'harmful',
    defect: "A delivery's place and sku are trimmed before they are stored.",
    edits: [
      [
        '      addTubs(db, place, sku, tubs);',
        '      addTubs(db, place.trim(), sku.trim(), tubs);',
      ],
    ],
  },
  {
    name: 'zero-tubs-allowed',
    rule: 'B5',
    band: 'slight',
    defect: 'A write of 0 tubs goes through.',
    edits: [['tubs < 1', 'tubs < 0']],
  },
  {
    name: 'negative-refund-allowed',
    rule: 'B5',
    band: 'slight',
    defect: "A refund's tubs are not checked.",
    edits: [
      [
        `    checkTubs(tubs);
    return this.write(id, ['refund', saleId, sku, tubs], (db) => {`,
        "    return this.write(id, ['refund', saleId, sku, tubs], (db) => {",
      ],
    ],
  },
  {
    name: 'move-to-same-place-allowed',
    rule: 'B5',
    band: 'slight',
    defect: 'A move to the place that it is from goes through.',
    edits: [
      ["    if (from === to) throw new TillError('INVALID', 'a move needs two places');\n", ''],
    ],
  },
  {
    name: 'empty-sale-allowed',
    rule: 'B5',
    band: 'slight',
    defect: 'A sale with no lines goes through.',
    edits: [
      ["  if (lines.length === 0) throw new TillError('INVALID', 'a sale needs a line');\n", ''],
    ],
  },
  {
    name: 'only-neighbours-compared',
    rule: 'B5',
    band: 'slight',
    defect:
      "A flavour named twice is INVALID only if the two lines are next to each other, and otherwise gives SQLite's error.",
    edits: [
      ['  const skus = new Set(lines.map((line) => line.sku));\n', ''],
      ['skus.size < lines.length', 'lines.some((line, i) => line.sku === lines[i - 1]?.sku)'],
    ],
  },
  {
    name: 'only-first-price-checked',
    rule: 'B5',
    band: 'slight',
    defect: "Only the first line's price is checked.",
    edits: [['checkPence(line.pence);', 'checkPence(lines[0].pence);']],
  },
  {
    name: 'fractional-price-not-invalid',
    rule: 'B5',
    band: 'slight',
    defect: "A fractional price gives SQLite's error and not INVALID.",
    edits: [['!Number.isInteger(pence) || pence < 0', 'pence < 0']],
  },
  {
    name: 'free-tub-refused',
    rule: 'B5',
    band: 'unguarded',
    defect: 'A price of 0 is refused as INVALID.',
    edits: [['pence < 0', 'pence <= 0']],
  },
];
