// Tills that go wrong in the takings or in looking up a sale.
import type { WrongStore } from '../../edits.ts';

export const FIGURES: WrongStore[] = [
  {
    name: 'takings-drop-zero',
    rule: 'F1',
    band: 'unguarded',
    defect: 'A flavour whose every tub was refunded is left out of the takings.',
    edits: [
      [
        '    return this.store.immediate((db) => lessRefunds(soldTotals(db), refundTotals(db)));',
        '    return this.store.immediate((db) => lessRefunds(soldTotals(db), refundTotals(db))).filter((t) => t.tubs > 0);',
      ],
    ],
  },
  {
    name: 'takings-join-fans-out',
    rule: 'F1',
    band: 'unguarded',
    defect: 'The takings join lines to refunds, so a line with two refunds is counted twice.',
    edits: [
      [
        `\`SELECT sku, sum(tubs) AS tubs, sum(tubs * pence) AS pence
    FROM sale_lines GROUP BY sku\``,
        `\`SELECT sku, sum(l.tubs) AS tubs, sum(l.tubs * l.pence) AS pence
    FROM sale_lines l LEFT JOIN refunds USING (sale_id, sku) GROUP BY sku\``,
      ],
    ],
  },
  {
    name: 'takings-assume-one-price',
    rule: 'F1',
    band: 'unguarded',
    defect: "The takings price all of a flavour's refunds alike.",
    edits: [
      [
        `sum(tubs * pence) AS pence
    FROM refunds`,
        `sum(tubs) * pence AS pence
    FROM refunds`,
      ],
    ],
  },
  {
    name: 'takings-cached',
    rule: 'F1',
    band: 'unguarded',
    defect: "The takings are cached until this till's next write, so they miss another till's.",
    edits: [
      [
        '  private readonly store: Store;',
        `  private readonly store: Store;
  private totals: Takings[] | undefined;`,
      ],
      [
        '    return this.store.immediate((db) => lessRefunds(soldTotals(db), refundTotals(db)));',
        `    this.totals ??= this.store.immediate((db) => lessRefunds(soldTotals(db), refundTotals(db)));
    return this.totals;`,
      ],
      [
        '    const request = JSON.stringify(args);',
        `    const request = JSON.stringify(args);
    this.totals = undefined;`,
      ],
    ],
  },
  {
    name: 'takings-in-plain-object',
    rule: 'F1',
    band: 'slight',
    defect:
      "The refunds are looked up in a plain object, so a flavour named 'constructor' has NaN for its takings.",
    edits: [
      [
        '  return sold.map(',
        `  const bySku = Object.fromEntries(refunded.map((entry) => [entry.sku, entry]));
  return sold.map(`,
      ],
      ['refunded.find((entry) => entry.sku === sku)', 'bySku[sku]'],
    ],
  },
  {
    name: 'sale-shows-tubs-less-refunds',
    rule: 'F2',
    band: 'unguarded',
    defect: 'A line that is looked up has its refunds taken off its tubs.',
    edits: [
      [
        '  return { place, lines };',
        '  return { place, lines: lines.map((l) => ({ ...l, tubs: l.tubs - l.refunded })) };',
      ],
    ],
  },
  {
    name: 'refunded-counts-refunds',
    rule: 'F2',
    band: 'unguarded',
    defect: "A line's refunded is the number of its refunds, and not of their tubs.",
    edits: [
      [
        '  const lines = linesOf(db, id)',
        `  const count = db.prepare('SELECT count(*) FROM refunds WHERE sale_id = ? AND sku = ?').pluck();
  const lines = linesOf(db, id)`,
      ],
      ['refundedOf(db, id, l.sku)', 'count.get(id, l.sku) as number'],
    ],
  },
  {
    name: 'other-write-is-empty-sale',
    rule: 'F2',
    band: 'unguarded',
    defect: 'The id of a delivery, move or refund is looked up as a sale with no lines.',
    edits: [
      [
        '  if (place === undefined) return undefined;',
        `  if (place === undefined) {
    const used = db.prepare('SELECT 1 FROM writes WHERE id = ?').get(id);
    return used ? { place: '', lines: [] } : undefined;
  }`,
      ],
    ],
  },
  {
    name: 'sale-cached',
    rule: 'F2',
    band: 'unguarded',
    defect: "A sale is cached until this till's next write, so it misses another till's refund.",
    edits: [
      [
        '  private readonly store: Store;',
        `  private readonly store: Store;
  private readonly sales = new Map<string, Sale | undefined>();`,
      ],
      [
        '    return this.store.immediate((db) => findSale(db, id));',
        `    const sale = this.sales.get(id) ?? this.store.immediate((db) => findSale(db, id));
    this.sales.set(id, sale);
    return sale;`,
      ],
      [
        '    const request = JSON.stringify(args);',
        `    const request = JSON.stringify(args);
    this.sales.clear();`,
      ],
    ],
  },
  {
    name: 'no-index-on-refunds',
    rule: 'F3',
    band: 'slight',
    defect: 'Looking up a sale reads every refund.',
    edits: [['  CREATE INDEX refunds_by_line ON refunds (sale_id, sku);\n', '']],
  },
  {
    name: 'refunds-indexed-by-flavour',
    rule: 'F3',
    band: 'slight',
    defect: "The index is on the sku alone, so a look-up reads all of that flavour's refunds.",
    edits: [['ON refunds (sale_id, sku)', 'ON refunds (sku)']],
  },
  {
    name: 'line-key-backwards',
    rule: 'F3',
    band: 'slight',
    defect: "The lines' key has the sku first, so a look-up reads every line.",
    edits: [['PRIMARY KEY (sale_id, sku)', 'PRIMARY KEY (sku, sale_id)']],
  },
  {
    name: 'cast-defeats-key',
    rule: 'F3',
    band: 'slight',
    defect: 'The sale is found by a cast of its id, which cannot use the key.',
    edits: [
      [
        "'SELECT place FROM sales WHERE id = ?'",
        "'SELECT place FROM sales WHERE CAST(id AS TEXT) = ?'",
      ],
    ],
  },
];
