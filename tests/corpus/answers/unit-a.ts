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
  openAndRead: {
    file: 'state-store.ts',
    wrong: [
      ['leaves out the alias', 'stock_tubs AS tubs', 'stock_tubs', 'gets its name from the SELECT'],
      ['sorts by the count', 'ORDER BY sku', 'ORDER BY tubs', 'not in order of sku'],
      ['reads one row', 'listStock.all()', 'listStock.get()', 'a list of three'],
      ['makes no events table', /CREATE TABLE events.*END;/s, '', 'no table called events'],
      [
        'makes its tables every morning',
        "this.migrate('shop', SHOP_MIGRATIONS)",
        'this.db.exec(SHOP_TABLES)',
        'that the file has already',
      ],
      ["keeps the example's wait", 'options.busyTimeoutMs ?? 1000', '500', 'wait for 1000 ms'],
      ['takes 0 for no answer', '?? 1000', '|| 1000', 'wait for 0 ms'],
      ['never closes', 'this.db.close();', '', 'still open'],
    ],
    right: [['orders by the first column', 'ORDER BY sku', 'ORDER BY 1']],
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
  sale: {
    wrong: [
      ['stores the sale as the count', 'stock_tubs - ?', '?', 'so 5 should be left'],
      [
        'records a count',
        BODY,
        'store.recordStock(saleId, sku, store.readStock().find((row) => row.sku === sku).tubs - tubs);',
        'whose payload is',
      ],
      [
        'appends outside the transaction',
        /(store.immediate.*)\n(.*)/,
        '$2 $1',
        'no transaction was open',
      ],
      ['stores no event', /store.appendEvent.*/, '', 'should have an event s1'],
      ['takes from every flavour', 'sku = ?', '? IS NOT NULL', 'changed another flavour'],
      ['keeps the last tub', "sku = ?'", "sku = ? AND stock_tubs != 4'", 'may sell her last tub'],
      ['stops at zero', 'stock_tubs - ?', 'max(stock_tubs - ?, 0)', "hasn't got 8 vanilla"],
      [
        'commits the event first',
        'sold: tubs });',
        'sold: tubs }); }); store.immediate((db) => {',
        'left something in the file',
      ],
      [
        'commits the event afterwards',
        /(store.appendEvent.*?;)(.*\n  \}\);)/s,
        '$2 store.immediate(() => { $1 });',
        'kept together or not at all',
      ],
      [
        'hides a failed event',
        /store.appendEvent.*/,
        'try { $& } catch {}',
        'was told that all is well',
      ],
      [
        'reads the count before its transaction',
        /(store.immediate.*)stock_tubs - \?(.*)run\(tubs/s,
        'const had = store.readStock().find((row) => row.sku === sku)?.tubs ?? 0; $1?$2run(had - tubs',
        'The count that you read was out of date',
      ],
    ],
    right: [
      [
        'reads, decides and writes inside the transaction',
        BODY,
        `store.immediate((db) => {
          const had = store.readStock().find((row) => row.sku === sku)?.tubs;
          if (had === undefined || had < tubs) throw new Error('not enough');
          db.prepare('UPDATE stock SET stock_tubs = ? WHERE sku = ?').run(had - tubs, sku);
          store.appendEvent(saleId, { sold: tubs, sku });
        });`,
      ],
    ],
  },
};
