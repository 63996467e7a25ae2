import { BODY } from './answer.ts';
import type { Answers } from './answer.ts';

const FILE = 'snapshot-store.ts';
const LOADING = /const rows = this\.store\.read\((.*?\n {4}\})\);/s;
const LOOKING = /return store\.immediate\(\(db\) => \{\n\s+const rows = (.*?) as Row\[\];/s;
const FIELDS = 'return { goal, step, steps, memory, files };';

export const UNIT_D_PART_2: Answers = {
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
};
