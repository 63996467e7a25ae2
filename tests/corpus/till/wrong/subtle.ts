// Wrong tills that are easy to miss. Each is the plain till with one defect.
import type { WrongStore } from '../../edits.ts';

export const SUBTLE: WrongStore[] = [
  {
    name: 'request-keeps-only-the-bill',
    rule: 'H2',
    band: 'unguarded',
    defect:
      'The request holds the flavours, the tubs and the total bill, so a sale with other prices and the same total is taken for a retry.',
    edits: [
      [
        '  return sorted.map((line) => [line.sku, line.tubs, line.pence]);',
        '  const bill = lines.reduce((sum, line) => sum + line.tubs * line.pence, 0);\n  return [sorted.map((line) => [line.sku, line.tubs]), bill];',
      ],
    ],
  },
  {
    name: 'request-sorts-inside-each-line',
    rule: 'H2',
    band: 'unguarded',
    defect:
      "The sort that removes the order of lines also sorts each line's fields, so 2 tubs at 3 pence is taken for a retry of 3 tubs at 2 pence.",
    edits: [
      [
        '  return sorted.map((line) => [line.sku, line.tubs, line.pence]);',
        '  return sorted.map((line) => Object.values(line).toSorted());',
      ],
    ],
  },
  {
    name: 'request-is-a-short-hash',
    rule: 'H2',
    band: 'slight',
    defect:
      "The request is kept as the usual times-31 string hash, so a write for 'Aa' and one for 'BB' are taken for the same.",
    edits: [
      [
        '    const request = JSON.stringify(args);',
        '    let hash = 0;\n    for (const letter of JSON.stringify(args)) hash = (hash * 31 + letter.charCodeAt(0)) | 0;\n    const request = String(hash);',
      ],
    ],
  },
  {
    name: 'request-cut-to-a-column-width',
    rule: 'H2',
    band: 'slight',
    defect:
      'Only the first 255 characters of a request are kept, so a long sale that differs in a late line is taken for a retry.',
    edits: [
      [
        '    const request = JSON.stringify(args);',
        '    const request = JSON.stringify(args).slice(0, 255);',
      ],
    ],
  },
  {
    name: 'request-lines-in-a-plain-object',
    rule: 'H2',
    band: 'slight',
    defect:
      'The lines are keyed by flavour in a plain object, which loses a line for __proto__, so a change to that line is taken for a retry.',
    edits: [
      [
        '  return sorted.map((line) => [line.sku, line.tubs, line.pence]);',
        '  const bySku: Record<string, number[]> = {};\n  for (const line of sorted) bySku[line.sku] = [line.tubs, line.pence];\n  return [bySku];',
      ],
    ],
  },
  {
    name: 'only-recent-ids-are-kept',
    rule: 'H1',
    band: 'harmful',
    defect:
      'Only the last thousand ids are kept, so a retry of an earlier delivery is carried out again.',
    edits: [
      [
        "  db.prepare('INSERT INTO writes (id, request) VALUES (?, ?)').run(id, request);",
        "  db.prepare('INSERT INTO writes (id, request) VALUES (?, ?)').run(id, request);\n  db.prepare('DELETE FROM writes WHERE rowid <= last_insert_rowid() - 1000').run();",
      ],
    ],
  },
  {
    name: 'move-legs-take-ids',
    rule: 'B4',
    band: 'slight',
    defect:
      'A move also logs its two legs under its id with -out and -in added, so a new write with such an id is refused.',
    edits: [
      [
        '      takeTubs(db, from, sku, tubs);\n      addTubs(db, to, sku, tubs);',
        "      takeTubs(db, from, sku, tubs);\n      useId(db, `${id}-out`, JSON.stringify(['take', from, sku, tubs]));\n      addTubs(db, to, sku, tubs);\n      useId(db, `${id}-in`, JSON.stringify(['put', to, sku, tubs]));",
      ],
    ],
  },
  {
    name: 'refusal-remembered-until-own-write',
    rule: 'H3',
    band: 'unguarded',
    defect:
      "A till repeats a refusal from memory until it next writes, so it still refuses after another till's delivery.",
    edits: [
      [
        '  private readonly store: Store;',
        '  private readonly store: Store;\n  private readonly refused = new Map<string, TillError>();',
      ],
      [
        '    return this.store.immediate((db): Outcome => {',
        '    const key = JSON.stringify([id, request]);\n    const known = this.refused.get(key);\n    if (known) throw known;\n    return this.store.immediate((db): Outcome => {',
      ],
      [
        '      change(db);',
        '      try {\n        change(db);\n      } catch (error) {\n        if (error instanceof TillError) this.refused.set(key, error);\n        throw error;\n      }\n      this.refused.clear();',
      ],
    ],
  },
  {
    name: 'early-refund-check-races-its-twin',
    rule: 'W3',
    band: 'unguarded',
    defect:
      'A refund looks at its id and at what is left in two early reads, so if another till does the same refund between them, it is refused and not called a duplicate.',
    edits: [
      [
        "    return this.write(id, ['refund', saleId, sku, tubs], (db) => {",
        "    const request = JSON.stringify(['refund', saleId, sku, tubs]);\n    if (this.store.immediate((db) => isRetry(db, id, request))) return 'duplicate';\n    this.store.immediate((db) => checkRefund(db, saleId, soldLine(db, saleId, sku), tubs));\n    return this.write(id, ['refund', saleId, sku, tubs], (db) => {",
      ],
    ],
  },
  {
    name: 'moving-everything-relabels-the-row',
    rule: 'M2',
    band: 'harmful',
    defect:
      'Moving all of a flavour relabels its row, which replaces the tubs that the other place already had.',
    edits: [
      [
        '      takeTubs(db, from, sku, tubs);\n      addTubs(db, to, sku, tubs);',
        "      if (countOf(db, from, sku) === tubs) {\n        const sql = 'UPDATE OR REPLACE counts SET place = ? WHERE place = ? AND sku = ?';\n        db.prepare(sql).run(to, from, sku);\n        return;\n      }\n      takeTubs(db, from, sku, tubs);\n      addTubs(db, to, sku, tubs);",
      ],
    ],
  },
  {
    name: 'same-place-judged-by-locale',
    rule: 'B4',
    band: 'slight',
    defect:
      'The two places of a move are compared with localeCompare, so a move between two spellings of one accented name is refused.',
    edits: [['if (from === to)', 'if (from.localeCompare(to) === 0)']],
  },
  {
    name: 'sell-freezes-the-list',
    rule: 'M4',
    band: 'slight',
    defect:
      "The caller's list is frozen to keep it from changing, so the caller can't add to it afterwards.",
    edits: [['    checkLines(lines);', '    checkLines(Object.freeze(lines));']],
  },
  {
    name: 'repeats-found-with-a-plain-object',
    rule: 'B4',
    band: 'slight',
    defect:
      "Repeated flavours are found with a plain object, so a flavour named constructor can't be sold.",
    edits: [
      [
        "  const skus = new Set(lines.map((line) => line.sku));\n  if (skus.size < lines.length) throw new TillError('INVALID', 'a flavour is named twice');",
        "  const seen: Record<string, boolean> = {};\n  for (const { sku } of lines) {\n    if (seen[sku]) throw new TillError('INVALID', 'a flavour is named twice');\n    seen[sku] = true;\n  }",
      ],
    ],
  },
  {
    name: 'refund-id-has-numeric-affinity',
    rule: 'B4',
    band: 'harmful',
    defect:
      'The refund id is declared STRING in a table that is not strict, so 007 is shown as the number 7.',
    edits: [
      [
        '    id TEXT PRIMARY KEY, sale_id TEXT NOT NULL, sku TEXT NOT NULL,\n    tubs INTEGER NOT NULL, pence INTEGER NOT NULL) STRICT;',
        '    id STRING PRIMARY KEY, sale_id TEXT NOT NULL, sku TEXT NOT NULL,\n    tubs INTEGER NOT NULL, pence INTEGER NOT NULL);',
      ],
    ],
  },
  {
    name: 'refunds-keyed-by-joined-text',
    rule: 'B4',
    band: 'slight',
    defect:
      'Refunds are found by sale id and flavour joined with a colon, so two different lines can share one limit.',
    edits: [
      ['ON refunds (sale_id, sku);', "ON refunds (sale_id || ':' || sku);"],
      [
        "'SELECT coalesce(sum(tubs), 0) FROM refunds WHERE sale_id = ? AND sku = ?'",
        '"SELECT coalesce(sum(tubs), 0) FROM refunds WHERE sale_id || \':\' || sku = ?"',
      ],
      ['pluck().get(saleId, sku) as number;', 'pluck().get(`${saleId}:${sku}`) as number;'],
    ],
  },
  {
    name: 'free-refund-left-out-of-takings',
    rule: 'F1',
    band: 'unguarded',
    defect:
      'Refunds that paid nothing back are left out of the takings, so a returned free tub still counts as sold.',
    edits: [['FROM refunds GROUP BY sku', 'FROM refunds WHERE pence > 0 GROUP BY sku']],
  },
  {
    name: 'refund-totals-cut-to-32-bits',
    rule: 'F1',
    band: 'unguarded',
    defect:
      'A missing refund total is made 0 with a bitwise or, which also wraps refund totals of 2^31 pence or more.',
    edits: [
      [
        '    const back = refunded.find((entry) => entry.sku === sku) ?? { tubs: 0, pence: 0 };',
        '    const found = refunded.find((entry) => entry.sku === sku);\n    const back = { tubs: Number(found?.tubs) | 0, pence: Number(found?.pence) | 0 };',
      ],
    ],
  },
  {
    name: 'takings-merge-two-sort-orders',
    rule: 'F1',
    band: 'slight',
    defect:
      "Sales and refunds are merged as sorted lists, but JavaScript and SQLite order emoji and full-width letters differently, so a flavour's refunds can be skipped.",
    edits: [
      [
        '  return sold.map(({ sku, tubs, pence }) => {\n    const back = refunded.find((entry) => entry.sku === sku) ?? { tubs: 0, pence: 0 };',
        '  let next = 0;\n  return sold.map(({ sku, tubs, pence }) => {\n    while (next < refunded.length && refunded[next].sku < sku) next++;\n    const back = refunded[next]?.sku === sku ? refunded[next] : { tubs: 0, pence: 0 };',
      ],
    ],
  },
  {
    name: 'cached-takings-are-handed-out',
    rule: 'F1',
    band: 'slight',
    defect:
      'The cache of takings is renewed properly but is itself returned, so a caller that changes the answer changes the next one.',
    edits: [
      [
        '  private readonly store: Store;',
        '  private readonly store: Store;\n  private cached?: { stamp: unknown; takings: Takings[] };',
      ],
      [
        '    return this.store.immediate((db) => lessRefunds(soldTotals(db), refundTotals(db)));',
        "    return this.store.immediate((db) => {\n      const stamp = db.prepare('SELECT max(rowid) FROM writes').pluck().get();\n      if (!this.cached || this.cached.stamp !== stamp)\n        this.cached = { stamp, takings: lessRefunds(soldTotals(db), refundTotals(db)) };\n      return this.cached.takings;\n    });",
      ],
    ],
  },
  {
    name: 'cache-misses-a-till-on-the-same-store',
    rule: 'F1',
    band: 'unguarded',
    defect:
      "Cached takings are renewed on this till's writes and on data_version, which misses a second till on the same store.",
    edits: [
      [
        '  private readonly store: Store;',
        '  private readonly store: Store;\n  private cached?: { stamp: unknown; takings: Takings[] };',
      ],
      [
        '    const request = JSON.stringify(args);',
        '    const request = JSON.stringify(args);\n    this.cached = undefined;',
      ],
      [
        '    return this.store.immediate((db) => lessRefunds(soldTotals(db), refundTotals(db)));',
        "    return this.store.immediate((db) => {\n      const stamp = db.prepare('PRAGMA data_version').pluck().get();\n      if (!this.cached || this.cached.stamp !== stamp)\n        this.cached = { stamp, takings: lessRefunds(soldTotals(db), refundTotals(db)) };\n      return structuredClone(this.cached.takings);\n    });",
      ],
    ],
  },
  {
    name: 'failed-takings-fall-back-to-the-last',
    rule: 'W2',
    band: 'harmful',
    defect:
      'When a statement fails, takings returns its last answer, however much has been sold since.',
    edits: [
      [
        '  private readonly store: Store;',
        '  private readonly store: Store;\n  private last?: Takings[];',
      ],
      [
        '    return this.store.immediate((db) => lessRefunds(soldTotals(db), refundTotals(db)));',
        '    try {\n      this.last = this.store.immediate((db) => lessRefunds(soldTotals(db), refundTotals(db)));\n    } catch (error) {\n      if (!this.last) throw error;\n    }\n    return structuredClone(this.last);',
      ],
    ],
  },
  {
    name: 'unknown-sale-is-remembered',
    rule: 'F2',
    band: 'unguarded',
    defect:
      "A till remembers until its next write that an id was no sale, so it doesn't see another till make that sale.",
    edits: [
      [
        '  private readonly store: Store;',
        '  private readonly store: Store;\n  private readonly unknown = new Set<string>();',
      ],
      [
        '    const request = JSON.stringify(args);',
        '    const request = JSON.stringify(args);\n    this.unknown.clear();',
      ],
      [
        '    return this.store.immediate((db) => findSale(db, id));',
        '    if (this.unknown.has(id)) return undefined;\n    const found = this.store.immediate((db) => findSale(db, id));\n    if (!found) this.unknown.add(id);\n    return found;',
      ],
    ],
  },
  {
    name: 'bare-ticket-number-finds-an-old-sale',
    rule: 'F2',
    band: 'unguarded',
    defect:
      "An id that is no sale's is tried again as a ticket number, so looking up 17 returns the sale old-17.",
    edits: [
      [
        '    return this.store.immediate((db) => findSale(db, id));',
        '    return this.store.immediate((db) => findSale(db, id) ?? findSale(db, `old-${id}`));',
      ],
    ],
  },
  {
    name: 'old-sale-is-read-from-the-daybook',
    rule: 'F3',
    band: 'slight',
    defect:
      "The place of a carried-over sale is read from the daybook, which has no index, so that look-up grows with last year's history.",
    edits: [
      [
        'function placeOf(db: Connection, id: string): string | undefined {',
        "function placeOf(db: Connection, id: string): string | undefined {\n  if (id.startsWith('old-')) {\n    const sql = \"SELECT min(coalesce(place, 'shop')) FROM daybook WHERE 'old-' || ticket = ?\";\n    const place = db.prepare(sql).pluck().get(id) as string | null;\n    if (place !== null) return place;\n  }",
      ],
    ],
  },
  {
    name: 'refunded-sale-scans-the-refunds',
    rule: 'F3',
    band: 'slight',
    defect:
      'The index only says whether a sale has refunds, and their sum is then taken from all the refunds, so looking up a refunded sale grows with history.',
    edits: [
      [
        '  const lines = linesOf(db, id).map((l) => ({ ...l, refunded: refundedOf(db, id, l.sku) }));',
        "  const hasRefunds = db.prepare('SELECT 1 FROM refunds WHERE sale_id = ?').get(id);\n  const sql = 'SELECT sale_id AS saleId, sku, sum(tubs) AS tubs FROM refunds GROUP BY 1, 2';\n  const sums = (hasRefunds ? db.prepare(sql).all() : []) as (Line & { saleId: string })[];\n  const lines = linesOf(db, id).map((l) => ({\n    ...l,\n    refunded: sums.find((sum) => sum.saleId === id && sum.sku === l.sku)?.tubs ?? 0,\n  }));",
      ],
    ],
  },
  {
    name: 'ticket-zero-is-no-sale',
    rule: 'U1',
    band: 'harmful',
    defect:
      'Sales are told from deliveries by whether the ticket is true, so ticket 0 takes its tubs but leaves no sale.',
    edits: [
      ['    WHERE ticket IS NOT NULL GROUP BY ticket;', '    WHERE ticket GROUP BY ticket;'],
      [
        'WHERE ticket IS NOT NULL GROUP BY ticket, flavour;',
        'WHERE ticket GROUP BY ticket, flavour;',
      ],
    ],
  },
  {
    name: 'old-sales-are-shop-or-van',
    rule: 'U1',
    band: 'harmful',
    defect:
      "An old sale that was not the shop's is put down to the van, so a sale at a third place is shown at the wrong one.",
    edits: [
      [
        "min(coalesce(place, 'shop')) FROM daybook",
        "iif(min(coalesce(place, 'shop')) = 'shop', 'shop', 'van') FROM daybook",
      ],
    ],
  },
  {
    name: 'old-lines-grouped-by-joined-text',
    rule: 'U1',
    band: 'harmful',
    defect:
      'Old lines are grouped by ticket and flavour run together, so ticket 1 with 99 flake and ticket 19 with 9 flake become one line.',
    edits: [['GROUP BY ticket, flavour;', 'GROUP BY ticket || flavour;']],
  },
  {
    name: 'old-lines-ignore-case',
    rule: 'U1',
    band: 'harmful',
    defect:
      'Old lines are grouped without regard to case, so Fig and fig on one ticket become one line.',
    edits: [['GROUP BY ticket, flavour;', 'GROUP BY ticket, flavour COLLATE NOCASE;']],
  },
  {
    name: 'upgrade-batches-split-a-line',
    rule: 'U1',
    band: 'harmful',
    defect:
      'Old lines are added up five hundred rows at a time and repeats are ignored, so a flavour rung up on both sides of a boundary loses tubs.',
    edits: [
      [
        '  INSERT INTO sale_lines (sale_id, sku, tubs, pence)',
        '  INSERT OR IGNORE INTO sale_lines (sale_id, sku, tubs, pence)',
      ],
      ['GROUP BY ticket, flavour;', 'GROUP BY (rowid - 1) / 500, ticket, flavour;'],
    ],
  },
  {
    name: 'sold-out-shop-is-upgraded-again',
    rule: 'B1',
    band: 'harmful',
    defect:
      "Empty counts are taken to mean that the upgrade is still due, and rows are deleted at zero, so opening a sold-out file brings last year's tubs back.",
    edits: [
      ['TABLES + VIEWS + OLD_COUNTS + OLD_SALES', 'TABLES + VIEWS + OLD_SALES'],
      [
        "    store.migrate('till', MIGRATIONS);",
        "    store.migrate('till', MIGRATIONS);\n    store.immediate((db) => {\n      if (!db.prepare('SELECT 1 FROM counts').get()) db.exec(OLD_COUNTS);\n    });",
      ],
      [
        "WHERE place = ? AND sku = ?').run(tubs, place, sku);",
        "WHERE place = ? AND sku = ?').run(tubs, place, sku);\n  db.prepare('DELETE FROM counts WHERE tubs = 0').run();",
      ],
    ],
  },
  {
    name: 'daybook-tidied-before-the-version-check',
    rule: 'B2',
    band: 'harmful',
    defect:
      "NULL places in the daybook are filled in before migrate() is called, so a newer program's file that kept its daybook is changed and then refused.",
    edits: [
      [
        "    store.migrate('till', MIGRATIONS);",
        "    store.immediate((db) => {\n      if (db.prepare(\"SELECT 1 FROM sqlite_schema WHERE name = 'daybook'\").get())\n        db.exec(\"UPDATE daybook SET place = 'shop' WHERE place IS NULL\");\n    });\n    store.migrate('till', MIGRATIONS);",
      ],
    ],
  },
  {
    name: 'ids-expire-by-sql-date',
    rule: 'H1',
    band: 'harmful',
    defect: 'Ids are forgotten after thirty days, so a late retry is carried out again.',
    edits: [
      [
        'request TEXT NOT NULL) STRICT',
        'request TEXT NOT NULL, at TEXT DEFAULT CURRENT_TIMESTAMP) STRICT',
      ],
      [
        "      if (isRetry(db, id, request)) return 'duplicate';",
        "      if (isRetry(db, id, request)) return 'duplicate';\n    db.exec(`DELETE FROM writes WHERE at < datetime('now', '-30 days')`);",
      ],
    ],
  },
  {
    name: 'ids-expire-at-opening',
    rule: 'H1',
    band: 'harmful',
    defect: 'Ids are forgotten after a year, so a late retry is carried out again.',
    edits: [
      [
        'request TEXT NOT NULL) STRICT',
        'request TEXT NOT NULL, at INTEGER DEFAULT (unixepoch())) STRICT',
      ],
      [
        "    store.migrate('till', MIGRATIONS);",
        "    store.migrate('till', MIGRATIONS);\n    store.immediate((db) => db.exec(`DELETE FROM writes WHERE at < strftime('%s') - 365 * 86400`));",
      ],
    ],
  },
  {
    name: 'ids-expire-by-date-now',
    rule: 'H1',
    band: 'harmful',
    defect: 'Ids are forgotten after a day, so a late retry is carried out again.',
    edits: [
      ['request TEXT NOT NULL) STRICT', 'request TEXT NOT NULL, at INTEGER) STRICT'],
      [
        "(id, request) VALUES (?, ?)').run(id, request)",
        "VALUES (?, ?, ?)').run(id, request, Date.now())",
      ],
      [
        "      if (isRetry(db, id, request)) return 'duplicate';",
        "      if (isRetry(db, id, request)) return 'duplicate';\n    db.prepare('DELETE FROM writes WHERE at < ?').run(new Date().getTime() - 86_400_000);",
      ],
    ],
  },
  {
    name: 'takings-give-up-on-one-moment',
    rule: 'W3',
    band: 'slight',
    defect:
      'The takings are read again if a write got in, but the fifth reading is returned whatever it mixes.',
    edits: [
      [
        '    return this.store.immediate((db) => lessRefunds(soldTotals(db), refundTotals(db)));',
        `    const writes = () =>
      this.store.immediate((db) => db.prepare('SELECT count(*) FROM writes').pluck().get());
    for (let tries = 1; ; tries++) {
      const before = writes();
      const all = lessRefunds(this.store.immediate(soldTotals), this.store.immediate(refundTotals));
      if (writes() === before || tries === 5) return all;
    }`,
      ],
    ],
  },
];
