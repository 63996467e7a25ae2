import { BODY } from './answer.ts';
import type { Answers } from './answer.ts';

export const UNIT_A: Answers = {
  firstRow: {
    wrong: [
      ['never runs it', '.run(sku, tubs)', '', 'Prepare an INSERT, and then call run() on it'],
      [
        'swaps the values',
        'run(sku, tubs)',
        'run(tubs, sku)',
        'Values fill the question marks from left',
      ],
      ['puts a ? in quotes', '(?, ?)', "(\\'?\\', ?)", 'has no quotes around it'],
      ['writes INSERT TO', 'INSERT INTO', 'INSERT TO', 'before it'],
      [
        'pastes the values in',
        BODY,
        "db.exec(`INSERT INTO stock VALUES ('${sku}', ${tubs})`);",
        'in the SQL for each value',
      ],
      [
        'pastes the name in double quotes',
        BODY,
        'db.exec(`INSERT INTO stock VALUES ("${sku}", ${tubs})`);',
        'before it',
      ],
      [
        'doubles the apostrophes by hand',
        BODY,
        "db.exec(`INSERT INTO stock VALUES ('${sku.replaceAll(\"'\", \"''\")}', ${tubs})`);",
        'the statement is the same for every product',
      ],
      [
        'pastes only the number',
        BODY,
        'db.prepare(`INSERT INTO stock VALUES (?, ${tubs})`).run(sku);',
        'the statement is the same for every product',
      ],
      ['always adds two tubs', 'run(sku, tubs)', 'run(sku, 2)', 'in the SQL for each value'],
      [
        'always adds vanilla',
        'run(sku, tubs)',
        "run('vanilla', tubs)",
        'in the SQL for each value',
      ],
      [
        "copies the example's DELETE too",
        'db.prepare',
        "db.exec('DELETE FROM stock'); db.prepare",
        'It takes only an INSERT, and no DELETE',
      ],
      ['calls all()', '.run(', '.all(', 'A statement that writes needs run()'],
    ],
    right: [
      [
        'names its parameters',
        BODY,
        "db.prepare('insert into stock values (:sku, :tubs)').run({ sku, tubs });",
      ],
      [
        'has the columns the other way round',
        BODY,
        "db.prepare('INSERT INTO stock (stock_tubs, sku) VALUES (?, ?)').run([tubs, sku]);",
      ],
    ],
  },
  readBack: {
    wrong: [
      ['does not sort', ' ORDER BY sku', '', 'The rows should be in order of sku'],
      ['does not rename', ' AS tubs', '', 'AS renames a column'],
      ['sorts by the count', 'BY sku', 'BY tubs', 'The rows should be in order of sku'],
      [
        'sorts by the count, downwards',
        'BY sku',
        'BY tubs DESC',
        'The rows should be in order of sku',
      ],
      ['sorts downwards', 'BY sku', 'BY sku DESC', 'The rows should be in order of sku'],
      ['gives only the first row', '.all()', '.get()', 'Return all() of a SELECT'],
      ['selects every column', 'sku, stock_tubs AS', '*, stock_tubs AS', 'AS renames a column'],
      ['returns nothing', 'return ', '', 'Return all() of a SELECT'],
      ['returns the statement', '.all()', '', 'Return all() of a SELECT'],
      [
        'leaves out what is sold out',
        'ORDER BY',
        'WHERE stock_tubs > 0 ORDER BY',
        'Return all() of a SELECT',
      ],
    ],
    right: [
      [
        'renames in TypeScript',
        BODY,
        "return db.prepare('SELECT * FROM stock ORDER BY sku ASC').all().map((row) => ({ tubs: row.stock_tubs, sku: row.sku }));",
      ],
      ['sorts by position', 'BY sku', 'BY 1'],
    ],
  },
  constraints: {
    wrong: [
      ['has an upper limit', '>= 0', 'BETWEEN 0 AND 999', 'There is no upper limit'],
      ['ignores a second row', 'PRIMARY KEY', 'PRIMARY KEY ON CONFLICT IGNORE', 'nobody was told'],
      ['has no NOT NULL', ' NOT NULL', '', 'Add NOT NULL'],
      ['is not STRICT', ') STRICT', ')', 'INTEGER is only a suggestion until the table'],
      ['refuses zero', '>= 0', '> 0', 'Any whole number from 0 up is fine'],
      ["keeps the example's 16", '>= 0', '>= 16', 'Any whole number from 0 up is fine'],
      ['has no key', ' PRIMARY KEY', '', 'Make sku the PRIMARY KEY'],
      ['has no CHECK', ' CHECK (stock_tubs >= 0)', '', 'Give stock_tubs a CHECK'],
      [
        'makes both columns the key',
        / PRIMARY KEY(.*>= 0\))/s,
        '$1, PRIMARY KEY (sku, stock_tubs)',
        'Make sku the PRIMARY KEY',
      ],
      [
        'makes the count unique too',
        'NOT NULL',
        'NOT NULL UNIQUE',
        'Only sku has to be different in every row',
      ],
      [
        'makes the count the key',
        / PRIMARY KEY(.*INTEGER)/s,
        '$1 PRIMARY KEY',
        'Make sku the PRIMARY KEY',
      ],
      ['counts in REAL', 'INTEGER', 'REAL', 'INTEGER is only a suggestion until the table'],
      ['refuses only −1', '>= 0', '!= -1', 'The CHECK has to refuse every count below 0'],
      ["keeps the example's table name", 'TABLE stock', 'TABLE staff', 'the table is stock'],
    ],
    right: [
      ['uses UNIQUE', 'PRIMARY KEY', 'NOT NULL UNIQUE'],
      [
        'checks the type itself',
        /KEY(.*)>= 0\)\n\) STRICT/s,
        "KEY NOT NULL$1> -1 AND typeof(stock_tubs) = 'integer'))",
      ],
    ],
  },
  firstTransaction: {
    wrong: [
      [
        'always rolls back in the catch',
        'if (db.inTransaction) ',
        '',
        'Roll back only if db.inTransaction',
      ],
      [
        'returns before COMMIT',
        'work(db);',
        'work(db); if (result) return result;',
        'COMMIT goes after work(db)',
      ],
      ['drops IMMEDIATE', 'BEGIN IMMEDIATE', 'BEGIN', 'Open with BEGIN IMMEDIATE'],
      [
        'commits before the work',
        /(const result .*)\n(.*COMMIT.*)/,
        '$2 $1',
        'On that path the transaction has to end',
      ],
      [
        'commits after the return',
        /(db.exec\('COMMIT.*)\n(.*)/,
        '$2 $1',
        'COMMIT goes after work(db)',
      ],
      ['rolls back after the throw', /(if \(db.inT.*)\n(.*)/, '$2 $1', 'Nothing ran ROLLBACK'],
      ['commits on both paths', 'ROLLBACK', 'COMMIT', 'On that path the transaction has to end'],
      ['rolls back on both paths', 'COMMIT', 'ROLLBACK', 'COMMIT goes after work(db)'],
      [
        'swallows the error',
        'throw error;',
        'return undefined as T;',
        'After ROLLBACK, throw it again',
      ],
      [
        'throws only if it rolled back',
        /if \(db.inTransaction\) (db.*\n.*)/,
        'if (db.inTransaction) { $1 } return undefined as T;',
        'Throw the error again whether or not you had',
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
    ],
    right: [
      ['rolls back in a finally', /catch \(error\) \{(.*)throw error;/s, 'finally {$1'],
      ['prepares its COMMIT', "db.exec('COMMIT')", "db.prepare('commit').run()"],
    ],
  },
  toolCount: {
    wrong: [
      [
        'makes up a random id',
        'result.callId',
        'String(Math.random())',
        "Use the tool call's own id",
      ],
      [
        'uses the time as the id',
        'result.callId',
        'String(Date.now())',
        "Use the tool call's own id",
      ],
      ['uses the sku as the id', 'result.callId', 'result.sku', "Use the tool call's own id"],
      ['uses a fixed id', 'result.callId', "'e1'", "Use the tool call's own id"],
      ["copies the example's id", 'result.callId', "'call-41'", "Use the tool call's own id"],
      [
        'makes the id of the sku and the count',
        'result.callId',
        '`${result.sku}-${result.tubs}`',
        "Use the tool call's own id",
      ],
      [
        'swaps the id and the sku',
        'result.callId, result.sku',
        'result.sku, result.callId',
        'Give recordStock() an event id',
      ],
      ['always records mango', 'result.sku', "'mango'", 'Give recordStock() an event id'],
      ['always records five', 'result.tubs', '5', 'Give recordStock() an event id'],
      [
        'skips a count of zero',
        'store.recordStock',
        'if (result.tubs) store.recordStock',
        'Give recordStock() an event id',
      ],
      [
        'only appends the event',
        BODY,
        'store.immediate(() => store.appendEvent(result.callId, result));',
        'Give recordStock() an event id',
      ],
    ],
    right: [
      [
        'takes the result apart',
        BODY,
        'const { callId, sku, tubs } = result; store.recordStock(callId, sku, tubs);',
      ],
      ['puts a word before the id', 'result.callId', '`count-${result.callId}`'],
    ],
  },
};
