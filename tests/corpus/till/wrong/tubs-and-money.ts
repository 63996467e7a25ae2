// Tills that go wrong in deliveries, moves, sales and refunds.
import type { WrongStore } from '../../edits.ts';

export const TUBS_AND_MONEY: WrongStore[] = [
  {
    name: 'delivery-replaces-count',
    rule: 'M1',
    band: 'harmful',
    defect: 'Tubs that arrive replace the count instead of adding to it.',
    edits: [['tubs = tubs + excluded.tubs', 'tubs = excluded.tubs']],
  },
  {
    name: 'delivery-tops-up-everywhere',
    rule: 'M1',
    band: 'harmful',
    defect: 'A delivery of a flavour that the place already has is added at every place.',
    edits: [
      [
        '      addTubs(db, place, sku, tubs);',
        `      if (countOf(db, place, sku) === 0) addTubs(db, place, sku, tubs);
      else db.prepare('UPDATE counts SET tubs = tubs + ? WHERE sku = ?').run(tubs, sku);`,
      ],
    ],
  },
  {
    name: 'only-shop-and-van',
    rule: 'M1',
    band: 'unguarded',
    defect: 'A delivery to any place but the shop or the van is refused.',
    edits: [
      [
        "    return this.write(id, ['receive', place, sku, tubs], (db) => {",
        `    if (place !== 'shop' && place !== 'van') throw new TillError('INVALID', 'no such place');
    return this.write(id, ['receive', place, sku, tubs], (db) => {`,
      ],
    ],
  },
  {
    name: 'move-to-new-place-loses-tubs',
    rule: 'M2',
    band: 'harmful',
    defect: 'A move only updates the destination, so the tubs vanish if it never had the flavour.',
    edits: [
      [
        '      addTubs(db, to, sku, tubs);\n',
        "      db.prepare('UPDATE counts SET tubs = tubs + ? WHERE place = ? AND sku = ?').run(tubs, to, sku);\n",
      ],
    ],
  },
  {
    name: 'move-overwrites-destination',
    rule: 'M2',
    band: 'harmful',
    defect: 'A move replaces what the destination already had.',
    edits: [
      [
        '      addTubs(db, to, sku, tubs);\n',
        "      db.prepare('INSERT OR REPLACE INTO counts VALUES (?, ?, ?)').run(to, sku, tubs);\n",
      ],
    ],
  },
  {
    name: 'cannot-move-every-tub',
    rule: 'M2',
    band: 'unguarded',
    defect: 'A move of all the tubs that a place has is refused.',
    edits: [
      [
        '      takeTubs(db, from, sku, tubs);\n',
        `      checkEnough(db, from, sku, tubs + 1);
      takeTubs(db, from, sku, tubs);
`,
      ],
    ],
  },
  {
    name: 'emptied-place-loses-other-flavours',
    rule: 'M2',
    band: 'harmful',
    defect: "A move of a flavour's last tubs deletes that place's counts of every flavour.",
    edits: [
      [
        '      addTubs(db, to, sku, tubs);\n',
        `      addTubs(db, to, sku, tubs);
      if (countOf(db, from, sku) === 0) db.prepare('DELETE FROM counts WHERE place = ?').run(from);
`,
      ],
    ],
  },
  {
    name: 'move-from-nowhere',
    rule: 'M3',
    band: 'harmful',
    defect: 'A move from a place that never had the flavour makes tubs.',
    edits: [
      [
        '      takeTubs(db, from, sku, tubs);\n',
        `      const update = 'UPDATE counts SET tubs = tubs - ? WHERE place = ? AND sku = ? RETURNING tubs';
      const left = db.prepare(update).pluck().get(tubs, from, sku) as number;
      if (left < 0) throw new TillError('NOT_ENOUGH', 'too few tubs');
`,
      ],
    ],
  },
  {
    name: 'move-takes-what-there-is',
    rule: 'M3',
    band: 'harmful',
    defect: 'A move of too many tubs moves as many as there are.',
    edits: [
      [
        '      takeTubs(db, from, sku, tubs);\n',
        `      tubs = Math.min(tubs, countOf(db, from, sku)) || tubs;
      takeTubs(db, from, sku, tubs);
`,
      ],
    ],
  },
  {
    name: 'move-unknown-flavour-wrong-code',
    rule: 'M3',
    band: 'slight',
    defect: 'A move of a flavour that the place never had throws INVALID.',
    edits: [
      [
        '      takeTubs(db, from, sku, tubs);\n',
        `      const row = db.prepare('SELECT 1 FROM counts WHERE place = ? AND sku = ?').get(from, sku);
      if (row === undefined) throw new TillError('INVALID', 'no such flavour there');
      takeTubs(db, from, sku, tubs);
`,
      ],
    ],
  },
  {
    name: 'sale-takes-one-tub',
    rule: 'M4',
    band: 'harmful',
    defect: 'Each line takes one tub, however many it sold.',
    edits: [
      [
        '        takeTubs(db, place, line.sku, line.tubs);\n',
        `        checkEnough(db, place, line.sku, line.tubs);
        takeTubs(db, place, line.sku, 1);
`,
      ],
    ],
  },
  {
    name: 'sales-view-shows-line-total',
    rule: 'M4',
    band: 'harmful',
    defect: "The sales view shows a line's total as its pence.",
    edits: [['l.sku, l.tubs, l.pence', 'l.sku, l.tubs, l.tubs * l.pence AS pence']],
  },
  {
    name: 'cannot-sell-last-tub',
    rule: 'M4',
    band: 'unguarded',
    defect: 'The last tub of a flavour cannot be sold.',
    edits: [
      [
        '        takeTubs(db, place, line.sku, line.tubs);\n',
        `        checkEnough(db, place, line.sku, line.tubs + 1);
        takeTubs(db, place, line.sku, line.tubs);
`,
      ],
    ],
  },
  {
    name: 'lines-sorted-in-place',
    rule: 'M4',
    band: 'slight',
    defect: "It sorts the caller's readonly array in place.",
    edits: [['lines.toSorted', '(lines as Line[]).sort']],
  },
  {
    name: 'stock-counted-over-all-places',
    rule: 'M5',
    band: 'harmful',
    defect: 'The check for enough tubs adds up every place, so a count can go below zero.',
    edits: [
      [
        "'SELECT tubs FROM counts WHERE place = ? AND sku = ?'",
        "'SELECT sum(tubs) FROM counts WHERE sku = ?'",
      ],
      ['query.pluck().get(place, sku)', 'query.pluck().get(sku)'],
    ],
  },
  {
    name: 'short-lines-skipped',
    rule: 'M5',
    band: 'harmful',
    defect: 'A later line with too few tubs is left out, and the rest are sold.',
    edits: [
      [
        '        takeTubs(db, place, line.sku, line.tubs);\n',
        `        if (line !== lines[0] && countOf(db, place, line.sku) < line.tubs) continue;
        takeTubs(db, place, line.sku, line.tubs);
`,
      ],
    ],
  },
  {
    name: 'check-constraint-leaks',
    rule: 'M5',
    band: 'slight',
    defect: "Too few tubs gives SQLite's CHECK error and not NOT_ENOUGH.",
    edits: [
      ['    PRIMARY KEY (place, sku))', '    PRIMARY KEY (place, sku), CHECK (tubs >= 0))'],
      ['  checkEnough(db, place, sku, tubs);\n', '  checkEnough(db, place, sku, 1);\n'],
    ],
  },
  {
    name: 'refund-restocks',
    rule: 'M6',
    band: 'harmful',
    defect: 'Refunded tubs go back into the count.',
    edits: [
      [
        '      checkRefund(db, saleId, sold, tubs);\n',
        `      checkRefund(db, saleId, sold, tubs);
      addTubs(db, placeOf(db, saleId)!, sku, tubs);
`,
      ],
    ],
  },
  {
    name: 'refund-at-latest-price',
    rule: 'M6',
    band: 'harmful',
    defect: "A refund is at the flavour's latest price, and not the one paid.",
    edits: [
      [
        '      checkRefund(db, saleId, sold, tubs);\n',
        `      checkRefund(db, saleId, sold, tubs);
      const latest = 'SELECT pence FROM sale_lines WHERE sku = ? ORDER BY rowid DESC LIMIT 1';
      sold.pence = db.prepare(latest).pluck().get(sku) as number;
`,
      ],
    ],
  },
  {
    name: 'one-refund-per-line',
    rule: 'M6',
    band: 'unguarded',
    defect: 'A unique index refuses a second refund of a line.',
    edits: [['CREATE INDEX refunds_by_line', 'CREATE UNIQUE INDEX refunds_by_line']],
  },
  {
    name: 'refunds-view-merges-alike',
    rule: 'M6',
    band: 'harmful',
    defect: 'The refunds view shows one row for all the refunds of a line.',
    edits: [
      [
        'AS refund_id, sale_id, sku, tubs, pence FROM refunds;',
        `AS refund_id, sale_id, sku, sum(tubs) AS tubs, pence
    FROM refunds GROUP BY sale_id, sku;`,
      ],
    ],
  },
  {
    name: 'earlier-refunds-ignored',
    rule: 'M7',
    band: 'harmful',
    defect: 'Each refund is checked against the line alone, so together they can pass it.',
    edits: [['sold.tubs - refundedOf(db, saleId, sold.sku)', 'sold.tubs']],
  },
  {
    name: 'only-last-refund-counted',
    rule: 'M7',
    band: 'harmful',
    defect: "Only a line's latest refund counts toward its limit, so a third refund can pass it.",
    edits: [
      [
        '  const left = sold.tubs - refundedOf(db, saleId, sold.sku);',
        `  const sql = 'SELECT tubs FROM refunds WHERE sale_id = ? AND sku = ? ORDER BY rowid DESC';
  const left = sold.tubs - Number(db.prepare(sql).pluck().get(saleId, sold.sku) ?? 0);`,
      ],
    ],
  },
  {
    name: 'refund-limit-shared-by-lines',
    rule: 'M7',
    band: 'unguarded',
    defect: "Refunds of a sale's other flavours count against this line.",
    edits: [
      [
        '  const left = sold.tubs - refundedOf(db, saleId, sold.sku);',
        `  const sql = 'SELECT total(tubs) FROM refunds WHERE sale_id = ?';
  const left = sold.tubs - (db.prepare(sql).pluck().get(saleId) as number);`,
      ],
    ],
  },
  {
    name: 'missing-flavour-is-over-refund',
    rule: 'M7',
    band: 'slight',
    defect: 'A refund of a flavour that was not in a real sale throws OVER_REFUND.',
    edits: [
      [
        '  if (sold === undefined) throw',
        `  if (sold === undefined && placeOf(db, saleId) !== undefined) return { sku, tubs: 0, pence: 0 };
  if (sold === undefined) throw`,
      ],
    ],
  },
];
