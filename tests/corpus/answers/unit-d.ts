import type { Answers } from './answer.ts';

const FILE = 'snapshot-store.ts';
const SAVING = /this\.store\.immediate\(\(db\) => \{.*?\n {4}\}\);/s;
const HIGHEST =
  "db.prepare('SELECT max(number) FROM snapshots WHERE run_id = ?').pluck().get(runId)";

const inTwoTransactions = (first: string, verb: string): string => `
  const highest = this.store.${first}((db) => ${HIGHEST});
  this.store.immediate((db) => db.prepare('${verb} INTO snapshots VALUES (?, ?, ?, ?)')
    .run(runId, highest + 1, body, checksum));`;

const KEY = 'PRIMARY KEY (run_id, number)';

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
  noCopies: {
    wrong: [
      ['always adds a row', /if \(newest\?.*/, '', 'nothing should change'],
      ['trusts the checksum', 'newest?.body === body && newest.', 'newest?.', 'body is damaged'],
      ['looks only at the body', ' && newest.checksum === checksum', '', 'checksum is damaged'],
      ['takes the oldest row', 'number DESC', 'number', 'add row 5'],
      ['looks at every run', 'WHERE run_id = ?', 'WHERE ? IS NOT NULL', 'nothing should change'],
      ['returns nothing', 'return number;', '', "that row's number"],
      [
        'looks before it has the lock',
        /return store\.immediate\(\(db\) => \{(.*?undefined;)/s,
        'const newest = store.read((db) => { $1 return newest; }); return store.immediate((db) => {',
        'race condition',
      ],
      ['writes in read()', 'store.immediate', 'store.read', 'without the write lock'],
    ],
    right: [
      [
        'hashes the stored body',
        'newest?.body === body',
        'newest && sha256(newest.body) === checksum',
      ],
    ],
  },
};
