import { BODY } from './answer.ts';
import type { Answers } from './answer.ts';

export const UNIT_B: Answers = {
  catchIt: {
    wrong: [
      ['never throws', /throw .*/, '', 'Your work should then throw'],
      [
        'leaves vanilla out of quotes',
        "?').run(9, 'vanilla')",
        "vanilla').run(9)",
        "SQL's text goes in single quotes",
      ],
      [
        'has no WHERE',
        " WHERE sku = ?').run(9, 'vanilla')",
        "').run(9)",
        'An UPDATE changes every row',
      ],
      [
        'has a WHERE that is always true',
        "?').run(9, 'vanilla')",
        "sku').run(9)",
        'An UPDATE changes every row',
      ],
      [
        'picks the row by its count',
        "sku = ?').run(9, 'vanilla')",
        "stock_tubs = ?').run(9, 2)",
        'An UPDATE changes every row',
      ],
      ["keeps the example's fig", "'vanilla'", "'fig'", 'Your work should first set vanilla to 9'],
      ["keeps the example's 3", 'run(9', 'run(3', 'Your work should first set vanilla to 9'],
      [
        'adds nine',
        'stock_tubs = ?',
        'stock_tubs = stock_tubs + ?',
        'Your work should first set vanilla to 9',
      ],
      ['throws first', /(db.prepare.*)\n(.*)/, '$2 $1', 'Your work should first set vanilla to 9'],
      ['returns the error', 'throw new', 'return new', 'Your work should then throw'],
      [
        'adds the event too',
        'throw new',
        "db.exec(\"INSERT INTO events VALUES ('e2', '{}')\"); throw new",
        'Your work should then throw',
      ],
      [
        'commits by itself',
        'throw new',
        "db.exec('COMMIT'); throw new",
        'Leave COMMIT and ROLLBACK to the store',
      ],
      [
        'throws only through a slip of its own',
        /throw .*/,
        "db.exec('THROW');",
        'Cause the failure on purpose',
      ],
      [
        'inserts a second vanilla',
        /db.prepare.*/,
        'db.exec("INSERT INTO stock VALUES (\'vanilla\', 9)");',
        'Your work should first set vanilla to 9',
      ],
    ],
    right: [
      [
        'uses exec',
        /db.prepare.*/,
        'db.exec("update stock set stock_tubs = 9 where sku = \'vanilla\'");',
      ],
      [
        'upserts, and throws a StoreError',
        BODY,
        "db.exec(\"INSERT INTO stock (sku, stock_tubs) VALUES ('vanilla', 9) ON CONFLICT (sku) DO UPDATE SET stock_tubs = 9\"); throw new StoreError('OOPS', 'no');",
      ],
    ],
  },
  appendOnly: {
    wrong: [
      [
        'has no IF NOT EXISTS',
        'IF NOT EXISTS events_no_delete',
        'events_no_delete',
        'The shop opens every morning',
      ],
      [
        "keeps the first trigger's name",
        'events_no_delete',
        'events_no_update',
        'It takes a trigger BEFORE DELETE ON events',
      ],
      [
        'copies the trigger unchanged but for its name',
        'BEFORE DELETE',
        'BEFORE UPDATE',
        'It takes a trigger BEFORE DELETE ON events',
      ],
      [
        'guards the other table',
        'DELETE ON events',
        'DELETE ON stock',
        'It takes a trigger BEFORE DELETE ON events',
      ],
      ['writes DELETE FROM', 'DELETE ON', 'DELETE FROM', 'before it'],
      [
        'changes the first trigger, and adds none',
        /CREATE TRIGGER IF NOT EXISTS events_no_update.*?END;/s,
        '',
        'It takes a trigger BEFORE UPDATE ON events',
      ],
      [
        'drops the second trigger',
        /CREATE TRIGGER IF NOT EXISTS events_no_replace.*?END;/s,
        '',
        'It takes a trigger BEFORE INSERT ON events',
      ],
      [
        'copies the WHEN too',
        'DELETE ON events',
        'DELETE ON events WHEN NEW.event_id IN (SELECT event_id FROM events)',
        'A DELETE has no NEW row',
      ],
      [
        'guards only e1',
        'DELETE ON events',
        "DELETE ON events WHEN OLD.event_id = 'e1'",
        'The trigger has to guard every event',
      ],
      ['refuses every INSERT', /WHEN NEW.*/, '', 'A new event has to be let in'],
      [
        'ignores the DELETE in silence',
        /(DELETE ON events\n.*RAISE\().*?\)/,
        '$1IGNORE)',
        'Fail the statement, with RAISE(ABORT, …)',
      ],
      [
        'selects a message, and raises nothing',
        /(DELETE ON events\n.*)RAISE\(ABORT,/,
        '$1(',
        'It takes a trigger BEFORE DELETE ON events',
      ],
    ],
    right: [
      ['raises afterwards', 'BEFORE DELETE', 'AFTER DELETE'],
      [
        'has its own name and words',
        /events_no_delete(.*\n.*)events are append-only/,
        'keep_history$1no deleting',
      ],
    ],
  },
  boundary: {
    wrong: [
      [
        'always rolls back in the catch',
        'if (db.inTransaction) db.',
        'db.',
        'Roll back only if db.inTransaction',
      ],
      [
        'throws only if it rolled back',
        /if \(db.inTransaction\) (db.*\n.*)/,
        'if (db.inTransaction) { $1 } return undefined as T;',
        'Throw the error again whether or not you had',
      ],
      [
        'keeps the finally',
        'throw error;',
        "throw error; } finally { db.exec('COMMIT');",
        'Does a finally still run COMMIT',
      ],
      [
        'commits above the promise guard',
        /(if \(result .*)\n(.*COMMIT.*)/,
        '$2 $1',
        'COMMIT goes below the promise guard',
      ],
      [
        'moves the first guard into the try',
        /(if \(db.inTransaction\) throw .*)\n(.*)\n.*/,
        'try { $1 $2',
        'That guard goes above BEGIN',
      ],
      [
        'never rolls back',
        "if (db.inTransaction) db.exec('ROLLBACK');",
        '',
        'Nothing ran ROLLBACK',
      ],
      [
        'swallows the error',
        'throw error;',
        'return undefined as T;',
        'After ROLLBACK, throw it again',
      ],
      [
        'commits below the try',
        /db.exec\('COMMIT'\);(.*throw error;\n  \})/s,
        "$1 finally { if (db.inTransaction) db.exec('COMMIT'); }",
        'Put it inside the try',
      ],
      ['has no promise guard', /if \(result inst.*/, '', 'COMMIT goes below the promise guard'],
      [
        'has no guard against nesting',
        /if \(db.inTransaction\) throw.*/,
        '',
        'That guard goes above BEGIN',
      ],
      [
        'wraps the error',
        'throw error',
        "throw new StoreError('FAILED', String(error))",
        'After ROLLBACK, throw it again',
      ],
      [
        'copies the error',
        'throw error',
        'throw Object.assign(new Error(error.message), { code: error.code })',
        'After ROLLBACK, throw it again',
      ],
      [
        'asks the opposite',
        "if (db.inTransaction) db.exec('ROLL",
        "if (!db.inTransaction) db.exec('ROLL",
        'Nothing ran ROLLBACK',
      ],
      [
        'runs the work twice',
        'return result',
        'return work(db)',
        'Keep what it returns, and return that',
      ],
      [
        'loses the result',
        'return result',
        'return undefined as T',
        'Keep what work returned in a variable',
      ],
      ['drops IMMEDIATE', 'BEGIN IMMEDIATE', 'BEGIN', 'Open with BEGIN IMMEDIATE'],
    ],
    right: [
      ['rolls back in a finally', /catch \(error\) \{(.*)throw error;/s, 'finally {$1'],
      [
        'lets a second ROLLBACK fail',
        "if (db.inTransaction) db.exec('ROLLBACK');",
        "try { db.exec('ROLLBACK'); } catch {}",
      ],
    ],
  },
  stepsDue: {
    wrong: [
      [
        'runs only the last step on an old file',
        'slice(version)',
        'slice(version ? -1 : 0)',
        'Two steps were due',
      ],
      [
        'refuses only the next version',
        '> migrations.length',
        '=== migrations.length + 1',
        'however much greater',
      ],
      ['runs every step', '.slice(version)', '', 'Skip the steps that the file has had'],
      [
        'refuses a file that is up to date',
        'version > migrations',
        'version >= migrations',
        'A version equal to the length of the list',
      ],
      [
        'refuses every other version',
        'version > migrations',
        'version !== migrations',
        'Refuse only a version that is greater than',
      ],
      [
        'refuses an old file',
        'version > migrations',
        'version < migrations',
        'Refuse only a version that is greater than',
      ],
      [
        'takes 2 for the newest version',
        'version > migrations.length',
        'version > 2',
        'A version equal to the length of the list',
      ],
      [
        'skips one step too many',
        'slice(version)',
        'slice(version + 1)',
        'Give the sql of each to db.exec()',
      ],
      [
        'skips one step too few',
        'slice(version)',
        'slice(version - 1)',
        'Give the sql of each to db.exec()',
      ],
      [
        'runs only the steps that it has had',
        'slice(version)',
        'slice(0, version)',
        'Give the sql of each to db.exec()',
      ],
      [
        'runs only the next step',
        'slice(version)',
        'filter(({ from }) => from === version)',
        'Give the sql of each to db.exec()',
      ],
      [
        'skips only the last step that it had',
        'slice(version)',
        'filter(({ from }) => from !== version - 1)',
        'Skip the steps that the file has had',
      ],
      [
        'skips only the first step',
        'slice(version)',
        'slice(version ? 1 : 0)',
        'Skip the steps that the file has had',
      ],
      ['uses splice', 'slice(version)', 'splice(version)', 'Leave the list as it is'],
      ['returns from a newer file in silence', /throw .*/, 'return;', 'Before writing anything'],
      [
        'throws a plain Error',
        "StoreError('UNSUPPORTED_SCHEMA',",
        "Error('UNSUPPORTED_SCHEMA' +",
        'Before writing anything',
      ],
      [
        'hides the errors of old steps',
        'migrations.slice(version)) db.exec(step.sql);',
        'migrations) try { db.exec(step.sql); } catch {}',
        'Skip the steps that the file has had',
      ],
      [
        'refuses only after it has written',
        /(if \(version >.*?\n  \})(.*length\);)/s,
        '$2 $1',
        'Before writing anything',
      ],
    ],
    right: [
      ['goes by `from`', 'slice(version)', 'filter(({ from }) => from >= version)'],
      [
        'counts',
        /for \(const step.*/,
        'for (let at = version; at < migrations.length; at++) db.exec(migrations[at].sql);',
      ],
    ],
  },
  threeFates: {
    wrong: [
      [
        'compares only the counts',
        'sameJson(known, text)',
        'JSON.parse(known).tubs === JSON.parse(text).tubs',
        'Any difference is a conflict',
      ],
      ['compares the texts', 'sameJson(known, text)', 'known === text', 'Compare with sameJson()'],
      [
        'calls every known id a duplicate',
        'if (sameJson(known, text)) ',
        '',
        'A known id with another payload should throw',
      ],
      ['calls every known id a conflict', /if \(sameJson.*/, '', 'Look before you insert'],
      [
        'has the two the wrong way round',
        'if (sameJson',
        'if (!sameJson',
        'Look before you insert',
      ],
      [
        'compares parsed objects with ===',
        'sameJson(known, text)',
        'JSON.parse(known) === JSON.parse(text)',
        'Look before you insert',
      ],
      [
        'compares a text with itself',
        'sameJson(known, text)',
        'sameJson(text, text)',
        'A known id with another payload should throw',
      ],
      ['asks for null', '!== undefined', '!== null', 'A new id is inserted'],
      [
        'leaves the conflict to SQLite',
        /throw .*/,
        '',
        'A known id with another payload should throw',
      ],
      [
        'returns the error',
        'throw new',
        'return new',
        'A known id with another payload should throw',
      ],
      [
        'throws a plain Error',
        "StoreError('EVENT_CONFLICT',",
        "Error('EVENT_CONFLICT' +",
        'A known id with another payload should throw',
      ],
      [
        'says "appended" of a duplicate',
        "return 'duplicate'",
        "return 'appended'",
        'Look before you insert',
      ],
    ],
    right: [
      [
        'has two flat ifs',
        /if \(known !== .*?\n  \}/s,
        "if (known && !sameJson(text, known)) throw new StoreError('EVENT_CONFLICT', 'no'); if (known) return 'duplicate';",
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
      ['has only the first step', /\{ from: 1.*/, '', 'Does initialize() call migrate()'],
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
        'migrate() has to call upgrade inside',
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
        'Return before setting the count',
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
        "A replay should return 'duplicate'",
      ],
      [
        'still inserts without looking',
        'known === undefined',
        'true',
        "A replay should return 'duplicate'",
      ],
      [
        'takes a conflict for a duplicate',
        'if (sameJson(known, text)) ',
        '',
        'Does appendEvent() call your appendOnce',
      ],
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
