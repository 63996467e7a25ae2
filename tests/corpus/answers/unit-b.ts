import type { Answers } from './answer.ts';

const LOOK_UP = /const findLast.*?as number;/s;

export const UNIT_B: Answers = {
  lateCount: {
    wrong: [
      ['takes every count', /if \(last >.*/, '', 'A late count wound the shelf back'],
      [
        'nests recordStock',
        'const findLast',
        "store.recordStock('x', sku, tubs); $&",
        'begun inside another',
      ],
      ['keeps the earliest', 'last > countedAt', 'last < countedAt', 'This is the first count'],
      [
        'keeps only the first time',
        /, counted_at = \?(.*)countedAt, /,
        '$1',
        'A late count wound the shelf',
      ],
      [
        'remembers the time of a late count',
        'if (last >',
        "db.prepare('UPDATE stock SET counted_at = ? WHERE sku = ?').run(countedAt, sku); $&",
        'A second late count',
      ],
      [
        'has one time for the whole shop',
        'counted_at FROM stock WHERE sku = ?',
        'max(counted_at) FROM stock WHERE ? IS NOT NULL',
        'Each flavour has a time of its own',
      ],
      [
        'leaves a late count out of the history',
        /(if \(store.append.*?;)(.*?countedAt\) return;)/s,
        '$2 $1',
        'Every count belongs in the history',
      ],
      [
        'keeps the times in a variable',
        /(function recordCount.*)const findLast.*?as number;/s,
        'const times = new Map(); $1 const last = times.get(sku); times.set(sku, Math.max(last ?? 0, countedAt));',
        'Is a time kept in a variable',
      ],
      ['joins the columns with AND', '?, counted_at', '? AND counted_at', 'where a comma belongs'],
      [
        'puts a retry on the shelf again',
        "=== 'duplicate') return;",
        "=== 'duplicate') {}",
        'A retry should change nothing',
      ],
      ['sets every flavour', '? WHERE sku = ?', '? WHERE ? IS NOT NULL', 'changed another flavour'],
      [
        'hides a conflict',
        /if \(store.append.*/,
        'try { $& } catch { return; }',
        'The caller should hear that',
      ],
      [
        'commits the event by itself',
        /(store.immediate.*)\n.*/,
        "if (store.immediate(() => store.appendEvent(eventId, count)) === 'duplicate') return; $1",
        'kept together or not at all',
      ],
      [
        'reads the time in a transaction of its own',
        /(store.immediate.*?)(const findLast.*?as number;)/s,
        'const last = store.immediate((db) => { $2 return last; }); $1',
        'got in between your reading and your writing',
      ],
    ],
    right: [
      [
        'finds the time in the history',
        LOOK_UP,
        `const counts = db.prepare('SELECT payload FROM events').pluck().all().map((text) => JSON.parse(text));
        const last = Math.max(...counts.filter((each) => each.sku === sku).map((each) => each.countedAt));`,
      ],
      [
        'lets the UPDATE decide',
        /const findLast.*countedAt\) return;(.*sku = \?)(.*countedAt, sku)/s,
        '$1 AND counted_at < ?$2, countedAt',
      ],
    ],
  },
};

/** These try the learner's file, so their answers are edits of solutions/state-store.ts. */
export const UNIT_B_STORES: Answers = {
  waysOut: {
    file: 'state-store.ts',
    wrong: [
      ['commits failed work', "exec('ROLLBACK')", "exec('COMMIT')", 'was committed'],
      ['never rolls back', "this.db.exec('ROLLBACK')", '{}', 'is still open'],
      ['hides the error', 'throw error;', '', 'told that all is well'],
      [
        'wraps the error',
        'throw error;',
        'throw new Error(String(error));',
        'not the error that work threw',
      ],
      [
        'always rolls back',
        "if (this.db.inTransaction) this.db.exec('ROLL",
        "this.db.exec('ROLL",
        'another error took its place',
      ],
      ['commits a promise', 'result instanceof Promise', 'false', 'was committed'],
      [
        'does not look for nesting',
        'if (this.db.inTransaction) {',
        'if (false) {',
        'should be refused with NESTED_TRANSACTION',
      ],
      [
        'refuses a nested call inside the try',
        /(if \(this.db.inTransaction\) \{.*?IMMEDIATE'\);)\s*try \{/s,
        'try { $1',
        'it ended the outer transaction',
      ],
    ],
    right: [
      ['looks for a then', 'result instanceof Promise', "typeof result?.then === 'function'"],
    ],
  },
  safeSettings: {
    file: 'state-store.ts',
    wrong: [
      ["keeps SQLite's defaults", "this.db.pragma('journal_mode = WAL');", '', 'loses a commit'],
      ['only turns WAL on', "this.db.pragma('synchronous = FULL');", '', 'loses a commit'],
      [
        'is safe with a rollback journal',
        /= WAL(.*?)= FULL/s,
        '= DELETE$1= EXTRA',
        'a reader blocked one',
      ],
    ],
    right: [['waits at the highest level', 'synchronous = FULL', 'synchronous = EXTRA']],
  },
  anyList: {
    file: 'state-store.ts',
    wrong: [
      ['runs the whole list', 'migrations.slice(version)', 'migrations', 'they are [ 0, 0, 1, 2 ]'],
      [
        "copies the example's UPDATE",
        /INSERT INTO schema_version.*?excluded.version(.*?)run\(owner, migrations.length/s,
        'UPDATE schema_version SET version = ? WHERE owner = ?$1run(migrations.length, owner',
        'An UPDATE never does',
      ],
      [
        'adds one',
        'run(owner, migrations.length)',
        'run(owner, version + 1)',
        'schema version 2, and not 3',
      ],
      [
        'has one schema version for all owners',
        /WHERE owner = \?(.*?)if \(version > migrations.length\)/s,
        'WHERE ? IS NOT NULL$1if (false)',
        'a schema version of its own',
      ],
      [
        'upgrades outside a transaction',
        /this.immediate\((\(db\) => \{\n *db.exec\(`CREATE.*?\n    \})\);/s,
        '($1)(this.db);',
        'All of it has to be kept',
      ],
      [
        'reads the schema version before its transaction',
        /(this.immediate\(\(db\) => \{\n *db.exec\(`CREATE.*?)const version = .*?;/s,
        `let version = 0;
        try { version = this.db.prepare('SELECT version FROM schema_version WHERE owner = ?').pluck().get(owner) ?? 0; } catch {}
        $1`,
        'The schema version that you read was out of date',
      ],
    ],
    right: [
      [
        'stores the number after each migration',
        'db.exec(step.sql);',
        "db.exec(step.sql).prepare('REPLACE INTO schema_version VALUES (?, ?)').run(owner, step.from + 1);",
      ],
    ],
  },
  anyAge: {
    file: 'state-store.ts',
    wrong: [
      [
        'still only makes the tables',
        "this.migrate('shop', SHOP_MIGRATIONS)",
        "this.db.exec(SHOP_TABLES.replace(/TABLE|TRIGGER/g, '$$& IF NOT EXISTS'))",
        'records no schema version',
      ],
      [
        'names another owner',
        "migrate('shop'",
        "migrate('lucy'",
        "the owner 'lucy', and not 'shop'",
      ],
      ['leaves out a semicolon', 'STRICT;', 'STRICT', 'a semicolon to end it'],
      ['has only the first migration', /\{ from: 1.*/, '', 'at schema version 1, and not 2'],
      ['gives the column no default', ' DEFAULT 0', '', 'refuses NULL'],
      ['lets the column be NULL', 'NOT NULL DEFAULT', 'DEFAULT', 'accepted NULL'],
      ['leaves old rows NULL', ' NOT NULL DEFAULT 0', '', 'the number 0 as its reorder_level'],
      [
        'names no columns in its upsert',
        'stock (sku, stock_tubs) VALUES',
        'stock VALUES',
        'Name the columns',
      ],
      [
        'opens a newer file',
        'version > migrations.length',
        'false',
        'Your store should throw UNSUPPORTED_SCHEMA',
      ],
      [
        'never writes the new version',
        'setVersion.run(owner, migrations.length);',
        '',
        'records no schema version',
      ],
    ],
    right: [['writes the version every time', 'if (version === migrations.length) return;', '']],
  },
  newGround: {
    file: 'state-store.ts',
    wrong: [
      [
        'sets the count after a duplicate',
        "if (outcome === 'duplicate') return outcome;",
        '',
        'Only a count that is news',
      ],
      [
        'returns early from a new event',
        "outcome === 'duplicate'",
        "outcome === 'appended'",
        'A new count should be stored',
      ],
      [
        'always says "appended"',
        "=== 'duplicate') return outcome",
        "=== 'duplicate') return 'appended'",
        "A retry should return 'duplicate'",
      ],
      [
        'still inserts without looking',
        'known === undefined',
        'true',
        "A retry should return 'duplicate'",
      ],
      [
        'takes a conflict for a duplicate',
        'if (sameJson(known, text)) ',
        '',
        'should be refused with EVENT_CONFLICT',
      ],
      ['compares the texts', 'sameJson(known, text)', 'known === text', 'in another spelling'],
      [
        'always counts vanilla',
        'setCount.run(sku,',
        "setCount.run('vanilla',",
        'A new count should be stored',
      ],
      [
        'hides a busy file',
        "this.db.exec('BEGIN IMMEDIATE');",
        "try { this.db.exec('BEGIN IMMEDIATE'); } catch { return undefined as T; }",
        'A store that cannot get the lock should let',
      ],
    ],
    right: [
      [
        'sets the count only for news',
        /if \(outcome === 'duplicate'\) return outcome;(.*)setCount.run/s,
        "$1 if (outcome === 'appended') setCount.run",
      ],
    ],
  },
};
