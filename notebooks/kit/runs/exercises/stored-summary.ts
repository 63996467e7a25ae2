// The problem that ends Unit C, part 5.
import { isDeepStrictEqual } from 'node:util';
import { codeOf, describeEnding, settle, show } from '../../ending.js';
import { demand, runExercise, tableHolds } from '../../exercises/trial.js';
import { readTables, rowsOf } from '../../read-tables.js';
import { connect } from '../../scratch.js';
import type { Transactions } from '../../store.js';
import { runsFile } from '../samples.js';
import { callOn, demandAllOrNothing, demandTurns } from '../../exercises/interruptions.js';
import type { Call, Rival } from '../../exercises/interruptions.js';

export type Summarize = (text: string, actions: string[]) => string;

/** It drops nothing, so that its text shows which steps it was given. */
const model: Summarize = (text, actions) => [text, ...actions].join(' ').trim();

const compacted = (): string =>
  runsFile(`
    CREATE TABLE summaries (run_id TEXT PRIMARY KEY REFERENCES runs, up_to INTEGER NOT NULL, text TEXT NOT NULL) STRICT;
    INSERT INTO runs VALUES ('monday', 'restock', 'running', 1, 3, '{}'), ('tuesday', 'tidy', 'running', 1, 2, '{}'),
      ('wednesday', 'rest', 'running', 1, 1, '{}');
    INSERT INTO steps VALUES ('monday', 1, 'plan', '0', 0, 40), ('monday', 2, 'order', '0', 0, 40),
      ('monday', 3, 'count', '0', 0, 40), ('tuesday', 1, 'sweep', '0', 0, 40), ('tuesday', 2, 'mop', '0', 0, 40),
      ('wednesday', 1, 'nap', '0', 0, 40);
    INSERT INTO summaries VALUES ('monday', 1, 'PLAN'), ('wednesday', 1, 'NAP')`);

const SAVE_STEP = `INSERT INTO steps VALUES ('monday', 4, 'pay', '0', 0, 40);
  UPDATE runs SET step_count = 4 WHERE run_id = 'monday';`;
const COMPACT_FURTHER = `${SAVE_STEP}
  UPDATE summaries SET up_to = 4, text = 'PLAN order count pay' WHERE run_id = 'monday'`;

const COMPACTS_MONDAY: Rival = {
  story: 'saved step 4 and stored a summary that covers it',
  move: (db) => Boolean(db.exec(COMPACT_FURTHER)),
  isGivingWay: (ending) => 'returned' in ending,
};

const WEDNESDAY = ['wednesday', 1, 'NAP'];
const mondayIs = (file: string, upTo: number, text: string): boolean =>
  tableHolds(file, 'summaries', ['monday', upTo, text], WEDNESDAY);

export function storedSummary(
  storeSummary: (store: Transactions, id: string, summarize: Summarize) => void,
): void {
  const compactMonday: Call = (store) => storeSummary(store, 'monday', model);
  runExercise('storedSummary', 'Nobody waited for the model, and nothing was lost.', (trial) => {
    /** `meanwhile` is the SQL that another program runs while the model first thinks. */
    function compact(story: string, id: string, meanwhile = ''): { file: string; calls: number } {
      const file = compacted();
      let [calls, wasLocked] = [0, false];
      const slowModel: Summarize = (text, actions) => {
        if (++calls === 1 && meanwhile) {
          const rival = connect(file, { timeout: 0 });
          wasLocked = 'threw' in settle(() => rival.exec(meanwhile));
          rival.close();
        }
        return model(text, actions);
      };
      const ending = settle(() => callOn(file, (store) => storeSummary(store, id, slowModel)));
      const summaries = show(rowsOf(readTables(file), 'summaries'));
      trial.showLine(
        `${story}, the call ${describeEnding(ending)}\nThe summaries are ${summaries}`,
      );
      demand(
        !wasLocked,
        'The write lock was held while the model thought, so no step could be saved.',
      );
      demand(
        codeOf(ending) !== 'SQLITE_BUSY_SNAPSHOT',
        'The call tried to write in a transaction that had begun without the write lock.',
      );
      demand('returned' in ending, 'That call should not have thrown.');
      return { file, calls };
    }
    const { file } = compact("For Monday's run", 'monday');
    demand(
      mondayIs(file, 3, 'PLAN order count'),
      "Monday's row should go up to step 3 and say 'PLAN order count', and no other should change.",
    );
    demand(
      isDeepStrictEqual(
        rowsOf(readTables(file), 'steps'),
        rowsOf(readTables(compacted()), 'steps'),
      ),
      'The steps have changed. A search still needs them.',
    );
    const first = compact("For Tuesday's run, which has no summary", 'tuesday').file;
    demand(
      tableHolds(first, 'summaries', ['monday', 1, 'PLAN'], ['tuesday', 2, 'sweep mop'], WEDNESDAY),
      "Tuesday's run should have a new row, which goes up to step 2 and says 'sweep mop'.",
    );
    demand(
      compact("For Wednesday's run", 'wednesday').calls === 0,
      'The summary covered every step already, and the model was called all the same.',
    );
    const busy = compact('With step 4 saved while the model thought', 'monday', SAVE_STEP).file;
    demand(
      mondayIs(busy, 3, 'PLAN order count') || mondayIs(busy, 4, 'PLAN order count pay'),
      'The row should cover the steps that the model was given, and claim no others.',
    );
    trial.keep();
    const beaten = compact('With a later summary stored meanwhile', 'monday', COMPACT_FURTHER).file;
    demand(
      mondayIs(beaten, 4, 'PLAN order count pay'),
      "The other server's summary went up to step 4, and has been overwritten.",
    );
    demandAllOrNothing(trial, compacted, compactMonday);
    demandTurns(trial, compacted, compactMonday, COMPACTS_MONDAY);
  });
}
