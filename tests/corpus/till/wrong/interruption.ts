// Tills that go wrong when a process dies, a statement fails or another till gets in.
import type { WrongStore } from '../../edits.ts';

export const INTERRUPTION: WrongStore[] = [
  {
    name: 'id-noted-afterwards',
    rule: 'W1',
    band: 'harmful',
    defect:
      'The id is noted in a second transaction, so a retry after a crash is carried out again.',
    edits: [
      [
        `    return this.store.immediate((db): Outcome => {
      if (isRetry(db, id, request)) return 'duplicate';
      change(db);
      useId(db, id, request);
      return 'done';
    });`,
        `    const outcome = this.store.immediate((db): Outcome => {
      if (isRetry(db, id, request)) return 'duplicate';
      change(db);
      return 'done';
    });
    if (outcome === 'done') this.store.immediate((db) => useId(db, id, request));
    return outcome;`,
      ],
    ],
  },
  {
    name: 'id-claimed-first',
    rule: 'W1',
    band: 'harmful',
    defect:
      'The id is committed first and given back on an error, so after a crash the retry is called a duplicate and the write is lost.',
    edits: [
      [
        `    return this.store.immediate((db): Outcome => {
      if (isRetry(db, id, request)) return 'duplicate';
      change(db);
      useId(db, id, request);
      return 'done';
    });`,
        `    const retry = this.store.immediate((db) => {
      if (isRetry(db, id, request)) return true;
      useId(db, id, request);
      return false;
    });
    if (retry) return 'duplicate';
    try {
      this.store.immediate(change);
    } catch (error) {
      this.store.immediate((db) => db.prepare('DELETE FROM writes WHERE id = ?').run(id));
      throw error;
    }
    return 'done';`,
      ],
    ],
  },
  {
    name: 'move-in-two-transactions',
    rule: 'W1',
    band: 'harmful',
    defect: 'A move adds its tubs in a second transaction, so a crash loses them.',
    edits: [
      [
        `    return this.write(id, ['move', from, to, sku, tubs], (db) => {
      takeTubs(db, from, sku, tubs);
      addTubs(db, to, sku, tubs);
    });`,
        `    const outcome = this.write(id, ['move', from, to, sku, tubs], (db) => {
      takeTubs(db, from, sku, tubs);
    });
    if (outcome === 'done') this.store.immediate((db) => addTubs(db, to, sku, tubs));
    return outcome;`,
      ],
    ],
  },
  {
    name: 'sale-recorded-afterwards',
    rule: 'W1',
    band: 'harmful',
    defect: "A sale's lines are recorded after its tubs have been committed.",
    edits: [
      [
        "    return this.write(id, ['sell', place, canonical(lines)], (db) => {",
        "    const outcome = this.write(id, ['sell', place, canonical(lines)], (db) => {",
      ],
      [
        `        addLine(db, id, line);
      }
    });`,
        `      }
    });
    if (outcome === 'duplicate') return outcome;
    this.store.immediate((db) => lines.forEach((line) => addLine(db, id, line)));
    return outcome;`,
      ],
    ],
  },
  {
    name: 'any-failure-is-duplicate',
    rule: 'W2',
    band: 'harmful',
    defect: "Any error from SQLite is reported as 'duplicate'.",
    edits: [
      [
        `    return this.store.immediate((db): Outcome => {
      if (isRetry(db, id, request)) return 'duplicate';
      change(db);
      useId(db, id, request);
      return 'done';
    });`,
        `    try {
      return this.store.immediate((db): Outcome => {
        if (isRetry(db, id, request)) return 'duplicate';
        change(db);
        useId(db, id, request);
        return 'done';
      });
    } catch (error) {
      if (error instanceof TillError) throw error;
      return 'duplicate';
    }`,
      ],
    ],
  },
  {
    name: 'failed-id-insert-swallowed',
    rule: 'W2',
    band: 'harmful',
    defect:
      "A failure to note the id is swallowed, so the write says 'done' and its retry is carried out.",
    edits: [
      [
        "  db.prepare('INSERT INTO writes (id, request) VALUES (?, ?)').run(id, request);",
        `  try {
    db.prepare('INSERT INTO writes (id, request) VALUES (?, ?)').run(id, request);
  } catch {
    // The id is there already.
  }`,
      ],
    ],
  },
  {
    name: 'failed-insert-falls-back-to-update',
    rule: 'W2',
    band: 'harmful',
    defect:
      'Any failure to insert a count is taken to mean that the row exists, so tubs of a new flavour are lost.',
    edits: [
      [
        `  const sql = \`INSERT INTO counts (place, sku, tubs) VALUES (?, ?, ?)
    ON CONFLICT (place, sku) DO UPDATE SET tubs = tubs + excluded.tubs\`;
  db.prepare(sql).run(place, sku, tubs);`,
        `  try {
    db.prepare('INSERT INTO counts VALUES (?, ?, ?)').run(place, sku, tubs);
  } catch {
    db.prepare('UPDATE counts SET tubs = tubs + ? WHERE place = ? AND sku = ?').run(tubs, place, sku);
  }`,
      ],
    ],
  },
  {
    name: 'failed-lookup-is-no-sale',
    rule: 'W2',
    band: 'harmful',
    defect: 'A failed statement in sale() is reported as no such sale.',
    edits: [
      [
        '    return this.store.immediate((db) => findSale(db, id));',
        `    try {
      return this.store.immediate((db) => findSale(db, id));
    } catch {
      return undefined;
    }`,
      ],
    ],
  },
  {
    name: 'failed-takings-are-empty',
    rule: 'W2',
    band: 'harmful',
    defect: 'A failed statement in takings() is reported as no takings.',
    edits: [
      [
        '    return this.store.immediate((db) => lessRefunds(soldTotals(db), refundTotals(db)));',
        `    try {
      return this.store.immediate((db) => lessRefunds(soldTotals(db), refundTotals(db)));
    } catch {
      return [];
    }`,
      ],
    ],
  },
  {
    name: 'failed-update-is-not-enough',
    rule: 'W2',
    band: 'slight',
    defect: 'A failed update of a count is reported as NOT_ENOUGH, though there are enough.',
    edits: [
      [
        "  db.prepare('UPDATE counts SET tubs = tubs - ? WHERE place = ? AND sku = ?').run(tubs, place, sku);",
        `  try {
    db.prepare('UPDATE counts SET tubs = tubs - ? WHERE place = ? AND sku = ?').run(tubs, place, sku);
  } catch {
    throw new TillError('NOT_ENOUGH', 'too few tubs');
  }`,
      ],
    ],
  },
  {
    name: 'sale-checked-in-earlier-transaction',
    rule: 'W3',
    band: 'harmful',
    defect:
      'A sale checks the counts in an earlier transaction, so two tills can both sell the last tub.',
    edits: [
      [
        "    return this.write(id, ['sell', place, canonical(lines)], (db) => {",
        `    this.store.immediate((db) => {
      if (db.prepare('SELECT 1 FROM writes WHERE id = ?').get(id)) return;
      for (const line of lines) checkEnough(db, place, line.sku, line.tubs);
    });
    return this.write(id, ['sell', place, canonical(lines)], (db) => {`,
      ],
      [
        '        takeTubs(db, place, line.sku, line.tubs);\n',
        '        addTubs(db, place, line.sku, -line.tubs);\n',
      ],
    ],
  },
  {
    name: 'move-checked-in-earlier-transaction',
    rule: 'W3',
    band: 'harmful',
    defect:
      'A move checks the count in an earlier transaction, so another till can take the tubs first.',
    edits: [
      [
        "    return this.write(id, ['move', from, to, sku, tubs], (db) => {",
        `    this.store.immediate((db) => {
      if (!db.prepare('SELECT 1 FROM writes WHERE id = ?').get(id)) checkEnough(db, from, sku, tubs);
    });
    return this.write(id, ['move', from, to, sku, tubs], (db) => {`,
      ],
      ['      takeTubs(db, from, sku, tubs);\n', '      addTubs(db, from, sku, -tubs);\n'],
    ],
  },
  {
    name: 'refund-checked-in-earlier-transaction',
    rule: 'W3',
    band: 'harmful',
    defect:
      'A refund checks its limit in an earlier transaction, so two tills can refund the same tub.',
    edits: [
      ['      checkRefund(db, saleId, sold, tubs);\n', ''],
      [
        "    return this.write(id, ['refund', saleId, sku, tubs], (db) => {",
        `    this.store.immediate((db) => {
      if (db.prepare('SELECT 1 FROM writes WHERE id = ?').get(id)) return;
      checkRefund(db, saleId, soldLine(db, saleId, sku), tubs);
    });
    return this.write(id, ['refund', saleId, sku, tubs], (db) => {`,
      ],
    ],
  },
  {
    name: 'delivery-writes-stale-count',
    rule: 'W3',
    band: 'harmful',
    defect:
      "A delivery reads the count in an earlier transaction, and overwrites another till's change.",
    edits: [
      [
        "    return this.write(id, ['receive', place, sku, tubs], (db) => {",
        `    const had = this.store.immediate((db) => countOf(db, place, sku));
    return this.write(id, ['receive', place, sku, tubs], (db) => {`,
      ],
      [
        '      addTubs(db, place, sku, tubs);',
        "      db.prepare('INSERT OR REPLACE INTO counts VALUES (?, ?, ?)').run(place, sku, had + tubs);",
      ],
    ],
  },
  {
    name: 'racing-retry-carried-out',
    rule: 'W3',
    band: 'harmful',
    defect:
      'The id is checked in an earlier transaction and noted with OR IGNORE, so two tills both carry out one delivery.',
    edits: [
      ["      if (isRetry(db, id, request)) return 'duplicate';\n", ''],
      [
        '    const request = JSON.stringify(args);',
        `    const request = JSON.stringify(args);
    if (this.store.immediate((db) => isRetry(db, id, request))) return 'duplicate';`,
      ],
      ["'INSERT INTO writes (id", "'INSERT OR IGNORE INTO writes (id"],
    ],
  },
  {
    name: 'racing-retry-throws',
    rule: 'W3',
    band: 'unguarded',
    defect:
      "The id is checked in an earlier transaction, so a retry that races the first gets SQLite's error and not 'duplicate'.",
    edits: [
      ["      if (isRetry(db, id, request)) return 'duplicate';\n", ''],
      [
        '    const request = JSON.stringify(args);',
        `    const request = JSON.stringify(args);
    if (this.store.immediate((db) => isRetry(db, id, request))) return 'duplicate';`,
      ],
    ],
  },
  {
    name: 'takings-mix-two-moments',
    rule: 'W3',
    band: 'slight',
    defect:
      'The takings read refunds and sales in two transactions, so a refund and then a sale in between give figures that were never so.',
    edits: [
      [
        '    return this.store.immediate((db) => lessRefunds(soldTotals(db), refundTotals(db)));',
        `    const refunded = this.store.immediate(refundTotals);
    return lessRefunds(this.store.immediate(soldTotals), refunded);`,
      ],
    ],
  },
  {
    name: 'takings-flavour-by-flavour',
    rule: 'W3',
    band: 'slight',
    defect:
      'The takings read each flavour in its own transaction, so they can show half of a sale.',
    edits: [
      [
        '    return this.store.immediate((db) => lessRefunds(soldTotals(db), refundTotals(db)));',
        `    const all = (db: Connection) => lessRefunds(soldTotals(db), refundTotals(db));
    return this.store
      .immediate(soldTotals)
      .map(({ sku }) => this.store.immediate((db) => all(db).find((entry) => entry.sku === sku)!));`,
      ],
    ],
  },
  {
    name: 'sale-mixes-two-moments',
    rule: 'W3',
    band: 'slight',
    defect:
      "A look-up reads the lines before the sale's place, in two transactions, so a sale made in between has no lines.",
    edits: [
      [
        '    return this.store.immediate((db) => findSale(db, id));',
        `    const lines = this.store.immediate((db) =>
      linesOf(db, id).map((line) => ({ ...line, refunded: refundedOf(db, id, line.sku) })),
    );
    const place = this.store.immediate((db) => placeOf(db, id));
    return place === undefined ? undefined : { place, lines };`,
      ],
    ],
  },
];
