import { BODY } from './answer.ts';
import type { Answers } from './answer.ts';

const QUERY = /SELECT staff.name.*GROUP BY staff.name, pence_per_hour/s;
const twoJoins = (distinct: string): string => `
  SELECT staff.name, coalesce(sum(${distinct} hours), 0) AS hours,
    coalesce(sum(${distinct} hours), 0) * pence_per_hour - coalesce(sum(${distinct} pence), 0) AS pence
  FROM staff LEFT JOIN duties USING (name) LEFT JOIN advances USING (name) GROUP BY staff.name`;

const POT = 'SELECT coalesce(sum(pence), 0) FROM tips WHERE day = ?';

export const UNIT_G_PART_2: Answers = {
  wagesView: {
    wrong: [
      ['joins both tables', QUERY, twoJoins(''), 'each of the five counts once'],
      ['sums distinct values', QUERY, twoJoins('DISTINCT'), 'they all count'],
      ['has a plain join', 'LEFT JOIN', 'JOIN', "[ 'Bo', 0, 0 ]"],
      ['subtracts a NULL', 'coalesce(sum(pence), 0)', 'sum(pence)', 'counts as 0'],
      [
        'turns a NULL into 0 too late',
        /coalesce\(sum\(hours\), 0\) (\* pence_per_hour.*) AS pence/s,
        'coalesce(sum(hours) $1, 0) AS pence',
        'before his first duty',
      ],
    ],
    right: [
      [
        'stacks the rows',
        QUERY,
        `SELECT name, sum(hours) AS hours, sum(pence) AS pence FROM (
          SELECT name, 0 AS hours, 0 AS pence FROM staff
          UNION ALL SELECT name, hours, hours * pence_per_hour FROM duties JOIN staff USING (name)
          UNION ALL SELECT name, 0, -pence FROM advances) GROUP BY name`,
      ],
    ],
  },
  carryClaims: {
    wrong: [
      ['does not round', 'round(pounds * 100)', 'pounds * 100', 'A hundred times a REAL'],
      ['drops repeats', 'FROM receipts', 'FROM (SELECT DISTINCT * FROM receipts)', 'both count'],
      ['keeps an unread receipt', 'WHERE pounds IS NOT NULL', '', 'no amount'],
      ['compares with NULL', 'IS NOT NULL', '<> NULL', "[ 'Ann/7', 'Ann', 250 ]"],
      ['groups by the old name', "BY coalesce(name, 'Lucy')", 'BY name', 'in one claim'],
      ['keeps the old table', 'DROP TABLE receipts;', '', 'still there'],
    ],
    right: [
      [
        'mends the old rows first, and rounds the total',
        /INSERT INTO claims.*week;/s,
        `UPDATE receipts SET name = 'Lucy' WHERE name IS NULL;
        DELETE FROM receipts WHERE pounds IS NULL;
        INSERT INTO claims SELECT name || '/' || week, name, round(sum(pounds) * 100)
          FROM receipts GROUP BY week, name;`,
      ],
    ],
  },
  quickLookUp: {
    wrong: [
      ['indexes only the duties', /CREATE INDEX tips.*/, '', 'reads a whole table'],
      ['indexes only the tips', /CREATE INDEX duties.*/, '', 'SCAN'],
      ['puts the name second', 'duties (name)', 'duties (hours, name)', 'SCAN'],
      [
        'has a unique index',
        'INDEX duties_by_name ON duties (name)',
        'UNIQUE INDEX d ON duties (name, hours)',
        'refuses a good row',
      ],
      [
        'empties a table',
        'CREATE INDEX tips',
        'DELETE FROM tips; CREATE INDEX tips',
        'have to stay',
      ],
    ],
    right: [['has wider indexes', /\(name\)(.*)\(day\)/s, '(name, day, hours)$1(day, pence)']],
  },
  sharedTips: {
    wrong: [
      ['rounds to the nearest penny', 'Math.floor', 'Math.round', 'rounding down'],
      ['sums over a join', POT, POT.replace('tips', 'tips JOIN duties USING (day)'), '550 pence'],
      ['stops at a share of 0', 'if (share > 0)', 'if (share === 0) break;', 'she gets no row'],
      ['loses what is left', /if \(left > 0\).*/, '', "[ 'Sat', 1 ]"],
      ['always puts something back', 'if (left > 0)', '', 'CONSTRAINT_CHECK'],
      [
        'empties every day',
        'DELETE FROM tips WHERE day = ?',
        'DELETE FROM tips WHERE ? IS NOT NULL',
        "[ 'Fri', 300 ]",
      ],
      ['says nothing when nobody worked', /if \(allHours === 0\).*/, '', 'Nobody worked on Monday'],
      [
        'reads in a transaction of its own',
        'let left',
        "db.exec('COMMIT'); db.exec('BEGIN IMMEDIATE'); let left",
        'race condition',
      ],
      [
        'commits the shares first',
        "db.prepare('DELETE",
        "db.exec('COMMIT; BEGIN IMMEDIATE'); db.prepare('DELETE",
        'half of the change',
      ],
    ],
    right: [
      [
        'works the shares out in SQL',
        BODY,
        `store.immediate((db) => {
          const one = (sql) => db.prepare(sql).pluck().get(day);
          if (!one('SELECT count(*) FROM duties WHERE day = ?')) throw new Error('nobody');
          const pot = one('${POT}');
          const paid = db.prepare(\`INSERT INTO shares SELECT * FROM (
            SELECT day, name, CAST(? AS INTEGER) * hours / (SELECT sum(hours) FROM duties WHERE day = d.day) AS pence
            FROM duties AS d WHERE day = ?) WHERE pence > 0 RETURNING pence\`).pluck().all(pot, day);
          const left = paid.reduce((rest, pence) => rest - pence, pot);
          db.prepare('DELETE FROM tips WHERE day = ?').run(day);
          if (left) db.prepare('INSERT INTO tips VALUES (?, ?)').run(day, left);
        });`,
      ],
    ],
  },
};
