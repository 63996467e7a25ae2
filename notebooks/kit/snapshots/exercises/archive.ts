// The last problem of Unit D, part 2: move a run's old snapshots to another table.
import { asRival } from '../../exercises/interruptions.js';
import { demand, runExercise, tableHolds } from '../../exercises/trial.js';
import type { Trial } from '../../exercises/trial.js';
import type { Store } from '../../store.js';
import {
  atEveryStatement,
  expectToWork,
  getsIn,
  isBusy,
  onNewFile,
  OVERTAKEN,
  watch,
} from './bench.js';
import { good, tableNamed } from './rows.js';
import type { Row } from './rows.js';

type State = { snapshots: Row[]; archive: Row[] };
/** The learner's function, with its store already given. */
type Archive = (runId: string) => unknown;

const TABLES = ['snapshots', 'archive'] as const;
const SCHEMA = TABLES.map(tableNamed).join('');

const damaged = (number: number): Row => ['menu', number, '{"damaged":1}', good(number)[3]];
const goodRows = (numbers: number[], runId?: string): Row[] =>
  numbers.map((number) => good(number, runId));

const FIVE: State = { snapshots: goodRows([1, 2, 3, 4, 5]), archive: [] };
const TWO_MOVED: State = { snapshots: goodRows([3, 4, 5]), archive: goodRows([1, 2]) };

/** Each has the rows that have to move, those that have to stay, and what to say if they don't. */
const CASES: { story: string; moves: Row[]; stays: Row[]; runId?: string; symptom: string }[] = [
  {
    story: 'five good snapshots',
    moves: TWO_MOVED.archive,
    stays: TWO_MOVED.snapshots,
    symptom: 'Numbers 1 and 2 should be in archive and nowhere else, and 3 to 5 where they were.',
  },
  {
    story: 'two runs',
    moves: [good(1)],
    stays: [...goodRows([2, 3, 4]), ...goodRows([1, 5], 'rota')],
    symptom: "Only menu's number 1 should move. The other run's rows neither move nor count.",
  },
  {
    story: 'gaps in the numbers',
    moves: [good(2)],
    stays: goodRows([4, 9, 10]),
    symptom: 'The three newest are 4, 9 and 10. Numbers can have gaps.',
  },
  {
    story: 'numbers 4 and 6 damaged',
    moves: [good(1)],
    stays: [good(2), good(3), damaged(4), good(5), damaged(6)],
    symptom:
      'The third-newest undamaged snapshot is number 2. It should stay, with every row that is newer.',
  },
  {
    story: 'number 2 damaged',
    moves: [good(1), damaged(2)],
    stays: goodRows([3, 4, 5]),
    symptom: 'An old row moves whether it is damaged or not, and its checksum stays as it was.',
  },
  {
    story: 'only two undamaged snapshots',
    moves: [],
    stays: [damaged(1), good(2), damaged(3), good(4)],
    symptom: 'This run has fewer than three undamaged snapshots, so nothing should move.',
  },
  {
    story: "a run called Lucy's",
    runId: "Lucy's",
    moves: [good(1, "Lucy's")],
    stays: goodRows([2, 3, 4], "Lucy's"),
    symptom: 'Number 1 should move, whatever the run is called.',
  },
];

function put(file: string, state: State): void {
  asRival(file, (db) => {
    for (const table of TABLES) {
      db.exec(`DELETE FROM ${table}`);
      for (const row of state[table])
        db.prepare(`INSERT INTO ${table} VALUES (?, ?, ?, ?)`).run(row);
    }
  });
}

const holds = (file: string, state: State): boolean =>
  TABLES.every((table) => tableHolds(file, table, ...state[table]));

function tryEachCase(trial: Trial, file: string, archive: Archive): void {
  for (const { story, moves, stays, runId = 'menu', symptom } of CASES) {
    put(file, { snapshots: [...moves, ...stays], archive: [] });
    const count = expectToWork(trial, `With ${story}, archive()`, file, () => archive(runId));
    demand(holds(file, { snapshots: stays, archive: moves }), symptom);
    demand(count === moves.length, `It should return how many rows it moved: ${moves.length}.`);
    if (trial.kept.length === 0) trial.keep();
  }
}

function failEachStatement(trial: Trial, file: string, archive: Archive): void {
  atEveryStatement((interrupted) => {
    put(file, FIVE);
    const ending = watch(trial, 'With one statement made to fail, archive()', file, () =>
      interrupted(
        () => archive('menu'),
        () => {
          throw new Error('the disk is full');
        },
      ),
    );
    demand(
      holds(file, FIVE) || holds(file, TWO_MOVED),
      'A statement failed, and left the move half made. It has to happen whole or not at all.',
    );
    demand(
      'threw' in ending || holds(file, TWO_MOVED),
      'A statement failed and nothing moved, but the caller was not told.',
    );
  });
}

function raceEachStatement(trial: Trial, file: string, archive: Archive): void {
  atEveryStatement((interrupted) => {
    put(file, FIVE);
    let gotIn = false;
    const ending = watch(trial, 'While a rival archives the same run, archive()', file, () =>
      interrupted(
        () => archive('menu'),
        () => (gotIn = holds(file, FIVE) && getsIn(() => put(file, TWO_MOVED))),
      ),
    );
    demand(!isBusy(ending), OVERTAKEN);
    demand(
      'returned' in ending && ending.returned === (gotIn ? 0 : 2),
      'The rival moved the rows after your function had looked at them, and it acted on what it had seen.',
    );
    demand(holds(file, TWO_MOVED), 'After both calls, each row should be in exactly one table.');
  });
}

export function moveToArchive(archive: (store: Store, runId: string) => number): void {
  runExercise('moveToArchive', 'The old rows move, and none is ever lost.', (trial) =>
    onNewFile(SCHEMA, (store, file) => {
      for (const test of [tryEachCase, failEachStatement, raceEachStatement])
        test(trial, file, (runId) => archive(store, runId));
    }),
  );
}
