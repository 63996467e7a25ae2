import { isDeepStrictEqual } from 'node:util';
import { demand, runExercise } from '../../exercises/trial.js';
import { readTables } from '../../read-tables.js';
import { withConnection } from '../../scratch.js';
import { planOf } from '../queries.js';
import { lucysPayroll } from '../samples.js';
import { runSql } from './evidence.js';

const TIPS_ON_DUTY = `
  SELECT duties.day, duties.hours, tips.pence
  FROM duties JOIN tips ON tips.day = duties.day
  WHERE duties.name = ?`;

const GOOD_ROWS =
  "INSERT INTO duties VALUES ('Mon', 'Zoe', 5); INSERT INTO tips VALUES ('Fri', 300)";

export function quickLookUp(sql: string): void {
  runExercise('quickLookUp', 'The query reads only the rows that it needs.', (trial) => {
    const file = lucysPayroll();
    const before = readTables(file);
    trial.expectToWork('Your SQL', file, () => runSql(file, sql));
    demand(isDeepStrictEqual(readTables(file), before), 'The tables and their rows have to stay.');
    const ending = trial.watch('Adding a duty and a tip', file, () => runSql(file, GOOD_ROWS));
    demand('returned' in ending, 'The file now refuses a good row.');

    const plan = withConnection(file, (db) => planOf(db, TIPS_ON_DUTY, 'Zoe'));
    trial.showLine(`The observer's plan: ${plan.replaceAll('\n', ', then ')}`);
    const slow = plan.split('\n').find((line) => /^SCAN|AUTOMATIC/.test(line));
    demand(!slow, `This line of the plan reads a whole table: ${slow}.`);
    trial.keep();
  });
}
