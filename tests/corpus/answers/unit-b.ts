import type { Answers } from './answer.ts';

const LOOK_UP = /const findLast.*?undefined;/s;

export const UNIT_B: Answers = {
  lateCount: {
    wrong: [
      ['takes every count', /if \(last !==.*/, '', 'A late count wound the shelf back'],
      [
        'nests recordStock',
        'const findLast',
        "store.recordStock('x', sku, tubs); $&",
        'begun inside another',
      ],
      ['keeps the earliest', 'last > countedAt', 'last < countedAt', 'This count is the latest'],
      ['keeps only the first time', 'at = excluded.at', 'at = at', 'A late count wound the shelf'],
      [
        'remembers the time of a late count',
        /(if \(last !==.*?;)(.*?countedAt\);)/s,
        '$2 $1',
        'A second late count',
      ],
      [
        'has one time for the whole shop',
        'at FROM last_count WHERE sku = ?',
        'max(at) FROM last_count WHERE ? IS NOT NULL',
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
        /(function recordCount.*)const findLast.*?undefined;/s,
        'const times = new Map(); $1 const last = times.get(sku); times.set(sku, Math.max(last ?? 0, countedAt));',
        'Is a time kept in a variable',
      ],
      [
        'hides a conflict',
        /if \(store.append.*/,
        'try { $& } catch { return; }',
        'refused with EVENT_CONFLICT',
      ],
      [
        'commits the event by itself',
        "=== 'duplicate') return;",
        '$& }); store.immediate((db) => {',
        'kept together or not at all',
      ],
      [
        'reads the time in a transaction of its own',
        /(store.immediate.*?)(const findLast.*?undefined;)/s,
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
        'keeps the time in a column of stock',
        /CREATE TABLE last_count.*?STRICT(.*)const findLast.*run\(sku, tubs\);/s,
        'ALTER TABLE stock ADD COLUMN at INTEGER NOT NULL DEFAULT 0$1 db.prepare(`INSERT INTO stock (sku, stock_tubs, at) VALUES (?, ?, ?) ON CONFLICT (sku) DO UPDATE SET stock_tubs = excluded.stock_tubs, at = excluded.at WHERE excluded.at > at`).run(sku, tubs, countedAt);',
      ],
    ],
  },
};

/** These two try the learner's file, so their answers are edits of solutions/state-store.ts. */
export const UNIT_B_STORES: Answers = {
  twoFiles: {
    file: 'state-store.ts',
    wrong: [
      [
        'still only makes the tables',
        "this.migrate('shop', SHOP_MIGRATIONS)",
        "this.db.exec(SHOP_TABLES.replace(/TABLE|TRIGGER/g, '$$& IF NOT EXISTS'))",
        'Does initialize() call migrate()',
      ],
      [
        'names another owner',
        "migrate('shop'",
        "migrate('lucy'",
        'Does initialize() name that owner',
      ],
      ['has only the first migration', /\{ from: 1.*/, '', 'Does initialize() call migrate()'],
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
        'Does initialize() call migrate()',
      ],
      [
        'upgrades outside a transaction',
        /this.immediate\((\(db\) => \{\n *db.exec\(`CREATE.*?\n    \})\);/s,
        '($1)(this.db);',
        'All of an upgrade has to be kept',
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
