import type { Answers } from './answer.ts';
import { UNIT_F } from './unit-f.ts';

const WRITE_AND_TEST = /(db\.prepare\('INSERT.*?\n).*?(if \(bytesInUse\(\))(.*?\n)/s;

export const UNIT_F_PART_2: Answers = {
  stillPolite: UNIT_F.politeSweep,
  photoLimit: {
    wrong: [
      ['measures before it writes', WRITE_AND_TEST, '$2$3$1', "doesn't fit"],
      ["adds the photo's length", WRITE_AND_TEST, '$2 + bytes.length$3$1', 'fits, and was refused'],
      ['counts the free pages', " - pragma('freelist_count')", '', 'fits, and was refused'],
      ['wants a byte to spare', '> maxBytes', '>= maxBytes', 'fits, and was refused'],
      ['keeps the old photo', 'OR REPLACE', 'OR IGNORE', 'fits, and was refused'],
      [
        'refuses after the commit',
        /if \((bytesInUse.*?)\) (throw.*?\n) {2}\}\);/s,
        'return () => { if ($1) $2 }; })();',
        'A refusal changed the file',
      ],
      [
        'has no transaction',
        'store.immediate(',
        '((work) => work(store.read((db) => db)))(',
        'A refusal changed the file',
      ],
    ],
    right: [
      [
        'deletes the old photo first',
        "db.prepare('INSERT OR REPLACE",
        "db.prepare('DELETE FROM photos WHERE name = ?').run(name); db.prepare('INSERT",
      ],
      [
        'uses an upsert',
        /OR REPLACE (.*?)'/,
        "$1 ON CONFLICT DO UPDATE SET bytes = excluded.bytes'",
      ],
    ],
  },
};
