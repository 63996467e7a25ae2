import { isDeepStrictEqual } from 'node:util';
import { emptyCheckpoint } from '@langchain/langgraph-checkpoint';
import type { ChannelVersions, Checkpoint } from '@langchain/langgraph-checkpoint';
import { codeOf, settle, describeEnding } from '../ending.js';
import { logStatements } from '../exercises/statement-log.js';
import { demand, runExercise } from '../exercises/trial.js';
import { withConnection } from '../scratch.js';
import type { Connection } from '../scratch.js';
import { rowsOf, readTables } from '../read-tables.js';
import type { Change, CheckpointRow, WriteRow } from '../supplied/checkpoint-parts.js';
import { savedThreads } from './samples.js';

export function onlyChanges(
  changesIn: (checkpoint: Checkpoint, newVersions: ChannelVersions) => Change[],
): void {
  runExercise('onlyChanges', 'The menu is not stored again, and 0 is a value.', (trial) => {
    const checkpoint = {
      ...emptyCheckpoint(),
      channel_values: { menu: 'fig, mint', tubs: 0, note: null },
      channel_versions: { menu: 1, tubs: 2, note: 2, emptied: 2 },
    };
    const story = 'With new versions of tubs (0), note (null) and emptied (no value), changesIn()';
    const changes = trial.expectReturn(story, () =>
      changesIn(checkpoint, { tubs: 2, note: 2, emptied: 2 }),
    ) as Change[];
    const has = (name: string): boolean => changes.some(({ channel }) => channel === name);
    demand(
      changes.length > 0,
      'It left out every channel, though 0 and null are values. Filter with ([channel]) => Object.hasOwn(values, channel), square brackets and all.',
    );
    demand(
      !has('menu'),
      'The menu has not changed. Go through newVersions, and not through every channel.',
    );
    demand(
      !has('emptied'),
      'An emptied channel has a version, and no value to store. Leave it out.',
    );
    demand(
      has('tubs') && has('note'),
      '0 and null are values. Ask Object.hasOwn(values, channel).',
    );
    const expected = [
      { channel: 'tubs', version: '2', value: 0 },
      { channel: 'note', version: '2', value: null },
    ];
    demand(
      isDeepStrictEqual(changes, expected),
      'Each change has its channel, its version as text, and its value.',
    );
    trial.keep();
  });
}

export function repeatedWrite(addWrite: (db: Connection, write: WriteRow) => void): void {
  runExercise(
    'repeatedWrite',
    'A result is final, and news of a failure or a wait is not.',
    (trial) => {
      const file = savedThreads();
      function sendTwice(position: number, channel: string): string {
        const write = {
          thread: 'order-1',
          ns: '',
          id: 'c1',
          task: 'a',
          position,
          path: '',
          channel,
          type: 'json',
        };
        const ending = trial.watch(`Sending a write at position ${position} twice`, file, () =>
          withConnection(file, (db) => {
            for (const value of ['"first"', '"second"'])
              addWrite(db, { ...write, bytes: Buffer.from(value) });
          }),
        );
        demand(
          codeOf(ending) !== 'SQLITE_ERROR',
          'SQLite could not read that. Is there a space on each side of the words that you added?',
        );
        demand(
          'returned' in ending,
          'A repeat must not throw. Put OR IGNORE or OR REPLACE after INSERT.',
        );
        const stored = rowsOf(readTables(file), 'writes').find((row) => row[4] === position);
        demand(stored !== undefined, 'Nothing was stored. Call run(write) on the statement.');
        return String(stored.at(-1));
      }
      for (const position of [1, 0])
        demand(
          sendTwice(position, 'tubs') === '"first"',
          'From position 0 up, the first write stands.',
        );
      for (const position of [-1, -3])
        demand(
          sendTwice(position, '__interrupt__') === '"second"',
          'At a negative position, the later write wins.',
        );
      trial.keep();
    },
  );
}

export function findLatest(
  latestCheckpoint: (db: Connection, thread: string, ns: string) => CheckpointRow | undefined,
): void {
  runExercise('findLatest', 'The highest id, in that thread and that namespace.', (trial) => {
    const file = savedThreads('order-1', 'order-10');
    withConnection(file, (db) => {
      db.exec(`INSERT INTO checkpoints (thread_id, ns, checkpoint_id) VALUES
        ('order-1', '', 'c3'), ('order-1', '', 'c0'), ('order-1', 'inner', 'c8'), ('order-10', '', 'c9')`);
      const idIn = (thread: string, ns: string): unknown =>
        trial.expectReturn(
          `The id of latestCheckpoint(db, '${thread}', '${ns}')`,
          () => latestCheckpoint(db, thread, ns)?.id,
        );
      const log = logStatements(db);
      const id = idIn('order-1', '');
      demand(id !== undefined, 'Return one row. get() gives that, where all() gives a list.');
      demand(
        id !== 'c8' && id !== 'c9',
        'That one is from another thread or namespace. Keep both conditions.',
      );
      demand(
        id === 'c3',
        'This thread has c0 to c3. Sort by checkpoint_id, with the highest first.',
      );
      demand(
        log.rows <= 1,
        'That is the right one, but the whole thread was fetched to find it. Let ORDER BY and LIMIT do the work.',
      );
      trial.keep();
      demand(
        idIn('order-2', '') === undefined,
        'There is no such thread, so the answer is undefined.',
      );
    });
  });
}

export function oneThreadOnly(removeThread: (db: Connection, thread: string) => void): void {
  runExercise(
    'oneThreadOnly',
    'order-1 is gone from all four tables, and order-10 is untouched.',
    (trial) => {
      const others = ['order-10', 'ORDER-1', 'order-2'];
      const file = savedThreads('order-1', ...others);
      trial.expectReturn("removeThread(db, 'order-1')", () =>
        withConnection(file, (db) => removeThread(db, 'order-1')),
      );
      const awkward = settle(() => withConnection(file, (db) => removeThread(db, "Lucy's")));
      trial.showLine(`removeThread(db, "Lucy's") ${describeEnding(awkward)}`);
      demand(
        'returned' in awkward,
        "Paste in only the table's name. The thread's id has to be a parameter.",
      );
      const expected = readTables(savedThreads(...others));
      for (const { name, rows } of readTables(file)) {
        trial.showLine(
          `Afterwards, ${name} has rows of: ${[...new Set(rows.map(([thread]) => thread))].join(', ') || 'no thread'}`,
        );
        demand(
          rows.every(([thread]) => thread !== 'order-1'),
          `order-1 is still in ${name}.`,
        );
        demand(
          rows.length > 0,
          'Every thread went. A DELETE removes every row, unless WHERE thread_id = ? picks some out.',
        );
        demand(
          isDeepStrictEqual(rows, rowsOf(expected, name)),
          'Another thread went with it. Compare with =, and not LIKE.',
        );
      }
      trial.expectReturn("removeThread(db, 'order-10')", () =>
        withConnection(file, (db) => removeThread(db, 'order-10')),
      );
      demand(
        isDeepStrictEqual(readTables(file), readTables(savedThreads(...others.slice(1)))),
        'That worked for order-1 only. Hand thread to run().',
      );
    },
  );
}

export function ownVersions(nextVersion: (current: number | undefined) => number): void {
  const thousand = (current: number | undefined): number[] =>
    Array.from({ length: 1000 }, () => nextVersion(current));
  runExercise('ownVersions', 'Always upwards, and never the same twice.', () => {
    for (const current of [undefined, 2, 2.999]) {
      const versions = thousand(current);
      demand(
        versions.every((version) => version > (current ?? 0)),
        `Every version after ${current} has to be greater than it.`,
      );
      demand(
        new Set(versions).size === versions.length,
        'Asked a thousand times, it gave some version twice. Add a random fraction to current + 1.',
      );
    }
    demand(
      [1e3, 1e12].every((current) => nextVersion(current) > current),
      'After a large version, it gave a smaller one. Count on from current.',
    );
    // A counter in memory would pass the tests above, but start again in the next process.
    const gaps = thousand(2).map((version, index, all) => version - (all[index - 1] ?? version));
    demand(
      gaps.some((gap) => gap < 0),
      'A counter starts again in each new process. Use Math.random().',
    );
  });
}
