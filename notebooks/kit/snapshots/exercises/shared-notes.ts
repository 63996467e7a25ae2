// The last problem of Unit D, part 3: notes that all runs share, kept under their file's hash.
import { writeFileSync } from 'node:fs';
import { sha256 } from '../../../../chapters/starters/snapshot-store.js';
import type { Ending } from '../../ending.js';
import { asRival } from '../../exercises/interruptions.js';
import { demand, runExercise, tableHolds } from '../../exercises/trial.js';
import type { Trial } from '../../exercises/trial.js';
import { newPath } from '../../scratch.js';
import type { Store } from '../../store.js';
import {
  atEveryStatement,
  expectToWork,
  getsIn,
  isBusy,
  isKeyTaken,
  onNewFile,
  OVERTAKEN,
  watch,
} from './bench.js';

type Study = (text: string) => string;
/** The learner's function, with its store already given. */
type NotesFor = (path: string, study: Study) => unknown;

const SCHEMA = 'CREATE TABLE studies (hash TEXT PRIMARY KEY, notes TEXT NOT NULL) STRICT';
const MENU = 'fig 3.50';
const EDITED = 'fig 3.80';
const THEIRS = 'notes by a rival';

const study: Study = (text) => `about ${text}`;

function fileWith(contents: string | Uint8Array): string {
  const path = newPath('.txt');
  writeFileSync(path, contents);
  return path;
}

const empty = (file: string): unknown => asRival(file, (db) => db.exec('DELETE FROM studies'));

function rivalStores(file: string, notes: string): void {
  asRival(file, (db) => db.prepare('INSERT INTO studies VALUES (?, ?)').run(sha256(MENU), notes));
}

function tryNewBytes(trial: Trial, file: string, notesFor: NotesFor): void {
  const path = fileWith(MENU);
  let calls = 0;
  const notes = expectToWork(trial, `For a file that says ${MENU}, notesFor()`, file, () =>
    notesFor(path, (text) => (calls++, study(text))),
  );
  demand(
    notes === study(MENU),
    'These bytes are new, so it should return what study makes of their text.',
  );
  demand(calls === 1, 'It studied the same file more than once.');
  demand(
    tableHolds(file, 'studies', [sha256(MENU), notes]),
    "The notes should be stored, under the hash of the file's bytes.",
  );
  trial.keep();

  empty(file);
  const photo = new Uint8Array([255, 216]);
  expectToWork(trial, 'For a photo, notesFor()', file, () =>
    notesFor(fileWith(photo), () => 'fig'),
  );
  demand(
    tableHolds(file, 'studies', [sha256(photo), 'fig']),
    "That is not the hash of the photo's bytes. Were they turned into text first?",
  );

  empty(file);
  expectToWork(trial, 'With the file edited during study, notesFor()', file, () =>
    notesFor(path, (text) => (writeFileSync(path, EDITED), study(text))),
  );
  demand(
    tableHolds(file, 'studies', [sha256(MENU), study(MENU)]),
    'The notes on the old bytes have to be stored under the hash of the old bytes.',
  );
}

function editAtEachStatement(trial: Trial, file: string, notesFor: NotesFor): void {
  atEveryStatement((interrupted) => {
    empty(file);
    const path = fileWith(MENU);
    expectToWork(trial, `While ${MENU} is edited to ${EDITED}, notesFor()`, file, () =>
      interrupted(
        () => notesFor(path, study),
        () => writeFileSync(path, EDITED),
      ),
    );
    demand(
      [MENU, EDITED].some((text) => tableHolds(file, 'studies', [sha256(text), study(text)])),
      'The file was edited during the call, and the table does not hold notes under the hash of the bytes that they were made from. How many times was the file read?',
    );
  });
}

function tryKnownBytes(trial: Trial, file: string, notesFor: NotesFor): void {
  for (const stored of [THEIRS, '']) {
    empty(file);
    rivalStores(file, stored);
    let calls = 0;
    const call = (): unknown => notesFor(fileWith(MENU), (text) => (calls++, study(text)));
    const ending = watch(trial, 'For bytes that another run has studied, notesFor()', file, call);
    demand(
      calls === 0,
      `These bytes were studied again, though the table has '${stored}' for them.`,
    );
    demand(
      'returned' in ending && ending.returned === stored,
      'It should return the stored notes.',
    );
    const beside = asRival(file, () =>
      watch(trial, 'For the same bytes, with the write lock taken, notesFor()', file, call),
    );
    demand(
      'returned' in beside && beside.returned === stored && calls === 0,
      'The notes were there to be read, and it needed the write lock to find them.',
    );
  }
}

function demandTheirsKept(ending: Ending, file: string): void {
  demand(!isBusy(ending), OVERTAKEN);
  demand(
    !isKeyTaken(ending),
    'The table had no notes when your function looked, and had some by the time it wrote.',
  );
  demand(
    tableHolds(file, 'studies', [sha256(MENU), THEIRS]),
    "The rival's notes were stored first, and should have stayed.",
  );
  demand(
    'returned' in ending && ending.returned === THEIRS,
    "The table keeps the rival's notes, and this caller was not given them.",
  );
}

function race(trial: Trial, file: string, notesFor: NotesFor): void {
  const story = 'While a rival stores notes on the same bytes, notesFor()';
  let gotIn = false;
  function cutIn(): void {
    gotIn = tableHolds(file, 'studies') && getsIn(() => rivalStores(file, THEIRS));
  }

  empty(file);
  const duringStudy = watch(trial, story, file, () =>
    notesFor(fileWith(MENU), (text) => (cutIn(), study(text))),
  );
  demand(gotIn, 'No other program could write to the database for as long as study ran.');
  demandTheirsKept(duringStudy, file);
  trial.keep();

  atEveryStatement((interrupted) => {
    empty(file);
    gotIn = false;
    const ending = watch(trial, story, file, () =>
      interrupted(() => notesFor(fileWith(MENU), study), cutIn),
    );
    if (gotIn) demandTheirsKept(ending, file);
  });
}

export function sharedNotes(notesFor: (store: Store, path: string, study: Study) => string): void {
  runExercise(
    'sharedNotes',
    'Every run gets the same notes, and no writer waits for a model.',
    (trial) =>
      onNewFile(SCHEMA, (store, file) => {
        for (const test of [tryNewBytes, editAtEachStatement, tryKnownBytes, race])
          test(trial, file, (...args) => notesFor(store, ...args));
      }),
  );
}
