// Reading without the write lock: the learner's read(), and the RunStore methods that use it.
import { isDeepStrictEqual } from 'node:util';
import { newRun } from '../../../../agent/runs/agent.js';
import type { RunStore } from '../../../../agent/runs/run-store.js';
import { codeOf, describeEnding, settle } from '../../ending.js';
import type { Ending } from '../../ending.js';
import { demand, runExercise } from '../../exercises/trial.js';
import type { Trial } from '../../exercises/trial.js';
import { withConnection } from '../../scratch.js';
import type { Connection } from '../../scratch.js';
import { usingStore } from '../../store.js';
import type { Store } from '../../store.js';
import { NO_READ, runsOpener, usingRuns } from '../own-stores.js';
import { mondaysRun } from '../samples.js';

const statusIn = (db: Connection): unknown => db.prepare('SELECT status FROM runs').pluck().get();
const gave = (ending: Ending, value: unknown): boolean =>
  isDeepStrictEqual(ending, { returned: value });

function withRival(file: string, use: (rival: Connection) => void): void {
  withConnection(file, use, { timeout: 0 });
}

function tell(trial: Trial, story: string, call: () => unknown): Ending {
  const ending = settle(call);
  trial.showLine(`${story} ${describeEnding(ending)}`);
  return ending;
}

function judgeRead(trial: Trial, store: Store, rival: Connection): void {
  demand(typeof store.read === 'function', 'Your StateStore has no read(). Is the file saved?');
  let given: Connection | undefined;
  const alone = tell(trial, "read(work), where work returns the run's status,", () =>
    store.read((db) => statusIn((given = db))),
  );
  demand(gave(alone, 'running'), 'read() has to hand work the connection, and return its result.');
  demand(!given?.inTransaction, 'read() has returned, and its transaction is still open.');

  rival.exec("BEGIN IMMEDIATE; UPDATE runs SET status = 'failed'");
  const beside = tell(trial, 'Beside a writer, read()', () => store.read(statusIn));
  rival.exec('ROLLBACK');
  demand(gave(beside, 'running'), 'read() wants the write lock, and another program has it.');
  trial.keep();

  const twice = tell(trial, 'With a pause committed between its two queries, read()', () =>
    store.read((db) => {
      const first = statusIn(db);
      settle(() => rival.exec("UPDATE runs SET status = 'paused'"));
      return [first, statusIn(db)];
    }),
  );
  demand(gave(twice, ['running', 'running']), 'The two queries saw two different moments.');
  trial.keep();

  const error = new Error('no such run');
  const failed = tell(trial, 'When work threw, read()', () =>
    store.read((db) => {
      statusIn((given = db));
      throw error;
    }),
  );
  demand('threw' in failed && failed.threw === error, "work's own error has to come out.");
  demand(
    !given?.inTransaction,
    'work threw, and the transaction is still open. This connection would never see another commit.',
  );
  trial.keep();

  const stray = tell(trial, 'When work wrote by mistake, read()', () =>
    store.read((db) => db.prepare("UPDATE runs SET status = 'completed'").run()),
  );
  demand(
    'threw' in stray || statusIn(rival) === 'completed',
    'work made a write, and read() returned as if all were well, but the write is not in the file.',
  );
}

function fails(): never {
  throw new Error('no such run');
}

function judgeInside(trial: Trial, store: Store): void {
  for (const outer of ['read', 'immediate'] as const) {
    let isStillOpen = true;
    const inner = tell(trial, `Inside ${outer}(), read()`, () =>
      store[outer]((db) => {
        if (outer === 'immediate') db.exec("UPDATE runs SET status = 'failed'");
        const seesTheSame = store.read(statusIn) === statusIn(db);
        settle(() => store.read(fails));
        isStillOpen = db.inTransaction;
        return seesTheSame ? "its caller's view" : 'another view';
      }),
    );
    demand(isStillOpen, "The inner read() ended its caller's transaction.");
    demand('returned' in inner, 'read() has to work while a transaction is open.');
    demand(gave(inner, "its caller's view"), 'The inner read() does not see what its caller sees.');
  }
}

export function readTransaction(): void {
  runExercise('readTransaction', 'It reads one moment, and waits for no writer.', (trial) => {
    const file = mondaysRun();
    const opening = tell(trial, 'Opening your StateStore', () => usingStore(file, () => {}));
    demand(
      'returned' in opening,
      "Your StateStore can't open a file yet. The note above this cell has a way on.",
    );
    const judge = (store: Store): void =>
      withRival(file, (rival) => judgeRead(trial, store, rival));
    usingStore(file, judge, { busyTimeoutMs: 0 });
    usingStore(mondaysRun(), (store) => judgeInside(trial, store), { busyTimeoutMs: 0 });
  });
}

type Poll = [name: string, call: (runs: RunStore) => unknown, expected: unknown];

function judgePolls(trial: Trial, polls: Poll[], runs: RunStore, rival: Connection): void {
  rival.exec("BEGIN IMMEDIATE; UPDATE runs SET status = 'paused'");
  for (const [name, call, expected] of polls) {
    const ending = tell(trial, `Beside a writer, ${name}`, () => call(runs));
    demand(!describeEnding(ending).includes(NO_READ), NO_READ);
    demand(codeOf(ending) !== 'SQLITE_BUSY', `${name} waits for the write lock.`);
    demand(gave(ending, expected), `${name} has to answer with what was last committed.`);
    trial.keep();
  }
}

const saveMonday = (runs: RunStore): void => runs.save(newRun('monday'));

function pollBesideWriter(id: string, ...polls: Poll[]): void {
  runExercise(id, 'A poll is answered while a step is being saved.', (trial) => {
    const open = runsOpener();
    const saving = tell(trial, 'Saving a run', () => usingRuns(saveMonday, open));
    demand(
      'returned' in saving,
      'No run could be saved. This builds on checker steps 1 and 2, and on your own migrate().',
    );
    usingRuns((runs, file) => {
      saveMonday(runs);
      withRival(file, (rival) => judgePolls(trial, polls, runs, rival));
    }, open);
  });
}

export function readsBesideWriter(): void {
  pollBesideWriter(
    'readsBesideWriter',
    ["get('monday')?.status", (runs) => runs.get('monday')?.status, 'running'],
    ['ids()', (runs) => runs.ids(), ['monday']],
  );
}

export function contextBesideWriter(): void {
  pollBesideWriter('contextBesideWriter', [
    "context('monday', 3).run.status",
    (runs) => runs.context('monday', 3).run.status,
    'running',
  ]);
}
