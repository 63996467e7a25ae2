// The problem that ends Unit C.
import { isDeepStrictEqual } from 'node:util';
import { codeOf } from '../../ending.js';
import { demand, runExercise, tableHolds } from '../../exercises/trial.js';
import { readTables, rowsOf } from '../../read-tables.js';
import type { Transactions } from '../own-stores.js';
import { runsFile } from '../samples.js';
import { callOn, demandAllOrNothing, demandTurns } from './interruptions.js';
import type { Call, Rival } from './interruptions.js';

const week = (): string =>
  runsFile(`
    INSERT INTO runs VALUES ('monday', 'restock', 'running', 3, 0, '{}'),
      ('tuesday', 'restock', 'running', 1, 0, '{}'), ('lucy''s', 'tidy', 'paused', 1, 0, '{}');
    INSERT INTO tasks VALUES ('monday', 'fig', '6 tubs', 'done', 1), ('monday', 'mint', '5 tubs', 'open', 2),
      ('monday', 'lime', '3 tubs', 'open', 1), ('tuesday', 'plum', '2 tubs', 'done', 1),
      ('lucy''s', 'floor', 'swept', 'open', 4)`);

const COMPLETES_TUESDAY: Rival = {
  story: "completed Tuesday's run",
  move: (db) =>
    db
      .prepare(
        `UPDATE runs SET status = 'completed' WHERE run_id = 'tuesday'
        AND run_id NOT IN (SELECT run_id FROM tasks WHERE status = 'open')`,
      )
      .run().changes > 0,
  isGivingWay: (ending) => codeOf(ending) === 'NOT_RUNNING',
};

export function carryOver(carry: (store: Transactions, from: string, to: string) => void): void {
  const toTuesday: Call = (store) => carry(store, 'monday', 'tuesday');
  runExercise('carryOver', 'The work moved whole, and the old driver is fenced off.', (trial) => {
    const file = week();
    const [, ...others] = rowsOf(readTables(file), 'runs');
    trial.expectToWork("From Monday's run to Tuesday's, the call", file, () =>
      callOn(file, toTuesday),
    );
    demand(
      tableHolds(
        file,
        'tasks',
        ['monday', 'fig', '6 tubs', 'done', 1],
        ['tuesday', 'mint', '5 tubs', 'open', 0],
        ['tuesday', 'lime', '3 tubs', 'open', 0],
        ['tuesday', 'plum', '2 tubs', 'done', 1],
        ["lucy's", 'floor', 'swept', 'open', 4],
      ),
      "Mint and lime should be Tuesday's, with no attempts, and every other task as it was.",
    );
    const [, , status, shift] =
      rowsOf(readTables(file), 'runs').find(([id]) => id === 'monday') ?? [];
    demand(status === 'failed', "Monday's run is not marked as failed.");
    demand(Number(shift) > 3, "Monday's driver could still save the step that it is taking.");
    demand(
      tableHolds(file, 'runs', ['monday', 'restock', 'failed', shift, 0, '{}'], ...others),
      'Something else in the runs table has changed.',
    );
    trial.keep();

    for (const to of ["lucy's", 'someday']) {
      const refusing = week();
      const before = readTables(refusing);
      const ending = trial.watch(`From Monday's run to ${to}, the call`, refusing, () =>
        callOn(refusing, (store) => carry(store, 'monday', to)),
      );
      demand(
        codeOf(ending) === 'NOT_RUNNING',
        `No run ${to} is running, so the code is NOT_RUNNING.`,
      );
      demand(isDeepStrictEqual(readTables(refusing), before), 'A refusal changed the file.');
    }
    demandAllOrNothing(trial, week, toTuesday);
    demandTurns(trial, week, toTuesday, COMPLETES_TUESDAY);
  });
}
