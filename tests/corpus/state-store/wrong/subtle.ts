import type { WrongStore } from '../../edits.ts';

/** Of any rule. About half show only on a repeat, at an edge or beside a bystander. */
export const subtle: WrongStore[] = [
  {
    name: 'sold-out-row-is-recreated',
    rule: 'S2',
    band: 'harmful',
    defect:
      "A count first clears the product's row if it was sold out, so restocking loses its reorder level and any rows that cascade from it.",
    edits: [
      [
        'setCount.run(sku, tubs);',
        "db.prepare('DELETE FROM stock WHERE sku = ? AND stock_tubs = 0').run(sku);\n      setCount.run(sku, tubs);",
      ],
    ],
  },
  {
    name: 'unchanged-count-logs-no-event',
    rule: 'S2',
    band: 'harmful',
    defect:
      'A count under a new id that equals what the shelf already holds is answered as appended, but its event is never written.',
    edits: [
      [
        '      // The event goes first: it tells us whether this count is news.\n',
        "      const held = db.prepare('SELECT stock_tubs FROM stock WHERE sku = ?').pluck().get(sku);\n      const used = db.prepare('SELECT 1 FROM events WHERE event_id = ?').get(eventId);\n      if (held === tubs && !used) return 'appended';\n",
      ],
    ],
  },
  {
    name: 'remembered-count-skips-write',
    rule: 'S2',
    band: 'harmful',
    defect:
      'The store remembers the last count it committed for each sku and skips the stock write when a new count matches it, though another writer has changed the row since.',
    edits: [
      [
        '  private readonly db: Database.Database;',
        '  private readonly db: Database.Database;\n  private readonly lastCount = new Map<string, number>();',
      ],
      [
        '    return this.immediate((db) => {',
        '    const result = this.immediate<Outcome>((db) => {',
      ],
      [
        'setCount.run(sku, tubs);\n      return outcome;\n    });',
        "if (this.lastCount.get(sku) !== tubs) setCount.run(sku, tubs);\n      return outcome;\n    });\n    if (result === 'appended') this.lastCount.set(sku, tubs);\n    return result;",
      ],
    ],
  },
  {
    name: 'replay-restores-missing-row',
    rule: 'S3',
    band: 'unguarded',
    defect:
      "A duplicate count re-creates the product's row with the old number when the row has since been removed.",
    edits: [
      [
        "if (outcome === 'duplicate') return outcome;",
        "if (outcome === 'duplicate') {\n        db.prepare('INSERT OR IGNORE INTO stock (sku, stock_tubs) VALUES (?, ?)').run(sku, tubs);\n        return outcome;\n      }",
      ],
    ],
  },
  {
    name: 'recount-updates-by-like',
    rule: 'S4',
    band: 'harmful',
    defect:
      'A recount of an existing product updates with LIKE, so other products that match its underscore, percent sign or letters in another case get its count too.',
    edits: [
      [
        'setCount.run(sku, tubs);',
        "if (db.prepare('SELECT 1 FROM stock WHERE sku = ?').get(sku)) {\n        db.prepare('UPDATE stock SET stock_tubs = ? WHERE sku LIKE ?').run(tubs, sku);\n      } else setCount.run(sku, tubs);",
      ],
    ],
  },
  {
    name: 'owner-pasted-in-version-bump',
    rule: 'V2',
    band: 'harmful',
    defect:
      'When an owner already has a version row, its name is pasted into the UPDATE that raises it, so quotes in the name run as SQL.',
    edits: [
      [
        'setVersion.run(owner, migrations.length);',
        "if (version === 0) setVersion.run(owner, migrations.length);\n      else db.exec(`UPDATE schema_version SET version = ${migrations.length} WHERE owner = '${owner}'`);",
      ],
    ],
  },
  {
    name: 'schema-only-work-rolled-back',
    rule: 'T1',
    band: 'harmful',
    defect:
      'immediate rolls back in place of committing when total_changes() has not moved, so work that only creates or alters tables is lost while the call succeeds.',
    edits: [
      [
        '      const result = work(this.db);',
        "      const changes = this.db.prepare('SELECT total_changes()').pluck();\n      const before = changes.get();\n      const result = work(this.db);",
      ],
      [
        "this.db.exec('COMMIT');",
        "this.db.exec(changes.get() === before ? 'ROLLBACK' : 'COMMIT');",
      ],
    ],
  },
  {
    name: 'event-cache-survives-failed-commit',
    rule: 'T3',
    band: 'harmful',
    defect:
      'Appended events are cached and the cache is emptied when work throws but not when the commit fails, so the retry is answered duplicate with nothing in the file.',
    edits: [
      [
        '  private readonly db: Database.Database;',
        '  private readonly db: Database.Database;\n  private readonly appended = new Map<string, string>();',
      ],
      [
        "    this.db.exec('BEGIN IMMEDIATE');",
        "    this.db.exec('BEGIN IMMEDIATE');\n    let finished = false;",
      ],
      ["      this.db.exec('COMMIT');", "      finished = true;\n      this.db.exec('COMMIT');"],
      [
        '    } catch (error) {',
        '    } catch (error) {\n      if (!finished) this.appended.clear();',
      ],
      [
        'const known = findPayload.pluck().get(eventId) as string | undefined;',
        'const known =\n      this.appended.get(eventId) ?? (findPayload.pluck().get(eventId) as string | undefined);',
      ],
      [
        "      return 'appended';",
        "      this.appended.set(eventId, text);\n      return 'appended';",
      ],
    ],
  },
  {
    name: 'empty-array-equals-empty-object',
    rule: 'E4',
    band: 'unguarded',
    defect:
      'The hand-written comparison walks keys without telling arrays from objects, so [] and {} count as equal and a different payload is answered duplicate.',
    edits: [
      [
        'return isDeepStrictEqual(JSON.parse(left), JSON.parse(right));',
        "const same = (a: any, b: any): boolean => {\n    if (a === null || b === null || typeof a !== 'object' || typeof b !== 'object') return a === b;\n    const keys = Object.keys(a);\n    if (keys.length !== Object.keys(b).length) return false;\n    return keys.every((key) => Object.hasOwn(b, key) && same(a[key], b[key]));\n  };\n  return same(JSON.parse(left), JSON.parse(right));",
      ],
    ],
  },
  {
    name: 'null-members-ignored',
    rule: 'E4',
    band: 'unguarded',
    defect:
      'Payloads are compared with their null members removed, so an event that adds or drops a null key is answered duplicate.',
    edits: [
      [
        'return isDeepStrictEqual(JSON.parse(left), JSON.parse(right));',
        "function dropNull(this: unknown, key: string, value: unknown): unknown {\n    return value === null && key !== '' && !Array.isArray(this) ? undefined : value;\n  }\n  return isDeepStrictEqual(JSON.parse(left, dropNull), JSON.parse(right, dropNull));",
      ],
    ],
  },
  {
    name: 'string-payload-taken-as-json',
    rule: 'E2',
    band: 'harmful',
    defect:
      'A string payload that happens to parse as JSON is assumed to be serialized already, so the string "42" is stored as the number 42.',
    edits: [
      [
        'const text = JSON.stringify(payload);',
        "let text = JSON.stringify(payload);\n    if (typeof payload === 'string') {\n      try {\n        JSON.parse(payload);\n        text = payload;\n      } catch {\n        // Plain text: keep it quoted.\n      }\n    }",
      ],
    ],
  },
  {
    name: 'event-id-can-be-renamed',
    rule: 'E5',
    band: 'unguarded',
    defect:
      'The update trigger fires only when the payload changes, so an UPDATE can give a stored event another id.',
    edits: [
      [
        'BEFORE UPDATE ON events',
        'BEFORE UPDATE ON events\n    WHEN NEW.payload IS NOT OLD.payload',
      ],
    ],
  },
  {
    name: 'stock-pages-overlap',
    rule: 'S1',
    band: 'slight',
    defect:
      'readStock fetches 500 rows at a time and starts each page at the last sku inclusive, so the row on each page boundary comes twice.',
    edits: [
      [
        "const listStock = this.db.prepare('SELECT sku, stock_tubs AS tubs FROM stock ORDER BY sku');\n    return listStock.all() as StockRow[];",
        "const listStock = this.db.prepare(\n      'SELECT sku, stock_tubs AS tubs FROM stock WHERE sku >= ? ORDER BY sku LIMIT 500',\n    );\n    const rows: StockRow[] = [];\n    for (;;) {\n      const page = listStock.all(rows.at(-1)?.sku ?? '') as StockRow[];\n      rows.push(...page);\n      if (page.length < 500) return rows;\n    }",
      ],
    ],
  },
  {
    name: 'steps-sorted-as-text',
    rule: 'V2',
    band: 'harmful',
    defect:
      'The due steps are ordered by the default sort of their numbers, so in a list of eleven or more, step 10 runs before step 2.',
    edits: [
      [
        'for (const step of migrations.slice(version)) db.exec(step.sql);',
        'const due = migrations.slice(version).map((step) => step.from);\n      for (const from of due.sort()) db.exec(migrations[from]!.sql);',
      ],
    ],
  },
  {
    name: 'step-comments-stripped-in-literals',
    rule: 'V2',
    band: 'harmful',
    defect:
      'Block comments are stripped from a step by a regular expression that also eats matching text inside string literals.',
    edits: [
      [
        'for (const step of migrations.slice(version)) db.exec(step.sql);',
        "for (const step of migrations.slice(version)) {\n        db.exec(step.sql.replace(/\\/\\*[\\s\\S]*?\\*\\//g, ''));\n      }",
      ],
    ],
  },
  {
    name: 'foreign-keys-off-after-failed-migrate',
    rule: 'O3',
    band: 'slight',
    defect:
      'migrate turns foreign keys off around its transaction and turns them on again only on success, so after a failed migration orphans are accepted.',
    edits: [
      [
        "    // The version is read under the lock, so two programs can't both run a migration.\n",
        "    if (!this.db.inTransaction) this.db.pragma('foreign_keys = OFF');\n    // The version is read under the lock, so two programs can't both run a migration.\n",
      ],
      [
        'setVersion.run(owner, migrations.length);\n    });',
        "setVersion.run(owner, migrations.length);\n    });\n    this.db.pragma('foreign_keys = ON');",
      ],
    ],
  },
  {
    name: 'empty-list-skips-version-check',
    rule: 'V4',
    band: 'slight',
    defect:
      'migrate returns at once for an empty list, so an owner whose version is above 0 is not refused.',
    edits: [
      [
        "    // The version is read under the lock, so two programs can't both run a migration.\n",
        "    if (migrations.length === 0 && this.db.open && !this.db.inTransaction) return;\n    // The version is read under the lock, so two programs can't both run a migration.\n",
      ],
    ],
  },
  {
    name: 'upgrade-rebuilds-stock',
    rule: 'V5',
    band: 'harmful',
    defect:
      "Version 2 is reached by copying the stock out, dropping the table and copying it back, which deletes another owner's rows that cascade from it.",
    edits: [
      [
        "'ALTER TABLE stock ADD COLUMN reorder_level INTEGER NOT NULL DEFAULT 0'",
        '`CREATE TABLE stock_v2 (\n      sku TEXT PRIMARY KEY, stock_tubs INTEGER NOT NULL CHECK (stock_tubs >= 0),\n      reorder_level INTEGER NOT NULL DEFAULT 0) STRICT;\n    INSERT INTO stock_v2 (sku, stock_tubs) SELECT sku, stock_tubs FROM stock;\n    DROP TABLE stock;\n    ALTER TABLE stock_v2 RENAME TO stock`',
      ],
    ],
  },
  {
    name: 'busy-from-work-is-retried',
    rule: 'T2',
    band: 'slight',
    defect:
      'immediate tries once more on an SQLITE_BUSY that comes after the lock was taken, so work that throws that code is run a second time.',
    edits: [
      [
        'immediate<T>(work: (db: Database.Database) => T): T {',
        'immediate<T>(work: (db: Database.Database) => T, retries = 1): T {',
      ],
      [
        '      throw error;',
        "      if (retries > 0 && (error as { code?: string } | null)?.code === 'SQLITE_BUSY') {\n        return this.immediate(work, retries - 1);\n      }\n      throw error;",
      ],
    ],
  },
  {
    name: 'timeout-shared-between-stores',
    rule: 'T6',
    band: 'slight',
    defect:
      'Options are merged into a shared defaults object, so a store opened without a timeout inherits the one last given to another store.',
    edits: [
      [
        'export class StateStore {',
        'const DEFAULTS = { busyTimeoutMs: 1000 };\n\nexport class StateStore {',
      ],
      ['options.busyTimeoutMs ?? 1000', 'Object.assign(DEFAULTS, options).busyTimeoutMs ?? 1000'],
    ],
  },
];
