import type { WrongStore } from '../../edits.ts';

const LIST = 'const listStock =';
const RETURN_ROWS = 'return listStock.all() as StockRow[];';
const RECORD = 'return this.immediate((db) => {';
const SKIP_DUPLICATE = "if (outcome === 'duplicate') return outcome;";
const UPSERT = 'ON CONFLICT (sku) DO UPDATE SET stock_tubs = excluded.stock_tubs';
const SET_COUNT = 'setCount.run(sku, tubs);';
const CHECK = 'CHECK (stock_tubs >= 0)';
const STRICT = '\n  ) STRICT;';

export const stock: WrongStore[] = [
  {
    name: 'sold-out-rows-hidden',
    rule: 'S1',
    band: 'slight',
    defect: 'readStock() leaves out products whose count is zero.',
    edits: [['FROM stock ORDER', 'FROM stock WHERE stock_tubs > 0 ORDER']],
  },
  {
    name: 'stock-unordered',
    rule: 'S1',
    band: 'slight',
    defect: 'readStock() has no ORDER BY, so rows come in the order they were inserted.',
    edits: [[' ORDER BY sku', '']],
  },
  {
    name: 'stock-ordered-without-case',
    rule: 'S1',
    band: 'slight',
    defect: 'readStock() sorts capitals and small letters together.',
    edits: [['ORDER BY sku', 'ORDER BY sku COLLATE NOCASE']],
  },
  {
    name: 'stock-sorted-by-utf16',
    rule: 'S1',
    band: 'slight',
    defect:
      'readStock() sorts in JavaScript, which puts emoji before full-width letters where SQL puts them after.',
    edits: [[RETURN_ROWS, 'return listStock.all().sort((a, b) => (a.sku < b.sku ? -1 : 1));']],
  },
  {
    name: 'stock-cache-misses-other-writers',
    rule: 'S1',
    band: 'slight',
    defect:
      'readStock() caches its rows until this store next writes, so it misses other connections.',
    edits: [
      [
        RETURN_ROWS,
        `if (this.db.inTransaction) return listStock.all();
        return structuredClone((this.rows ??= listStock.all()));`,
      ],
      ["this.db.exec('COMMIT');", "this.db.exec('COMMIT');\nthis.rows = undefined;"],
    ],
  },
  {
    name: 'stock-cache-outlives-rollback',
    rule: 'S1',
    band: 'slight',
    defect:
      'readStock() keys a cache on data_version and total_changes(), and a rollback moves neither.',
    edits: [
      [
        RETURN_ROWS,
        `const stamp = this.db
        .prepare("SELECT data_version || ':' || total_changes() FROM pragma_data_version")
        .pluck().get();
      if (this.cache?.stamp !== stamp) this.cache = { stamp, rows: listStock.all() };
      return structuredClone(this.cache.rows);`,
      ],
    ],
  },
  {
    name: 'read-takes-write-lock',
    rule: 'S1',
    band: 'slight',
    defect: 'readStock() outside a transaction takes the write lock, so it fails beside a writer.',
    edits: [
      [LIST, `if (!this.db.inTransaction) return this.immediate(() => this.readStock());\n${LIST}`],
    ],
  },
  {
    name: 'read-on-second-connection',
    rule: 'S1',
    band: 'slight',
    defect:
      "readStock() uses a connection of its own, so inside work it misses the transaction's writes.",
    edits: [
      [
        RETURN_ROWS,
        `const reader = new Database(this.db.name, { readonly: true });
      try {
        return reader.prepare(listStock.source).all();
      } finally {
        reader.close();
      }`,
      ],
    ],
  },

  {
    name: 'count-added-not-set',
    rule: 'S2',
    band: 'harmful',
    defect: 'recordStock adds the count to the shelf instead of replacing it.',
    edits: [['= excluded.stock_tubs', '= stock_tubs + excluded.stock_tubs']],
  },
  {
    name: 'replace-resets-reorder-level',
    rule: 'S2',
    band: 'harmful',
    defect: "INSERT OR REPLACE puts the row's other columns back to their defaults.",
    edits: [
      ['INSERT INTO stock', 'INSERT OR REPLACE INTO stock'],
      [UPSERT, ''],
    ],
  },
  {
    name: 'or-ignore-drops-recount',
    rule: 'S2',
    band: 'harmful',
    defect: 'INSERT OR IGNORE drops every count of a product after its first.',
    edits: [
      ['INSERT INTO stock', 'INSERT OR IGNORE INTO stock'],
      [UPSERT, ''],
    ],
  },
  {
    name: 'unchanged-count-skips-event',
    rule: 'S2',
    band: 'harmful',
    defect:
      'A count equal to the one on the shelf is called a duplicate, and its event is not appended.',
    edits: [
      [
        RECORD,
        `${RECORD}
      const onShelf = db.prepare('SELECT stock_tubs FROM stock WHERE sku = ?').pluck().get(sku);
      const known = db.prepare('SELECT 1 FROM events WHERE event_id = ?').get(eventId);
      if (!known && onShelf === tubs) return 'duplicate';`,
      ],
    ],
  },
  {
    name: 'count-cut-to-32-bits',
    rule: 'S2',
    band: 'slight',
    defect: 'A whole-number test written with `| 0` refuses counts of 2^31 and above.',
    edits: [
      [
        SET_COUNT,
        `if ((tubs | 0) !== tubs) throw new RangeError('tubs must be whole');\n${SET_COUNT}`,
      ],
    ],
  },

  {
    name: 'replay-winds-shelf-back',
    rule: 'S3',
    band: 'unguarded',
    defect: 'recordStock sets the count even when its event is a duplicate.',
    edits: [[SKIP_DUPLICATE, '']],
  },
  {
    name: 'replay-recreates-removed-row',
    rule: 'S3',
    band: 'unguarded',
    defect: 'A duplicate puts the product back on the shelf when it has no row.',
    edits: [
      [
        SKIP_DUPLICATE,
        `if (outcome === 'duplicate') {
        db.prepare('INSERT OR IGNORE INTO stock (sku, stock_tubs) VALUES (?, ?)').run(sku, tubs);
        return outcome;
      }`,
      ],
    ],
  },
  {
    name: 'conflict-leaves-placeholder-row',
    rule: 'S3',
    band: 'harmful',
    defect:
      'A conflict is thrown after the commit, which keeps the zero row made for a new product.',
    edits: [
      [
        RECORD,
        `const result = this.immediate((db) => {
        db.exec('SAVEPOINT placeholder');
        db.prepare('INSERT OR IGNORE INTO stock (sku, stock_tubs) VALUES (?, 0)').run(sku);`,
      ],
      [
        'const outcome = this.appendEvent(eventId, { sku, tubs });',
        `let outcome;
        try {
          outcome = this.appendEvent(eventId, { sku, tubs });
        } catch (error) {
          if (error.code === 'EVENT_CONFLICT') return error;
          throw error;
        }
        if (outcome === 'duplicate') db.exec('ROLLBACK TO placeholder');`,
      ],
      [
        'return outcome;\n    });',
        'return outcome;\n});\nif (result instanceof Error) throw result;\nreturn result;',
      ],
    ],
  },

  {
    name: 'event-id-pasted-into-sql',
    rule: 'S4',
    band: 'harmful',
    defect: 'The event id is pasted into the lookup, so an apostrophe breaks it.',
    edits: [
      ["event_id = ?'", `event_id = ' + "'" + eventId + "'"`],
      ['.get(eventId)', '.get()'],
    ],
  },
  {
    name: 'sku-trimmed',
    rule: 'S4',
    band: 'harmful',
    defect: 'Spaces around a sku are dropped from the stock row.',
    edits: [[SET_COUNT, 'setCount.run(sku.trim(), tubs);']],
  },
  {
    name: 'sku-column-ignores-case',
    rule: 'S4',
    band: 'harmful',
    defect: 'The sku column is COLLATE NOCASE, so skus that differ in case share a row.',
    edits: [
      ['sku TEXT PRIMARY KEY', 'sku TEXT COLLATE NOCASE PRIMARY KEY'],
      ['ORDER BY sku', 'ORDER BY sku COLLATE BINARY'],
    ],
  },
  {
    name: 'event-id-normalized',
    rule: 'S4',
    band: 'harmful',
    defect: 'Event ids are normalized to NFC, so two spellings of an accent become one id.',
    edits: [['const text =', "eventId = eventId.normalize('NFC');\nconst text ="]],
  },
  {
    name: 'event-id-matched-as-pattern',
    rule: 'S4',
    band: 'harmful',
    defect: 'The lookup uses case-sensitive LIKE, so `_` and `%` in an id match other ids.',
    edits: [
      ['event_id = ?', 'event_id LIKE ?'],
      ['// WAL lets', "this.db.pragma('case_sensitive_like = ON');\n// WAL lets"],
    ],
  },

  {
    name: 'negative-count-clamped',
    rule: 'S5',
    band: 'harmful',
    defect: 'A negative whole count is stored as zero.',
    edits: [[SET_COUNT, 'setCount.run(sku, Number.isInteger(tubs) ? Math.max(0, tubs) : tubs);']],
  },
  {
    name: 'fractional-count-rounded',
    rule: 'S5',
    band: 'harmful',
    defect: 'A fractional count is rounded down.',
    edits: [[SET_COUNT, 'setCount.run(sku, Math.floor(tubs));']],
  },
  {
    name: 'nan-count-becomes-zero',
    rule: 'S5',
    band: 'harmful',
    defect: 'A fallback for a missing count turns NaN into zero.',
    edits: [[SET_COUNT, 'setCount.run(sku, tubs || 0);']],
  },
  {
    name: 'or-ignore-drops-bad-count',
    rule: 'S5',
    band: 'harmful',
    defect: 'OR IGNORE on the upsert skips a negative count without an error, and its event stays.',
    edits: [['INSERT INTO stock', 'INSERT OR IGNORE INTO stock']],
  },

  {
    name: 'negative-refused-on-insert-only',
    rule: 'S6',
    band: 'slight',
    defect: 'An insert trigger stands in for the CHECK, so an UPDATE can make a count negative.',
    edits: [
      [CHECK, ''],
      [
        STRICT,
        `${STRICT}
        CREATE TRIGGER stock_not_negative BEFORE INSERT ON stock WHEN NEW.stock_tubs < 0
          BEGIN SELECT RAISE(ABORT, 'negative count'); END;`,
      ],
    ],
  },
  {
    name: 'table-accepts-fractions',
    rule: 'S6',
    band: 'slight',
    defect: 'The stock table is not STRICT, and only recordStock refuses a fractional count.',
    edits: [
      ['sku TEXT PRIMARY KEY', 'sku TEXT NOT NULL PRIMARY KEY'],
      [STRICT, ');'],
      [
        SET_COUNT,
        `if (!Number.isInteger(tubs)) throw new RangeError('tubs must be whole');\n${SET_COUNT}`,
      ],
    ],
  },
  {
    name: 'table-accepts-null-sku',
    rule: 'S6',
    band: 'slight',
    defect:
      'A typeof check stands in for STRICT, and without STRICT a text primary key may be null.',
    edits: [
      [CHECK, "CHECK (typeof(stock_tubs) = 'integer' AND stock_tubs >= 0)"],
      [STRICT, ');'],
    ],
  },
  {
    name: 'table-accepts-null-count',
    rule: 'S6',
    band: 'slight',
    defect: 'The count has no NOT NULL, and a null passes the CHECK.',
    edits: [
      ['stock_tubs INTEGER NOT NULL', 'stock_tubs INTEGER'],
      [
        SET_COUNT,
        `if (Number.isNaN(tubs)) throw new RangeError('tubs must be a number');\n${SET_COUNT}`,
      ],
    ],
  },
  {
    name: 'table-accepts-second-row',
    rule: 'S6',
    band: 'slight',
    defect: 'sku is not a key: only recordStock, which updates before it inserts, keeps it unique.',
    edits: [
      ['sku TEXT PRIMARY KEY', 'sku TEXT NOT NULL'],
      [UPSERT, ''],
      [
        SET_COUNT,
        `const update = db.prepare('UPDATE stock SET stock_tubs = ? WHERE sku = ?');
        if (update.run(tubs, sku).changes === 0) ${SET_COUNT}`,
      ],
    ],
  },
];
