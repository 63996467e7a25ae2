import type { Answers } from './answer.ts';

const SECOND_LOOK = /const theirs = .*\n.*\n/;

export const UNIT_D_PART_3: Answers = {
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
