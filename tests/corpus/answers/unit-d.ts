import { BODY } from './answer.ts';
import type { Answers } from './answer.ts';

const FILE = 'snapshot-store.ts';
const SAVING = /this\.store\.immediate\(\(db\) => \{.*?\n {4}\}\);/s;
const HIGHEST =
  "db.prepare('SELECT max(number) FROM snapshots WHERE run_id = ?').pluck().get(runId)";

const inTwoTransactions = (first: string, verb: string): string => `
  const highest = this.store.${first}((db) => ${HIGHEST});
  this.store.immediate((db) => db.prepare('${verb} INTO snapshots VALUES (?, ?, ?, ?)')
    .run(runId, highest + 1, body, checksum));`;

const LOADING = /const rows = this\.store\.read\((.*?\n {4}\})\);/s;
const LOOKING = /return store\.immediate\(\(db\) => \{\n\s+const rows = (.*?) as Row\[\];/s;
const SECOND_LOOK = /const theirs = .*\n.*\n/;

const KEY = 'PRIMARY KEY (run_id, number)';
const FIELDS = 'return { goal, step, steps, memory, files };';

export const UNIT_D: Answers = {
  snapshotsTable: {
    file: FILE,
    wrong: [
      [
        'has no rules',
        /CREATE TABLE.*?STRICT/s,
        'CREATE TABLE snapshots (run_id TEXT, number INTEGER, body TEXT, checksum TEXT)',
        'did not refuse a second number 1',
      ],
      [
        'makes the number unique',
        'number INTEGER',
        'number INTEGER UNIQUE',
        "refused another run's number 1",
      ],
      ['has the run for its key', KEY, 'PRIMARY KEY (run_id)', "refused menu's number 2"],
      ['has the checksum for its key', KEY, 'PRIMARY KEY (checksum)', 'in the same state'],
      ['has too wide a key', KEY, 'PRIMARY KEY (run_id, number, checksum)', 'a second number 1'],
      ['replaces a row', KEY, `${KEY} ON CONFLICT REPLACE`, 'a second number 1'],
      ['allows a missing body', 'body TEXT NOT NULL', 'body TEXT', 'with no body'],
      ['is not strict', ') STRICT', ')', "number is 'four'"],
      ['allows fractions', 'number INTEGER', 'number REAL', 'number is 4.5'],
      ['allows any body', 'body TEXT', 'body ANY', 'body is bytes'],
      ['misnames a column', 'checksum TEXT', 'hash TEXT', 'no column called checksum'],
      ['makes no table', /store\.migrate\(.*/, '', 'no table called snapshots'],
    ],
    right: [['has a unique pair, the other way round', KEY, 'UNIQUE (number, run_id)']],
  },
  sameSnapshotBack: {
    file: FILE,
    wrong: [
      ['returns the whole body', FIELDS, 'return JSON.parse(body);', 'has version in it'],
      ['forgets the files', FIELDS, 'return { goal, step, steps, memory };', 'differ in files'],
      [
        'returns the bare snapshot',
        '{ snapshot: deserialize(body), skipped }',
        'deserialize(body)',
        'gave no snapshot',
      ],
    ],
    right: [
      [
        'takes the format version out',
        FIELDS,
        'const { version: _, ...rest } = JSON.parse(body); return rest;',
      ],
    ],
  },
  twoSavers: {
    file: FILE,
    wrong: [
      [
        'finds the number in read()',
        SAVING,
        inTwoTransactions('read', 'INSERT'),
        'took the number',
      ],
      ['takes the lock twice', SAVING, inTwoTransactions('immediate', 'INSERT'), 'took the number'],
      ['replaces', SAVING, inTwoTransactions('read', 'REPLACE'), 'is not in the file'],
      ['ignores', SAVING, inTwoTransactions('read', 'INSERT OR IGNORE'), 'is not in the file'],
      ['writes in read()', 'this.store.immediate(', 'this.store.read(', 'without the write lock'],
      ['numbers from 0', 'highest + 1', 'highest', 'checker step 1'],
    ],
    right: [
      [
        'numbers the row in its INSERT',
        SAVING,
        `this.store.immediate((db) => db.prepare(\`INSERT INTO snapshots
          SELECT ?, coalesce(max(number), 0) + 1, ?, ? FROM snapshots WHERE run_id = ?\`)
          .run(runId, body, checksum, runId));`,
      ],
    ],
  },
  loadBesideWriter: {
    file: FILE,
    wrong: [
      ['takes the write lock', 'this.store.read(', 'this.store.immediate(', 'nothing to write'],
      [
        'takes a busy file for an empty one',
        LOADING,
        'let rows = []; try { rows = this.store.immediate($1); } catch {}',
        'must not change the answer',
      ],
      ['gives the oldest', 'number DESC', 'number', 'did not return it'],
      [
        'returns the bare snapshot',
        '{ snapshot: deserialize(body), skipped }',
        'deserialize(body)',
        'checker step 2',
      ],
    ],
    right: [['sorts in TypeScript', /number DESC(.*\n.*all\(runId\))/, 'number$1.reverse()']],
  },
  moveToArchive: {
    wrong: [
      ['only deletes', /for \(const row of old\).*/, '', 'in archive and nowhere else'],
      ['only copies', /db\.prepare\('DELETE.*/, '', 'in archive and nowhere else'],
      ['keeps two', '[2]', '[1]', '3 to 5 where they were'],
      ["deletes other runs' rows", 'run_id = ? AND', '? IS NOT NULL AND', "other run's rows"],
      [
        'subtracts from the highest',
        /const third = .*/,
        'const third = { number: rows[0].number - 2 };',
        'can have gaps',
      ],
      ['counts damaged rows', /rows\.filter.*\[2\]/, 'rows[2]', 'third-newest undamaged'],
      [
        'mends the checksum',
        'row.body, row.checksum)',
        'row.body, sha256(row.body))',
        'checksum stays',
      ],
      [
        'makes do with two',
        /(rows\.filter.*)\[2\]/,
        '$1.slice(0, 3).at(-1)',
        'nothing should move',
      ],
      ['counts every row', 'return old.length', 'return rows.length', 'how many rows it moved'],
      [
        'deletes in a second transaction',
        /return (store\.immediate.*)(db\.prepare\('DELETE.*?;)\s+return old\.length;\s+\}\);/s,
        `const done = $1 return { third, old }; });
        if (!done) return 0;
        const { third, old } = done;
        store.immediate((db) => { $2 });
        return old.length;`,
        'half made',
      ],
      [
        'swallows an error',
        /(return store\.immediate.*\}\);)\n\}/s,
        'try { $1 } catch { return 0; }\n}',
        'was not told',
      ],
      ['does it all in read()', 'store.immediate', 'store.read', 'without the write lock'],
      [
        'looks before it locks',
        LOOKING,
        'const rows = store.read((db) => $1); return store.immediate((db) => {',
        'acted on what it had seen',
      ],
    ],
    right: [
      [
        'finds the third in read(), and lets SQL move whatever is still older',
        BODY,
        `const third = store
          .read((db) => db.prepare('SELECT * FROM snapshots WHERE run_id = ? ORDER BY number').all(runId))
          .filter((row) => sha256(row.body) === row.checksum).at(-3);
        const old = 'FROM snapshots WHERE run_id = ? AND number < ?';
        return third ? store.immediate((db) => {
          db.prepare('INSERT INTO archive SELECT * ' + old).run(runId, third.number);
          return db.prepare('DELETE ' + old).run(runId, third.number).changes;
        }) : 0;`,
      ],
    ],
  },
  sharedNotes: {
    wrong: [
      ['stores nothing', /db\.prepare\('INSERT.*/, '', 'should be stored'],
      ['hashes the path', 'sha256(bytes)', 'sha256(path)', "hash of the file's bytes"],
      ['hashes the text', 'sha256(bytes)', 'sha256(bytes.toString())', 'turned into text'],
      [
        'reads the file again',
        'run(hash,',
        'run(sha256(readFileSync(path)),',
        'hash of the old bytes',
      ],
      [
        'studies a second reading',
        'bytes.toString()',
        "readFileSync(path, 'utf8')",
        'How many times was the file read',
      ],
      ['always studies', 'if (known !== undefined) return known;', '', 'studied again'],
      ['takes empty notes for none', 'known !== undefined', 'known', 'studied again'],
      ['looks under the write lock', 'store.read', 'store.immediate', 'needed the write lock'],
      [
        'studies under the write lock',
        /(const mine = .*)\n(.*\n)/,
        '$2$1\n',
        'for as long as study ran',
      ],
      ['never looks again', SECOND_LOOK, '', 'had some by the time it wrote'],
      ['replaces', /const theirs = .*?INSERT/s, "db.prepare('REPLACE", 'should have stayed'],
      [
        'ignores',
        /const theirs = .*?INSERT/s,
        "db.prepare('INSERT OR IGNORE",
        'was not given them',
      ],
      ['writes in read()', 'store.immediate', 'store.read', 'without the write lock'],
      [
        'looks again before it locks',
        /(return store\.immediate.*\n)\s+const theirs = (.*);\n(.*\n)/,
        'const theirs = store.read((db) => $2);\n$3$1',
        'had some by the time it wrote',
      ],
    ],
    right: [
      [
        'inserts if it can, and returns what is there',
        /const theirs = .*return mine;/s,
        `db.prepare('INSERT INTO studies VALUES (?, ?) ON CONFLICT DO NOTHING').run(hash, mine);
        return db.prepare(find).pluck().get(hash);`,
      ],
    ],
  },
};
