import { isDeepStrictEqual } from 'node:util';
import type { Store } from '../../../../chapters/starters/checkpoint-parts.js';
import { withCleanup } from '../../cleanup.js';
import { describeEnding, settle } from '../../ending.js';
import type { Ending } from '../../ending.js';
import { demand, runExercise } from '../../exercises/trial.js';
import type { Trial } from '../../exercises/trial.js';
import { readTables, rowsOf } from '../../read-tables.js';
import { withConnection } from '../../scratch.js';
import { plainStore } from '../plain-store.js';
import { fileWith } from '../samples.js';
import type { Sample } from '../samples.js';

type Trim = (store: Store, thread: string, keep: number) => void;

const [THREAD, OTHER] = ["Lucy's order-1", "Lucy's order-10"];
const HISTORY = [1, 2, 3.5, 4].map((tubs) => ({ menu: 1, tubs }));
const sample = (thread: string): Sample => ({
  thread,
  checkpoints: HISTORY,
  writes: ['c1', 'c3', 'c4'].map((id) => [id, 0, 'tubs']),
});

/** What the observer finds of one thread, by name. */
function leftOf(
  file: string,
  thread: string,
): Record<'checkpoints' | 'values' | 'writes', string[]> {
  const tables = readTables(file);
  const namesIn = (table: string, end: number): string[] =>
    rowsOf(tables, table)
      .filter(([owner]) => owner === thread)
      .map((row) => row.slice(2, end).join(' '))
      .sort();
  return {
    checkpoints: namesIn('checkpoints', 3),
    values: namesIn('channel_values', 4),
    writes: namesIn('writes', 3),
  };
}

function trimIn(file: string, trim: Trim, keep: number): Ending {
  const store = plainStore(file);
  return withCleanup(() => settle(() => trim(store, THREAD, keep)), store.close);
}

function expectTrimmed(trial: Trial, trim: Trim, keep: number): void {
  const file = fileWith([THREAD, OTHER].map(sample));
  const before = leftOf(file, OTHER);
  const ending = trimIn(file, trim, keep);
  const story = `Keeping ${keep} of c1 to c4`;
  trial.expectReturn(story, () => {
    if ('threw' in ending) throw ending.threw;
  });
  const left = leftOf(file, THREAD);
  const lists = Object.entries(left).map(
    ([kind, names]) => `${kind}: ${names.join(', ') || 'none'}`,
  );
  trial.showLine(`${story}, the observer finds ${lists.join('; ')}`);

  const kept = before.checkpoints.slice(-keep);
  const named = HISTORY.slice(-keep).flatMap((versions) =>
    Object.entries(versions).map((pair) => pair.join(' ')),
  );
  demand(
    isDeepStrictEqual(left.checkpoints, kept),
    `The checkpoints that are left should be ${kept.join(', ')}.`,
  );
  for (const value of named)
    demand(left.values.includes(value), `A kept checkpoint points at ${value}, which has gone.`);
  for (const value of left.values)
    demand(named.includes(value), `No kept checkpoint points at ${value}, and it is still there.`);
  demand(
    isDeepStrictEqual(
      left.writes,
      before.writes.filter((id) => kept.includes(id)),
    ),
    'A pending write should be left if its checkpoint is, and only then.',
  );
  demand(isDeepStrictEqual(leftOf(file, OTHER), before), 'Another thread has lost rows.');
  demand(rowsOf(readTables(file), 'threads').length === 2, 'A thread has lost its row in threads.');
  trial.keep();
}

function expectAllOrNothing(trial: Trial, trim: Trim, table: string): void {
  const file = fileWith([sample(THREAD)]);
  const before = readTables(file);
  withConnection(file, (db) =>
    db.exec(
      `CREATE TRIGGER broken BEFORE DELETE ON ${table} BEGIN SELECT RAISE(ABORT, 'disk error'); END`,
    ),
  );
  const ending = trimIn(file, trim, 2);
  trial.showLine(`When deleting from ${table} fails, it ${describeEnding(ending)}`);
  demand(isDeepStrictEqual(readTables(file), before), 'A failure left the thread half trimmed.');
  demand('threw' in ending, 'The trim failed, and the caller was not told.');
}

export function trimmedThread(trim: Trim): void {
  runExercise('trimmedThread', 'The past is gone, and every kept checkpoint is whole.', (trial) => {
    for (const keep of [2, 1, 9]) expectTrimmed(trial, trim, keep);
    for (const table of ['checkpoints', 'channel_values', 'writes'])
      expectAllOrNothing(trial, trim, table);
  });
}
