import type { WrongStore } from '../../edits.ts';

const INITIALIZE = "this.migrate('shop', SHOP_MIGRATIONS);";
const ADD_COLUMN = "'ALTER TABLE stock ADD COLUMN reorder_level INTEGER NOT NULL DEFAULT 0'";
const BEFORE_LOCK = '// The version is read';
const TOO_NEW = 'version > migrations.length';
const REFUSE = "throw new StoreError('UNSUPPORTED";
const RUN_STEP = 'db.exec(step.sql);';
const SET_VERSION = 'setVersion.run(owner, migrations.length);';

export const versions: WrongStore[] = [
  {
    name: 'upgrade-drops-stock',
    rule: 'V1',
    band: 'harmful',
    defect: 'The step to version 2 makes the stock table anew without copying its rows.',
    edits: [
      [
        ADD_COLUMN,
        `'DROP TABLE stock; CREATE TABLE stock (sku TEXT PRIMARY KEY, ' +
      'stock_tubs INTEGER NOT NULL CHECK (stock_tubs >= 0), ' +
      'reorder_level INTEGER NOT NULL DEFAULT 0) STRICT'`,
      ],
    ],
  },
  {
    name: 'reorder-level-nullable',
    rule: 'V1',
    band: 'slight',
    defect: 'reorder_level has its default but no NOT NULL.',
    edits: [['INTEGER NOT NULL DEFAULT 0', 'INTEGER DEFAULT 0']],
  },
  {
    name: 'column-added-to-new-files-only',
    rule: 'V1',
    band: 'harmful',
    defect:
      'reorder_level was put into the first step, so a version 1 file is stamped 2 without it.',
    edits: [
      [ADD_COLUMN, "''"],
      [
        'CHECK (stock_tubs >= 0)',
        'CHECK (stock_tubs >= 0), reorder_level INTEGER NOT NULL DEFAULT 0',
      ],
    ],
  },
  {
    name: 'backfill-runs-on-every-start',
    rule: 'V1',
    band: 'harmful',
    defect: 'initialize() sets every reorder_level to 0, even when the file is at version 2.',
    edits: [
      [
        'if (version === migrations.length) return;',
        `if (version === migrations.length) {
        if (migrations === SHOP_MIGRATIONS) db.exec('UPDATE stock SET reorder_level = 0');
        return;
      }`,
      ],
    ],
  },

  {
    name: 'finished-steps-run-again',
    rule: 'V2',
    band: 'harmful',
    defect: 'An upgrade runs the whole list, not only the steps still due.',
    edits: [['migrations.slice(version)', 'migrations']],
  },
  {
    name: 'step-split-on-semicolons',
    rule: 'V2',
    band: 'slight',
    defect: 'A step is cut at each semicolon not followed by END, even one inside a string.',
    edits: [
      [RUN_STEP, String.raw`for (const sql of step.sql.split(/;(?!\s*END\b)/i)) db.exec(sql);`],
    ],
  },
  {
    name: 'version-table-made-by-initialize-only',
    rule: 'V2',
    band: 'slight',
    defect: "Only the shop's own list creates schema_version, so migrate fails on a new file.",
    edits: [
      ['db.exec(`CREATE TABLE IF', 'if (migrations === SHOP_MIGRATIONS) db.exec(`CREATE TABLE IF'],
    ],
  },
  {
    name: 'upgrade-counts-as-one-step',
    rule: 'V2',
    band: 'harmful',
    defect: 'An existing version goes up by one, however many steps ran.',
    edits: [['version = excluded.version', 'version = version + 1']],
  },
  {
    name: 'owner-migrated-once-per-store',
    rule: 'V2',
    band: 'harmful',
    defect: 'The store remembers that it has migrated an owner, and ignores a longer list for it.',
    edits: [
      [
        'if (version === migrations.length) return;',
        'if (version === migrations.length || this.migrated?.has(owner)) return;',
      ],
      [
        'migrations.length);\n    });',
        'migrations.length);\n});\n(this.migrated ??= new Set()).add(owner);',
      ],
    ],
  },

  {
    name: 'each-step-commits',
    rule: 'V3',
    band: 'harmful',
    defect:
      'Each step commits with its version, so a later failure leaves the earlier steps in the file.',
    edits: [
      ['migrations.slice(version)', 'migrations.slice(version, version + 1)'],
      [
        `${SET_VERSION}\n    });`,
        `setVersion.run(owner, version + 1);
          return version + 1 < migrations.length;
        });
        if (more) this.migrate(owner, migrations);`,
      ],
      ['migration.\n    this.immediate(', 'migration.\nconst more = this.immediate('],
    ],
  },
  {
    name: 'version-table-made-before-transaction',
    rule: 'V3',
    band: 'slight',
    defect:
      'schema_version is created before the transaction, and stays when a first migration fails.',
    edits: [
      [
        BEFORE_LOCK,
        `if (!this.db.inTransaction) {
        this.db.exec('CREATE TABLE IF NOT EXISTS schema_version ' +
          '(owner TEXT PRIMARY KEY, version INTEGER NOT NULL) STRICT');
      }
      ${BEFORE_LOCK}`,
      ],
    ],
  },
  {
    name: 'already-exists-error-ignored',
    rule: 'V3',
    band: 'harmful',
    defect: 'A step that fails because its table or column exists is counted as done.',
    edits: [
      [
        RUN_STEP,
        `try { ${RUN_STEP} } catch (error) {
        if (!/already exists|duplicate column/.test(error.message)) throw error;
      }`,
      ],
    ],
  },

  {
    name: 'older-build-stamps-newer-file',
    rule: 'V4',
    band: 'harmful',
    defect: 'With no check for a newer file, the store writes its own lower version over it.',
    edits: [[TOO_NEW, 'false']],
  },
  {
    name: 'newer-file-accepted',
    rule: 'V4',
    band: 'unguarded',
    defect: 'A version above the supported one is taken for up to date.',
    edits: [[REFUSE, `return;\n${REFUSE}`]],
  },
  {
    name: 'empty-list-skips-refusal',
    rule: 'V4',
    band: 'slight',
    defect: 'An empty list returns at once, even when the owner is above version 0.',
    edits: [['const findVersion =', 'if (migrations.length === 0) return;\nconst findVersion =']],
  },
  {
    name: 'initialized-once-skips-refusal',
    rule: 'V4',
    band: 'slight',
    defect: 'A second initialize() on the same store does not look at the version again.',
    edits: [
      [
        INITIALIZE,
        `if (this.ready && this.db.open && !this.db.inTransaction) return;
      ${INITIALIZE}
      this.ready = true;`,
      ],
    ],
  },
  {
    name: 'trigger-restored-before-refusal',
    rule: 'V4',
    band: 'slight',
    defect: 'initialize() puts back a missing trigger before it finds that the file is too new.',
    edits: [
      [
        INITIALIZE,
        `this.immediate((db) => {
        if (db.pragma('table_info(events)').length === 0) return;
        db.exec('CREATE TRIGGER IF NOT EXISTS events_no_delete BEFORE DELETE ON events ' +
          "BEGIN SELECT RAISE(ABORT, 'events are append-only'); END");
      });
      ${INITIALIZE}`,
      ],
    ],
  },

  {
    name: 'any-owners-version-refused',
    rule: 'V5',
    band: 'slight',
    defect: 'The check for a newer file looks at the highest version of any owner.',
    edits: [
      [
        TOO_NEW,
        "db.prepare('SELECT max(version) FROM schema_version').pluck().get() > migrations.length",
      ],
    ],
  },
  {
    name: 'version-update-matches-by-number',
    rule: 'V5',
    band: 'harmful',
    defect: 'The new version is written to every owner that had the same old number.',
    edits: [
      [
        SET_VERSION,
        `db.prepare('UPDATE schema_version SET version = ? WHERE version = ?')
        .run(migrations.length, version);
      ${SET_VERSION}`,
      ],
    ],
  },
  {
    name: 'version-table-holds-one-row',
    rule: 'V5',
    band: 'harmful',
    defect:
      "schema_version is emptied before the new version is written, other owners' rows included.",
    edits: [[SET_VERSION, `db.exec('DELETE FROM schema_version');\n${SET_VERSION}`]],
  },
  {
    name: 'step-split-unless-trigger',
    rule: 'V2',
    band: 'slight',
    defect: 'A step with no trigger in it is split on semicolons, those in quoted text too.',
    edits: [
      [
        'db.exec(step.sql);',
        "for (const part of /TRIGGER/.test(step.sql) ? [step.sql] : step.sql.split(';')) db.exec(part);",
      ],
    ],
  },
  {
    name: 'owner-ignores-case',
    rule: 'V5',
    band: 'harmful',
    defect: 'Two owners whose names differ in case share one version.',
    edits: [['owner TEXT', 'owner TEXT COLLATE NOCASE']],
  },
];
