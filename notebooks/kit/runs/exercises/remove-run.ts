// The problem that ends Unit C.
import { isDeepStrictEqual } from 'node:util';
import { codeOf } from '../../ending.js';
import { callOn, demandAllOrNothing, demandTurns } from '../../exercises/interruptions.js';
import type { Call, Rival } from '../../exercises/interruptions.js';
import { demand, runExercise } from '../../exercises/trial.js';
import { readTables } from '../../read-tables.js';
import type { Transactions } from '../../store.js';
import { runsFile } from '../samples.js';

const week = (): string =>
  runsFile(`
    INSERT INTO runs VALUES ('monday', 'restock', 'paused', 1, 1, '{}'),
      ('tuesday', 'restock', 'running', 1, 1, '{}'), ('lucy''s', 'tidy', 'completed', 1, 0, '{}');
    INSERT INTO tasks VALUES ('monday', 'fig', '6 tubs', 'open', 1), ('tuesday', 'fig', '6 tubs', 'open', 0);
    INSERT INTO steps VALUES ('monday', 1, 'plan', '2', 0, 40), ('tuesday', 1, 'plan', '2', 0, 40)`);

const CASES: [id: string, isRemoved: boolean, why: string][] = [
  ['monday', true, "Monday's run is paused, so all its rows should go"],
  ["lucy's", true, "Lucy's run is completed, so it should go"],
  ['tuesday', false, "Tuesday's run is running, so it should stay"],
  ['someday', false, 'There is no such run, so nothing should change'],
];

const RESUMES_MONDAY: Rival = {
  story: "resumed Monday's run",
  move: (db) =>
    db.prepare("UPDATE runs SET status = 'running' WHERE run_id = 'monday'").run().changes > 0,
  isGivingWay: (ending) => isDeepStrictEqual(ending, { returned: false }),
};

export function removeRun(remove: (store: Transactions, id: string) => boolean): void {
  const removeMonday: Call = (store) => remove(store, 'monday');
  runExercise('removeRun', 'A run goes whole, and never while it is running.', (trial) => {
    for (const [id, isRemoved, why] of CASES) {
      const file = week();
      const expected = readTables(file).map((table) => ({
        ...table,
        rows: table.rows.filter(([runId]) => !isRemoved || runId !== id),
      }));
      const ending = trial.watch(`For ${id}, the call`, file, () =>
        callOn(file, (store) => remove(store, id)),
      );
      demand(
        codeOf(ending) !== 'SQLITE_CONSTRAINT_FOREIGNKEY',
        'The call tried to delete a run while other rows still referred to it.',
      );
      demand('returned' in ending, 'That call should not have thrown.');
      demand(
        isDeepStrictEqual(readTables(file), expected),
        `${why}. Other runs stay as they were.`,
      );
      demand(ending.returned === isRemoved, `${why}, and the answer should be ${isRemoved}.`);
      if (id === 'monday') trial.keep();
    }
    demandAllOrNothing(trial, week, removeMonday);
    demandTurns(trial, week, removeMonday, RESUMES_MONDAY);
  });
}
