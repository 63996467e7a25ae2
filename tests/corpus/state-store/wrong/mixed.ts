import type { WrongStore } from '../../edits.ts';

/** Of any rule. About half show only on a repeat, at an edge or beside a bystander. */
export const mixed: WrongStore[] = [
  {
    name: 'zero-count-keeps-old-count',
    rule: 'S2',
    band: 'harmful',
    defect:
      'A count of zero is treated as no value, so a product that is already there keeps its old count.',
    edits: [
      [
        'DO UPDATE SET stock_tubs = excluded.stock_tubs',
        'DO UPDATE SET stock_tubs = COALESCE(NULLIF(excluded.stock_tubs, 0), stock_tubs)',
      ],
    ],
  },
  {
    name: 'low-count-lowers-reorder-level',
    rule: 'S2',
    band: 'harmful',
    defect: 'A count below the reorder level pulls the reorder level down to it.',
    edits: [
      [
        'DO UPDATE SET stock_tubs = excluded.stock_tubs',
        'DO UPDATE SET stock_tubs = excluded.stock_tubs,\n          reorder_level = MIN(reorder_level, excluded.stock_tubs)',
      ],
    ],
  },
  {
    name: 'count-sweeps-dead-products',
    rule: 'S2',
    band: 'harmful',
    defect:
      'Each count also deletes the other products that are sold out and have no reorder level.',
    edits: [
      [
        '      setCount.run(sku, tubs);',
        "      setCount.run(sku, tubs);\n      db.prepare('DELETE FROM stock WHERE stock_tubs = 0 AND reorder_level = 0 AND sku != ?').run(sku);",
      ],
    ],
  },
  {
    name: 'payload-floats-rounded',
    rule: 'E2',
    band: 'harmful',
    defect:
      'Fractions in a payload are rounded to 15 digits to hide floating-point noise, so the stored value is not the one given.',
    edits: [
      [
        'JSON.stringify(payload);',
        "JSON.stringify(payload, (_key, value) =>\n      typeof value === 'number' && !Number.isInteger(value) ? Number(value.toPrecision(15)) : value);",
      ],
    ],
  },
  {
    name: 'event-memory-outlives-failed-commit',
    rule: 'T3',
    band: 'harmful',
    defect:
      'Appended events are remembered just before the COMMIT, so after a failed commit the retry is called a duplicate and never stored.',
    edits: [
      [
        '  private readonly db: Database.Database;',
        '  private readonly db: Database.Database;\n  private readonly seen = new Map<string, string>();\n  private pending: [string, string][] = [];',
      ],
      [
        "    this.db.exec('BEGIN IMMEDIATE');",
        "    this.db.exec('BEGIN IMMEDIATE');\n    this.pending = [];",
      ],
      [
        "      this.db.exec('COMMIT');",
        "      for (const [id, text] of this.pending) this.seen.set(id, text);\n      this.db.exec('COMMIT');",
      ],
      [
        'const known = findPayload.pluck().get(eventId) as string | undefined;',
        'const known = this.seen.get(eventId) ?? (findPayload.pluck().get(eventId) as string | undefined);',
      ],
      [
        "      return 'appended';",
        "      this.pending.push([eventId, text]);\n      return 'appended';",
      ],
    ],
  },
  {
    name: 'owner-looked-up-without-case',
    rule: 'V5',
    band: 'harmful',
    defect:
      'The version is looked up without regard to case, so an owner takes the version of a namesake and skips its own steps.',
    edits: [["WHERE owner = ?');", "WHERE owner = ? COLLATE NOCASE');"]],
  },
  {
    name: 'comment-stripping-eats-text',
    rule: 'V2',
    band: 'harmful',
    defect:
      'Block comments are stripped from a step with a regular expression that also cuts them out of string literals.',
    edits: [['db.exec(step.sql);', "db.exec(step.sql.replace(/\\/\\*[\\s\\S]*?\\*\\//g, ''));"]],
  },
  {
    name: 'empty-list-accepts-any-version',
    rule: 'V4',
    band: 'slight',
    defect:
      'With an empty list, migrate returns before it looks at the version, so a newer file is not refused.',
    edits: [
      [
        '      if (version > migrations.length) {',
        '      if (migrations.length === 0) return;\n      if (version > migrations.length) {',
      ],
    ],
  },
  {
    name: 'failed-migration-leaves-keys-off',
    rule: 'O3',
    band: 'slight',
    defect:
      'migrate turns foreign keys off while it runs and turns them on again only when it succeeds.',
    edits: [
      [
        '  migrate(owner: string, migrations: readonly Migration[]): void {',
        "  migrate(owner: string, migrations: readonly Migration[]): void {\n    if (!this.db.inTransaction) this.db.pragma('foreign_keys = OFF');",
      ],
      [
        '      setVersion.run(owner, migrations.length);\n    });',
        "      setVersion.run(owner, migrations.length);\n    });\n    this.db.pragma('foreign_keys = ON');",
      ],
    ],
  },
  {
    name: 'event-can-be-renamed',
    rule: 'E5',
    band: 'unguarded',
    defect:
      'The update trigger fires only when the payload changes, so an UPDATE can give a stored event another id.',
    edits: [
      [
        'events_no_update BEFORE UPDATE ON events',
        'events_no_update BEFORE UPDATE ON events WHEN NEW.payload IS NOT OLD.payload',
      ],
    ],
  },
  {
    name: 'upgrade-resets-busy-timeout',
    rule: 'T6',
    band: 'slight',
    defect:
      'A migration that runs steps lengthens the busy timeout and then restores the default rather than the configured one.',
    edits: [
      [
        '      for (const step of migrations.slice(version)) db.exec(step.sql);',
        "      db.pragma('busy_timeout = 10000');\n      try {\n        for (const step of migrations.slice(version)) db.exec(step.sql);\n      } finally {\n        db.pragma('busy_timeout = 1000');\n      }",
      ],
    ],
  },
  {
    name: 'full-sync-only-on-first-open',
    rule: 'O3',
    band: 'harmful',
    defect:
      'synchronous is set only while switching the file to WAL, so a reopened file no longer waits for the disk.',
    edits: [
      [
        "    this.db.pragma('journal_mode = WAL');\n    this.db.pragma('synchronous = FULL');",
        "    if (this.db.pragma('journal_mode', { simple: true }) !== 'wal') {\n      this.db.pragma('journal_mode = WAL');\n      this.db.pragma('synchronous = FULL');\n    }",
      ],
    ],
  },
  {
    name: 'owner-pasted-into-version-write',
    rule: 'V2',
    band: 'harmful',
    defect:
      "The owner's name is pasted into the statement that writes the version, so a quote in it is run as SQL.",
    edits: [
      [
        'INSERT INTO schema_version (owner, version) VALUES (?, ?)',
        "INSERT INTO schema_version (owner, version) VALUES ('${owner}', ?)",
      ],
      ['setVersion.run(owner, migrations.length);', 'setVersion.run(migrations.length);'],
    ],
  },
  {
    name: 'replay-refills-empty-shelf',
    rule: 'S3',
    band: 'unguarded',
    defect:
      'A duplicate count is applied again when the product stands at zero, on the guess that the first write was lost.',
    edits: [
      [
        "      if (outcome === 'duplicate') return outcome;",
        "      const onShelf = db.prepare('SELECT stock_tubs FROM stock WHERE sku = ?').pluck().get(sku);\n      if (outcome === 'duplicate' && onShelf) return outcome;",
      ],
    ],
  },
];
