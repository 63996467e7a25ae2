import { BODY } from './answer.ts';
import type { Answers } from './answer.ts';

const SATURDAY_ONLY = "AND day = 'Sat'";

export const UNIT_G: Answers = {
  leaving: {
    wrong: [
      ['never looks at changes', /if \(removed.*/, '', 'Nobody is called Anne'],
      ['objects to the wrong 0', 'removed.changes', 'passed.changes', 'Bo has no duties'],
      ['deletes first', /(const passed.*)\n(.*)/, '$2\n$1', 'pointed at nobody'],
      [
        "picks another person's duty too",
        'SET name = ? WHERE name = ?',
        'SET name = ? WHERE name = ? OR hours = 5',
        'CONSTRAINT_PRIMARYKEY',
      ],
      [
        'replaces a clashing duty',
        'UPDATE duties',
        'UPDATE OR REPLACE duties',
        'two duties on Saturday',
      ],
      ['returns the wrong count', 'return passed', 'return removed', 'should return 3'],
      ['keeps the leaver', 'DELETE FROM staff', 'UPDATE staff SET name = name', 'gone from staff'],
      [
        'commits between its writes',
        'const removed',
        "db.exec('COMMIT; BEGIN IMMEDIATE'); const removed",
        'half of the change',
      ],
    ],
    right: [
      [
        'looks first, and moves the duties one by one',
        BODY,
        `return store.immediate((db) => {
          if (!db.prepare('SELECT 1 FROM staff WHERE name = ?').get(leaver)) throw new Error('who?');
          const days = db.prepare('SELECT day FROM duties WHERE name = ?').pluck().all(leaver);
          for (const day of days)
            db.prepare('UPDATE duties SET name = ? WHERE day = ? AND name = ?').run(heir, day, leaver);
          db.prepare('DELETE FROM staff WHERE name = ?').run(leaver);
          return days.length;
        });`,
      ],
    ],
  },
  saturdayView: {
    wrong: [
      ['has a plain join', 'LEFT JOIN', 'JOIN', "[ 'Bo', '0102', 0 ]"],
      ['leaves the NULL', 'coalesce(hours, 0)', 'hours', 'with 0 hours'],
      [
        'sifts after the join',
        SATURDAY_ONLY,
        "WHERE day = 'Sat' OR day IS NULL",
        'Bo now works on Friday',
      ],
      ['takes every day', SATURDAY_ONLY, '', 'a row too many'],
      ['makes a table', 'CREATE VIEW', 'CREATE TABLE', 'has to follow'],
      ['makes a view for one connection', 'CREATE VIEW', 'CREATE TEMP VIEW', 'no such table'],
      ['does not say whose name', 'SELECT staff.name', 'SELECT name', 'ambiguous column name'],
    ],
    right: [
      [
        'has a subquery, and its columns in another order',
        /SELECT.*'Sat'/s,
        `SELECT phone, name, coalesce(
          (SELECT hours FROM duties WHERE day = 'Sat' AND duties.name = staff.name), 0) AS hours FROM staff`,
      ],
    ],
  },
  ownTables: {
    wrong: [
      ["shows today's rate", 'phone, pence', 'phone, pence_per_hour AS pence', 'had a rise'],
      [
        'copies the phone',
        /pence INTEGER NOT NULL,(.*)phone, pence(.*)crews VALUES \(\?, \?, \?\)'\).run\(party, name, pence/s,
        `pence INTEGER, phone TEXT,$1crews.phone, pence$2crews SELECT ?, name, ?, phone FROM staff WHERE name = ?').run(party, pence, name`,
        'new phone',
      ],
      [
        'loses an empty party in the second join',
        'LEFT JOIN staff',
        'JOIN staff',
        'p3 has no crew',
      ],
      [
        'lets a person work one party only',
        'KEY (party, name)',
        'KEY (name)',
        'should not have thrown',
      ],
      ['has no key for a crew', /,\s+PRIMARY KEY \(party, name\)/, '', 'Bo is named twice'],
      [
        'ignores a used id',
        'INSERT INTO parties',
        'INSERT OR IGNORE INTO parties',
        'p1 is booked already',
      ],
      ['skips an unknown name', /throw new Error.*/, 'continue;', 'Nobody is called Anne'],
      [
        'commits the party first',
        'for (const',
        "db.exec('COMMIT; BEGIN IMMEDIATE'); for (const",
        'half of a change',
      ],
    ],
    right: [
      [
        'has one table, and no keys',
        /const PARTIES.*(?=\n\nexercise)/s,
        `const PARTIES = \`CREATE TABLE jobs (id TEXT, place TEXT, who TEXT, rate INTEGER);
          CREATE VIEW party_sheet AS SELECT id AS party, place AS address, who AS name, phone, rate AS pence
          FROM jobs LEFT JOIN staff ON name = who\`;
        const book = (store, party, address, names) => store.immediate((db) => {
          if (db.prepare('SELECT 1 FROM jobs WHERE id = ?').get(party)) throw new Error('booked');
          if (new Set(names).size < names.length) throw new Error('twice');
          const add = db.prepare('INSERT INTO jobs SELECT ?, ?, name, pence_per_hour FROM staff WHERE name = ?');
          for (const name of names) if (!add.run(party, address, name).changes) throw new Error('who?');
          if (names.length === 0) db.prepare('INSERT INTO jobs VALUES (?, ?, NULL, NULL)').run(party, address);
        });`,
      ],
    ],
  },
};
