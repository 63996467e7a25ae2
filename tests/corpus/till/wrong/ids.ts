// Tills that go wrong over retries and used ids.
import type { WrongStore } from '../../edits.ts';

export const IDS: WrongStore[] = [
  {
    name: 'line-order-counts',
    rule: 'H1',
    band: 'unguarded',
    defect: 'A retry with its lines in another order is a conflict.',
    edits: [['lines.toSorted((a, b) => (a.sku < b.sku ? -1 : 1))', '[...lines]']],
  },
  {
    name: 'lines-sorted-by-price',
    rule: 'H1',
    band: 'unguarded',
    defect:
      'Lines are sorted by price alone, so a reordered retry with two equal prices is a conflict.',
    edits: [
      [
        'lines.toSorted((a, b) => (a.sku < b.sku ? -1 : 1))',
        'lines.toSorted((a, b) => a.pence - b.pence)',
      ],
    ],
  },
  {
    name: 'lines-sorted-by-locale',
    rule: 'H1',
    band: 'slight',
    defect:
      'Lines are sorted with localeCompare, which ties on two spellings of an accent, so their order counts.',
    edits: [
      [
        'lines.toSorted((a, b) => (a.sku < b.sku ? -1 : 1))',
        'lines.toSorted((a, b) => a.sku.localeCompare(b.sku))',
      ],
    ],
  },
  {
    name: 'key-order-counts',
    rule: 'H1',
    band: 'unguarded',
    defect:
      'The line objects are stringified as they came, so a retry with its keys in another order is a conflict.',
    edits: [['sorted.map((line) => [line.sku, line.tubs, line.pence]);', 'sorted;']],
  },
  {
    name: 'stock-checked-before-id',
    rule: 'H1',
    band: 'unguarded',
    defect: 'A retry of the sale of the last tub throws NOT_ENOUGH.',
    edits: [
      [
        "    return this.write(id, ['sell', place, canonical(lines)], (db) => {",
        `    this.store.immediate((db) => {
      for (const line of lines) checkEnough(db, place, line.sku, line.tubs);
    });
    return this.write(id, ['sell', place, canonical(lines)], (db) => {`,
      ],
    ],
  },
  {
    name: 'refund-limit-checked-before-id',
    rule: 'H1',
    band: 'unguarded',
    defect: 'A retry of a refund that used up its line throws OVER_REFUND.',
    edits: [
      [
        "    return this.write(id, ['refund', saleId, sku, tubs], (db) => {",
        `    this.store.immediate((db) => checkRefund(db, saleId, soldLine(db, saleId, sku), tubs));
    return this.write(id, ['refund', saleId, sku, tubs], (db) => {`,
      ],
    ],
  },
  {
    name: 'ids-kept-in-memory',
    rule: 'H1',
    band: 'harmful',
    defect: 'Used ids are kept in the object, so another till carries out a retried delivery.',
    edits: [
      [
        '  private readonly store: Store;',
        `  private readonly store: Store;
  private readonly seen = new Map<string, string>();`,
      ],
      [
        `    return this.store.immediate((db): Outcome => {
      if (isRetry(db, id, request)) return 'duplicate';
      change(db);
      useId(db, id, request);
      return 'done';
    });`,
        `    if (this.seen.get(id) === request) return 'duplicate';
    if (this.seen.has(id)) throw new TillError('ID_CONFLICT', 'that id has been used');
    this.store.immediate(change);
    this.seen.set(id, request);
    return 'done';`,
      ],
    ],
  },
  {
    name: 'old-ids-pruned',
    rule: 'H1',
    band: 'harmful',
    defect: 'Only the latest 100 ids are kept, so a late retry is carried out again.',
    edits: [
      [
        "  db.prepare('INSERT INTO writes (id, request) VALUES (?, ?)').run(id, request);",
        `  db.prepare('INSERT INTO writes (id, request) VALUES (?, ?)').run(id, request);
  db.exec('DELETE FROM writes WHERE rowid <= (SELECT max(rowid) FROM writes) - 100');`,
      ],
    ],
  },
  {
    name: 'retry-says-done',
    rule: 'H1',
    band: 'unguarded',
    defect: "A retry changes nothing but returns 'done'.",
    edits: [["return 'duplicate';", "return 'done';"]],
  },
  {
    name: 'price-not-compared',
    rule: 'H2',
    band: 'unguarded',
    defect: 'A sale at another price under a used id is called a duplicate.',
    edits: [['[line.sku, line.tubs, line.pence]);', '[line.sku, line.tubs]);']],
  },
  {
    name: 'sale-place-not-compared',
    rule: 'H2',
    band: 'unguarded',
    defect: 'A sale at another place under a used id is called a duplicate.',
    edits: [["['sell', place, canonical", "['sell', canonical"]],
  },
  {
    name: 'destination-not-compared',
    rule: 'H2',
    band: 'unguarded',
    defect: 'A move to another place under a used id is called a duplicate.',
    edits: [["['move', from, to,", "['move', from,"]],
  },
  {
    name: 'kind-not-compared',
    rule: 'H2',
    band: 'unguarded',
    defect:
      "A refund whose arguments match a delivery's is called a duplicate under that delivery's id.",
    edits: [
      ["['receive', place,", '[place,'],
      ["['refund', saleId,", '[saleId,'],
    ],
  },
  {
    name: 'arguments-joined-with-colons',
    rule: 'H2',
    band: 'slight',
    defect:
      'Arguments are joined with colons, so two writes that split the same text differently look alike.',
    edits: [['JSON.stringify(args)', "args.join(':')"]],
  },
  {
    name: 'ids-per-kind',
    rule: 'H2',
    band: 'harmful',
    defect: "Each kind of write has its own ids, so a move under a delivery's id is carried out.",
    edits: [
      [
        '    const request = JSON.stringify(args);',
        `    const request = JSON.stringify(args);
    if (args[0] !== 'sell') id = \`\${args[0]}/\${id}\`;`,
      ],
    ],
  },
  {
    name: 'alike-writes-are-duplicates',
    rule: 'H2',
    band: 'harmful',
    defect: 'A write that is like an earlier one but for its id is called a duplicate.',
    edits: [
      [
        '  if (earlier === undefined) return false;',
        `  if (earlier === undefined) {
    return db.prepare('SELECT 1 FROM writes WHERE request = ?').get(request) !== undefined;
  }`,
      ],
    ],
  },
  {
    name: 'conflict-wrong-code',
    rule: 'H2',
    band: 'slight',
    defect: 'Another write under a used id is refused with INVALID.',
    edits: [["new TillError('ID_CONFLICT',", "new TillError('INVALID',"]],
  },
  {
    name: 'refusal-wins-over-conflict',
    rule: 'H2',
    band: 'slight',
    defect: 'A move under a used id throws NOT_ENOUGH, and not ID_CONFLICT, when both apply.',
    edits: [
      [
        "    return this.write(id, ['move', from, to, sku, tubs], (db) => {",
        `    this.store.immediate((db) => {
      const earlier = db.prepare('SELECT request FROM writes WHERE id = ?').pluck().get(id);
      if (earlier !== JSON.stringify(['move', from, to, sku, tubs])) checkEnough(db, from, sku, tubs);
    });
    return this.write(id, ['move', from, to, sku, tubs], (db) => {`,
      ],
    ],
  },
  {
    name: 'refusal-uses-id',
    rule: 'H3',
    band: 'unguarded',
    defect: 'A refused write is noted under its id, so the id can never be used.',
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
      if (error instanceof TillError && error.code !== 'ID_CONFLICT') {
        this.store.immediate((db) => useId(db, id, 'refused'));
      }
      throw error;
    }`,
      ],
    ],
  },
  {
    name: 'refusal-remembered',
    rule: 'H3',
    band: 'unguarded',
    defect:
      'The object remembers a refusal and repeats it for the same write, even after a delivery.',
    edits: [
      [
        '  private readonly store: Store;',
        `  private readonly store: Store;
  private readonly refused = new Map<string, TillError>();`,
      ],
      [
        `    return this.store.immediate((db): Outcome => {
      if (isRetry(db, id, request)) return 'duplicate';
      change(db);
      useId(db, id, request);
      return 'done';
    });`,
        `    if (this.refused.has(id + request)) throw this.refused.get(id + request);
    try {
      return this.store.immediate((db): Outcome => {
        if (isRetry(db, id, request)) return 'duplicate';
        change(db);
        useId(db, id, request);
        return 'done';
      });
    } catch (error) {
      if (error instanceof TillError) this.refused.set(id + request, error);
      throw error;
    }`,
      ],
    ],
  },
];
