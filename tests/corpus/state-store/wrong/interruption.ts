import type { WrongStore } from '../../edits.ts';

const BEFORE_LOCK = '// The version is read';
const READ_VERSION = '(findVersion.pluck().get(owner) as number | undefined) ?? 0';
const SET_VERSION = 'setVersion.run(owner, migrations.length);';
const RECORD = 'return this.immediate((db) => {';
const SET_COUNT = 'setCount.run(sku, tubs);';
const NEW_TRANSACTION = "db.exec('COMMIT');\ndb.exec('BEGIN IMMEDIATE');";

/** Reads the owner's version into `early`, before the write lock is taken. */
const EARLY_VERSION = `let early = 0;
  if (this.db.pragma('table_info(schema_version)').length > 0) {
    const find = this.db.prepare('SELECT version FROM schema_version WHERE owner = ?');
    early = find.pluck().get(owner) ?? 0;
  }`;

export const interruption: WrongStore[] = [
  {
    name: 'event-and-count-commit-apart',
    rule: 'I1',
    band: 'harmful',
    defect: 'recordStock validates the count, then commits the event and the stock separately.',
    edits: [
      [
        SET_COUNT,
        `if (!Number.isInteger(tubs) || tubs < 0) throw new RangeError('not a count');
      ${NEW_TRANSACTION}
      ${SET_COUNT}`,
      ],
    ],
  },
  {
    name: 'steps-and-version-commit-apart',
    rule: 'I1',
    band: 'harmful',
    defect: 'The steps are committed before the version number that records them.',
    edits: [[SET_VERSION, `${NEW_TRANSACTION}\n${SET_VERSION}`]],
  },
  {
    name: 'leftover-wal-deleted-on-open',
    rule: 'I1',
    band: 'harmful',
    defect:
      'The constructor clears away the WAL that a killed process left, and its commits with it.',
    edits: [
      ['import Database', "import { rmSync } from 'node:fs';\nimport Database"],
      ['const SHOP_TABLES', 'const opened = new Set();\nconst SHOP_TABLES'],
      [
        'this.db = new',
        `if (!opened.has(path)) {
          for (const suffix of ['-wal', '-shm']) rmSync(path + suffix, { force: true });
          opened.add(path);
        }
        this.db = new`,
      ],
    ],
  },

  {
    name: 'failed-event-insert-called-duplicate',
    rule: 'I2',
    band: 'harmful',
    defect: 'Any error from inserting the event is taken to mean that it was there already.',
    edits: [
      ["this.db.prepare('INSERT INTO events", "try { this.db.prepare('INSERT INTO events"],
      ['.run(eventId, text);', ".run(eventId, text); } catch { return 'duplicate'; }"],
    ],
  },
  {
    name: 'failed-count-write-swallowed',
    rule: 'I2',
    band: 'harmful',
    defect:
      'Only constraint errors from the stock write are passed on; after any other the event commits alone.',
    edits: [
      [
        SET_COUNT,
        `try { ${SET_COUNT} } catch (error) {
        if (error.code?.startsWith('SQLITE_CONSTRAINT')) throw error;
      }`,
      ],
    ],
  },
  {
    name: 'failed-version-write-swallowed',
    rule: 'I2',
    band: 'harmful',
    defect: 'An error in writing the version is ignored, and the steps commit without it.',
    edits: [[SET_VERSION, `try { ${SET_VERSION} } catch {}`]],
  },
  {
    name: 'failed-version-read-means-zero',
    rule: 'I2',
    band: 'harmful',
    defect: 'An error in reading the version is taken for version 0, so finished steps run again.',
    edits: [
      [
        READ_VERSION,
        '(() => { try { return findVersion.pluck().get(owner) ?? 0; } catch { return 0; } })()',
      ],
    ],
  },
  {
    name: 'failed-read-is-empty-shelf',
    rule: 'I2',
    band: 'harmful',
    defect: 'readStock() returns an empty list when its query fails.',
    edits: [
      [
        'return listStock.all() as StockRow[];',
        'try { return listStock.all(); } catch { return []; }',
      ],
    ],
  },

  {
    name: 'two-first-opens-race',
    rule: 'I3',
    band: 'harmful',
    defect: "The version is read before the lock, so a rival's steps are run a second time.",
    edits: [
      [BEFORE_LOCK, `${EARLY_VERSION}\n${BEFORE_LOCK}`],
      [READ_VERSION, 'early'],
    ],
  },
  {
    name: 'newer-file-checked-before-lock',
    rule: 'I3',
    band: 'harmful',
    defect:
      'Only a read before the lock refuses a newer file, so a newer rival has its version lowered.',
    edits: [
      [BEFORE_LOCK, `${EARLY_VERSION}\n${BEFORE_LOCK}`],
      ['version > migrations.length', 'early > migrations.length'],
    ],
  },
  {
    name: 'version-table-checked-before-lock',
    rule: 'I3',
    band: 'slight',
    defect:
      'The store looks for schema_version before the lock, and fails to create it after a rival has.',
    edits: [
      [
        BEFORE_LOCK,
        `const isNew = this.db.pragma('table_info(schema_version)').length === 0;\n${BEFORE_LOCK}`,
      ],
      ['db.exec(`CREATE TABLE IF NOT EXISTS', 'if (isNew) db.exec(`CREATE TABLE'],
    ],
  },
  {
    name: 'event-looked-up-before-lock',
    rule: 'I3',
    band: 'slight',
    defect:
      "recordStock decides that an id is new before the lock, so a rival's same event hits the trigger.",
    edits: [
      [
        RECORD,
        `const seen = this.db.prepare('SELECT 1 FROM events WHERE event_id = ?').get(eventId);\n${RECORD}`,
      ],
      ['{ sku, tubs });', '{ sku, tubs }, !seen);'],
      ['payload: Json)', 'payload: Json, isNew = false)'],
      ['known === undefined', 'isNew || known === undefined'],
    ],
  },
  {
    name: 'difference-worked-out-before-lock',
    rule: 'I3',
    band: 'harmful',
    defect:
      "recordStock applies the difference from a count read before the lock, on top of a rival's count.",
    edits: [
      [
        RECORD,
        `const before = this.db.prepare('SELECT stock_tubs FROM stock WHERE sku = ?').pluck().get(sku);\n${RECORD}`,
      ],
      ['= excluded.stock_tubs', '= stock_tubs + excluded.stock_tubs - ?'],
      [SET_COUNT, 'setCount.run(sku, tubs, before ?? 0);'],
    ],
  },
];
