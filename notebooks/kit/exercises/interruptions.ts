// Tries a learner's function with a failure, and then with a rival, before each of its statements.
import { isDeepStrictEqual } from 'node:util';
import Database from 'better-sqlite3';
import { withCleanup } from '../cleanup.js';
import { codeOf, settle } from '../ending.js';
import type { Ending } from '../ending.js';
import { demand } from './trial.js';
import type { Trial } from './trial.js';
import { loadModule } from '../load-module.js';
import { readTables } from '../read-tables.js';
import type { Tables } from '../read-tables.js';
import { connect } from '../scratch.js';
import type { Connection } from '../scratch.js';
import type { StoreClass, Transactions } from '../store.js';
import { SPARE_STORE } from '../workspace.js';

export type Call = (store: Transactions) => unknown;

/** Makes the call on the checker's StateStore. `interrupt` runs just before statement `at`. */
export function callOn(file: string, call: Call, at = 0, interrupt = (): void => {}): unknown {
  let count = -Infinity; // The store's own settings are not counted.
  function driver(path: string, options: Database.Options): Connection {
    return connect(path, { ...options, verbose: () => ++count === at && interrupt() });
  }
  const store = new (loadModule(SPARE_STORE, 'StateStore', driver).StateStore as StoreClass)(file);
  count = 0;
  return withCleanup(
    () => call(store),
    () => store.close(),
  );
}

/** The call has to throw `code`, and leave the file as it was. `why` is said if it doesn't throw that. */
export function demandRefusal(
  trial: Trial,
  file: string,
  call: Call,
  { story, code, why }: { story: string; code: string; why: string },
): void {
  const before = readTables(file);
  const ending = trial.watch(story, file, () => callOn(file, call));
  demand(codeOf(ending) === code, `${why}, so the code is ${code}.`);
  demand(isDeepStrictEqual(readTables(file), before), 'A refusal changed the file.');
}

/** `call` has to be one that changes a file from `newSample`. */
export function demandAllOrNothing(trial: Trial, newSample: () => string, call: Call): void {
  for (let at = 1; ; at++) {
    const file = newSample();
    const before = readTables(file);
    let hasFailed = false;
    const fail = (): never => {
      hasFailed = true;
      throw new Error('the disk is full');
    };
    const story = `When its statement ${at} failed, the call`;
    const ending = trial.watch(story, file, () => callOn(file, call, at, fail));
    if (!hasFailed) return;
    demand('threw' in ending, 'A statement failed, and the caller was never told.');
    demand(isDeepStrictEqual(readTables(file), before), 'A failure left half of the change.');
  }
}

export interface Rival {
  /** What the rival does, to follow "another program". */
  story: string;
  /** Runs in a transaction. It returns false if the learner's call has got there first. */
  move(db: Connection): boolean;
  /** Whether the learner's call ended as it must once the rival has won. */
  isGivingWay(ending: Ending): boolean;
}

/** Runs `work` as another program, which holds the write lock meanwhile and never waits for it. */
export function asRival<T>(file: string, work: (db: Connection) => T): T {
  const db = new Database(file, { timeout: 0 });
  return withCleanup(
    () => db.transaction(work).immediate(db),
    () => db.close(),
  );
}

/** What the file holds after the rival's move, if it got the lock and won. */
function tryMove(file: string, { move }: Rival): Tables | undefined {
  const ending = settle(() => asRival(file, move));
  return 'returned' in ending && ending.returned ? readTables(file) : undefined;
}

export function demandTurns(trial: Trial, newSample: () => string, call: Call, rival: Rival): void {
  for (let at = 1; ; at++) {
    const file = newSample();
    const moves: (Tables | undefined)[] = [];
    const story = `Before its statement ${at}, another program ${rival.story}. The call`;
    const interrupt = (): void => void moves.push(tryMove(file, rival));
    const ending = trial.watch(story, file, () => callOn(file, call, at, interrupt));
    if (moves.length === 0) return;
    if (!moves[0]) continue;
    demand(
      codeOf(ending) !== 'SQLITE_BUSY_SNAPSHOT',
      'The call began without the write lock, and could not write once a rival had.',
    );
    demand(
      rival.isGivingWay(ending) && isDeepStrictEqual(readTables(file), moves[0]),
      'A rival got in between what the call read and what it wrote. That is a race condition.',
    );
  }
}
