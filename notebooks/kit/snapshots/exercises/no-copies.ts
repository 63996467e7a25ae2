// The last problem of Unit D: save a body, unless the newest row has it already.
import { isDeepStrictEqual } from 'node:util';
import { sha256 } from '../../../../chapters/starters/snapshot-store.js';
import { callOn, demandAllOrNothing, demandTurns } from '../../exercises/interruptions.js';
import type { Call, Rival } from '../../exercises/interruptions.js';
import { demand, runExercise, tableHolds } from '../../exercises/trial.js';
import { newFile, withConnection } from '../../scratch.js';
import type { Transactions } from '../../store.js';
import { expectToWork } from './bench.js';
import { good, tableNamed } from './rows.js';
import type { Row } from './rows.js';

const BODY = '{"step":7}';
const wanted = (number: number, runId = 'menu'): Row => [runId, number, BODY, sha256(BODY)];

function fileWith(...rows: Row[]): string {
  const file = newFile(tableNamed('snapshots'));
  withConnection(file, (db) => {
    for (const row of rows) db.prepare('INSERT INTO snapshots VALUES (?, ?, ?, ?)').run(row);
  });
  return file;
}

/** What the file holds, and the number of the row that must have the body afterwards. */
const CASES: [story: string, rows: Row[], number: number][] = [
  ['With no rows', [], 1],
  ['When the state has changed', [good(1), good(4)], 5],
  ['When the newest row has that body', [good(1), wanted(4), good(9, 'rota')], 4],
  ['When only an older row has it', [wanted(1), good(2)], 3],
  ['When only another run has it', [good(1), wanted(2, 'rota')], 2],
  ["When the newest row's body is damaged", [['menu', 1, '{"st', sha256(BODY)]], 2],
  ["When the newest row's checksum is damaged", [['menu', 1, BODY, 'f00']], 2],
];

const SAVES_THE_SAME: Rival = {
  story: 'saved the same body',
  move: (db) =>
    db.prepare('INSERT OR IGNORE INTO snapshots VALUES (?, ?, ?, ?)').run(wanted(2)).changes > 0,
  isGivingWay: (ending) => isDeepStrictEqual(ending, { returned: 2 }),
};

const oneRow = (): string => fileWith(good(1));

export function noCopies(save: (store: Transactions, runId: string, body: string) => number): void {
  const saveBody: Call = (store) => save(store, 'menu', BODY);
  runExercise('noCopies', 'The newest row is always sound, and never a copy.', (trial) => {
    for (const [story, rows, number] of CASES) {
      const file = fileWith(...rows);
      const isThere = rows.some((row) => isDeepStrictEqual(row, wanted(number)));
      const answer = expectToWork(trial, `${story}, the call`, file, () => callOn(file, saveBody));
      demand(
        tableHolds(file, 'snapshots', ...rows, ...(isThere ? [] : [wanted(number)])),
        `${story}, ${isThere ? 'nothing should change' : `it should add row ${number}, and no more`}.`,
      );
      demand(answer === number, `The answer should be that row's number, ${number}.`);
      if (isThere) trial.keep();
    }
    demandAllOrNothing(trial, oneRow, saveBody);
    demandTurns(trial, oneRow, saveBody, SAVES_THE_SAME);
  });
}
