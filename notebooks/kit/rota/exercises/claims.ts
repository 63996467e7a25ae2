import { describeEnding } from '../../ending.js';
import { callOn } from '../../exercises/interruptions.js';
import { demand, runExercise } from '../../exercises/trial.js';
import { readTables } from '../../read-tables.js';
import { newFile } from '../../scratch.js';
import { demandRows, onStore } from './evidence.js';
import type { Rows } from './evidence.js';

const OLD_TABLE = 'CREATE TABLE receipts (week INTEGER NOT NULL, name TEXT, pounds REAL) STRICT;';
const CLAIMS = { name: 'claims', columns: ['claim_id', 'name', 'pence'] };

/** Each old file has one difficulty, so that a failure can name it. */
const OLD_FILES: [receipts: string, claims: Rows, why: string][] = [
  [
    "(7, 'Ann', 2.5), (7, 'Bo', 4), (8, 'Ann', 1)",
    [
      ['Ann/7', 'Ann', 250],
      ['Bo/7', 'Bo', 400],
      ['Ann/8', 'Ann', 100],
    ],
    'Each person has a claim for each week in which they spent something.',
  ],
  [
    "(7, 'Ann', 8.2), (7, 'Bo', 0.07)",
    [
      ['Ann/7', 'Ann', 820],
      ['Bo/7', 'Bo', 7],
    ],
    'A hundred times a REAL may be a little under or over a whole number.',
  ],
  [
    "(7, 'Ann', 2.5), (7, 'Ann', 2.5), (7, 'Ann', 1)",
    [['Ann/7', 'Ann', 600]],
    'A claim is the total of its receipts, and two that are alike both count.',
  ],
  [
    "(7, 'Ann', NULL), (7, 'Bo', NULL), (7, 'Bo', 3)",
    [['Bo/7', 'Bo', 300]],
    'A receipt with no amount is left out.',
  ],
  [
    "(7, NULL, 2), (7, 'Lucy', 3), (8, NULL, 1)",
    [
      ['Lucy/7', 'Lucy', 500],
      ['Lucy/8', 'Lucy', 100],
    ],
    "A receipt with no name is Lucy's, and belongs in one claim with those that name her.",
  ],
];

export function carryClaims(sql: string): void {
  runExercise('carryClaims', 'Every penny has been carried over.', (trial) => {
    for (const [receipts, claims, why] of OLD_FILES) {
      const file = newFile();
      const first = { from: 0, sql: `${OLD_TABLE} INSERT INTO receipts VALUES ${receipts};` };
      callOn(
        file,
        onStore((store) => store.migrate('expenses', [first])),
      );

      const upgrade = onStore((store) => store.migrate('expenses', [first, { from: 1, sql }]));
      const ending = trial.watch('The upgrade', file, () => callOn(file, upgrade));
      const beforeAndAfter = trial.latest;
      if ('threw' in ending) {
        demand(
          !describeEnding(ending).includes('SQLITE_CONSTRAINT'),
          `${why} The new table refused a row.`,
        );
        throw ending.threw;
      }
      try {
        demandRows(trial, file, CLAIMS, claims, why);
      } finally {
        trial.latest = beforeAndAfter; // Only this still shows the old rows.
      }
      demand(
        readTables(file).every(({ name }) => name !== 'receipts'),
        'The claims are right, but the old table is still there.',
      );
    }
    trial.keep();
  });
}
