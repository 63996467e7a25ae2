// The problem that ends Unit C, part 2.
import { codeOf } from '../../ending.js';
import { demand, runExercise, tableHolds } from '../../exercises/trial.js';
import { readTables, rowsOf } from '../../read-tables.js';
import type { Transactions } from '../../store.js';
import { runsFile } from '../samples.js';
import {
  callOn,
  demandAllOrNothing,
  demandRefusal,
  demandTurns,
} from '../../exercises/interruptions.js';
import type { Call, Rival } from '../../exercises/interruptions.js';

const week = (): string =>
  runsFile(`
    INSERT INTO runs VALUES ('monday', 'restock', 'paused', 3, 0, '{}'),
      ('tuesday', 'restock', 'running', 1, 0, '{}'), ('lucy''s', 'tidy', 'paused', 1, 0, '{}');
    INSERT INTO tasks VALUES ('monday', 'fig', '6 tubs', 'done', 1), ('monday', 'mint', '5 tubs', 'open', 2),
      ('monday', 'lime', '3 tubs', 'open', 1), ('monday', 'plum', '9 tubs', 'open', 3),
      ('tuesday', 'plum', '2 tubs', 'done', 1), ('lucy''s', 'mint', 'sorted', 'open', 4)`);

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

export function carryTasks(carry: (store: Transactions, from: string, to: string) => void): void {
  const toTuesday: Call = (store) => carry(store, 'monday', 'tuesday');
  runExercise('carryTasks', 'The work moved whole, or not at all.', (trial) => {
    const file = week();
    const [, ...others] = rowsOf(readTables(file), 'runs');
    const moving = trial.watch("From Monday's run to Tuesday's, the call", file, () =>
      callOn(file, toTuesday),
    );
    demand(
      codeOf(moving) !== 'SQLITE_CONSTRAINT_PRIMARYKEY',
      'The call tried to store a second row with the same key. Both runs have a task called plum.',
    );
    demand('returned' in moving, "Tuesday's run is running, so the call should not have thrown.");
    demand(
      tableHolds(
        file,
        'tasks',
        ['monday', 'fig', '6 tubs', 'done', 1],
        ['tuesday', 'mint', '5 tubs', 'open', 0],
        ['tuesday', 'lime', '3 tubs', 'open', 0],
        ['monday', 'plum', '9 tubs', 'open', 3],
        ['tuesday', 'plum', '2 tubs', 'done', 1],
        ["lucy's", 'mint', 'sorted', 'open', 4],
      ),
      "Mint and lime should be Tuesday's, with no attempts, and every other task as it was.",
    );
    const [, , status, shift] =
      rowsOf(readTables(file), 'runs').find(([id]) => id === 'monday') ?? [];
    demand(status === 'failed', "Monday's run is not marked as failed.");
    demand(
      tableHolds(file, 'runs', ['monday', 'restock', 'failed', shift, 0, '{}'], ...others),
      'Something else in the runs table has changed.',
    );
    trial.keep();

    for (const to of ["lucy's", 'someday'])
      demandRefusal(trial, week(), (store) => carry(store, 'monday', to), {
        story: `From Monday's run to ${to}, the call`,
        code: 'NOT_RUNNING',
        why: `No run ${to} is running`,
      });
    demandAllOrNothing(trial, week, toTuesday);
    demandTurns(trial, week, toTuesday, COMPLETES_TUESDAY);
  });
}
