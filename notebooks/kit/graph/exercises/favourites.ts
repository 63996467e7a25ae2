import type { Store } from '../../../../chapters/starters/checkpoint-parts.js';
import { describeEnding, settleAsync, show } from '../../ending.js';
import type { Ending } from '../../ending.js';
import { demand } from '../../exercises/trial.js';
import type { Trial } from '../../exercises/trial.js';
import { readTables, rowsOf } from '../../read-tables.js';
import { newFile, withConnection } from '../../scratch.js';
import { deserialize, plainStore, serialize } from '../plain-store.js';
import { runTimedExercise } from './time-limit.js';

type AddFavourite = (store: Store, customer: string, flavour: string) => Promise<void>;

const TABLE =
  'CREATE TABLE favourites (customer TEXT PRIMARY KEY, type TEXT NOT NULL, bytes BLOB NOT NULL) STRICT';
const FULL_DISK = `CREATE TRIGGER full BEFORE INSERT ON favourites BEGIN SELECT RAISE(ABORT, 'disk full'); END;
  CREATE TRIGGER still_full BEFORE UPDATE ON favourites BEGIN SELECT RAISE(ABORT, 'disk full'); END`;
const MOST_TRANSACTIONS = 1000;

/** A loop that tries again for ever would hang the kernel, so this store gives up. */
function givingUp(store: Store): Store {
  let transactions = 0;
  function count(): void {
    if (++transactions > MOST_TRANSACTIONS)
      throw new Error(`it was stopped after ${MOST_TRANSACTIONS} transactions`);
  }
  return {
    ...store,
    immediate: (work) => (count(), store.immediate(work)),
    read: (work) => (count(), store.read(work)),
  };
}

function adviceOn(ending: Ending): string {
  const error = describeEnding(ending);
  if (/cannot return a promise/.test(error)) return "A transaction can't await anything.";
  if (/was stopped after/.test(error))
    return 'It starts over again and again: its test for "nothing has changed" is never true.';
  if (/UNIQUE/.test(error)) return 'That customer had a row already, by the time of your write.';
  return 'That call should not have thrown. Its error is below.';
}

async function tryOut(add: AddFavourite, store: Store, file: string, trial: Trial): Promise<void> {
  async function expectAfter(
    customer: string,
    flavours: string[],
    expected: string[],
    advice: string,
  ): Promise<void> {
    const story = `Adding ${flavours.join(' and ')} for ${customer}${flavours[1] ? ' at once' : ''}`;
    const endings = await Promise.all(
      flavours.map((flavour) => settleAsync(() => add(store, customer, flavour))),
    );
    const row = rowsOf(readTables(file), 'favourites').find(([name]) => name === customer);
    for (const ending of endings) {
      trial.showLine(`${story} ${describeEnding(ending)}`);
      demand('returned' in ending, adviceOn(ending));
    }
    demand(row !== undefined, `The call has ended, and the file has no row for ${customer}.`);
    const stored = await deserialize({ type: String(row[1]), bytes: row[2] as Uint8Array });
    trial.showLine(`${story}: the observer finds ${show(stored)}`);
    demand(stored instanceof Set, 'What is stored is not a Set.');
    demand(show([...stored].sort()) === show(expected), advice);
    trial.keep();
  }

  const [ann, bo] = ['Ann', "Bo O'Dell"];
  await expectAfter(ann, ['fig'], ['fig'], 'A new customer should have just that flavour.');
  await expectAfter(
    ann,
    ['mint'],
    ['fig', 'mint'],
    'By the time the call resolves, the file should have the old flavour and the new.',
  );
  const lost = 'Calls that overlapped lost a flavour. One wrote back a Set that was out of date.';
  await expectAfter(bo, ['lime', 'plum'], ['lime', 'plum'], lost);
  await expectAfter(ann, ['date', 'lime', 'pear'], ['date', 'fig', 'lime', 'mint', 'pear'], lost);
  await expectAfter(bo, ['lime'], ['lime', 'plum'], "Another customer's call changed his row.");

  const { bytes } = await serialize(new Set(['rum']));
  withConnection(file, (db) => db.prepare('UPDATE favourites SET bytes = ?').run(bytes));
  trial.keepLine('Another program now leaves Ann with only rum.');
  const stale = 'Between calls, another program left her only rum. Your call did not see that.';
  await expectAfter(ann, ['fig'], ['fig', 'rum'], stale);

  withConnection(file, (db) => db.exec(FULL_DISK));
  const failed = await settleAsync(() => add(store, ann, 'kiwi'));
  trial.showLine(`On a full disk, adding kiwi ${describeEnding(failed)}`);
  demand('threw' in failed, 'The write failed, and the caller was not told.');
  withConnection(file, (db) => db.exec('DROP TRIGGER full; DROP TRIGGER still_full'));
  const next = await settleAsync(() => add(store, ann, 'fig'));
  trial.showLine(`With room on the disk again, the next call ${describeEnding(next)}`);
  demand(
    'returned' in next,
    'One failed call made the next fail too. When you have mended that, run the whole cell again.',
  );
  await expectAfter(ann, ['mint'], ['fig', 'mint', 'rum'], 'The failed call has left a trace.');
}

export function noLostFavourite(add: AddFavourite): Promise<void> {
  return runTimedExercise('noLostFavourite', 'Overlapping calls lose nothing.', async (trial) => {
    const file = newFile(TABLE);
    const store = plainStore(file);
    await tryOut(add, givingUp(store), file, trial).finally(store.close);
  });
}
