import { resolve } from 'node:path';
import { demand, demandPassed, runExercise } from '../exercises/trial.js';
import { withCleanup } from '../cleanup.js';
import { withConnection } from '../scratch.js';
import type { Connection } from '../scratch.js';
import { rowsOf, readTables } from '../read-tables.js';
import { checkpointAt } from '../supplied/checkpoint-parts.js';
import type { CheckpointRow, Limits } from '../supplied/checkpoint-parts.js';
import {
  bytesOnDisk,
  fiveDays,
  removeThread,
  savedThreads,
  sizeOnDisk,
  THREAD_BYTES,
} from './samples.js';

export type Settings = { saver?: string; path?: string };

function withFiveDays<T>(use: (db: Connection) => T): T {
  const db = fiveDays();
  return withCleanup(
    () => use(db),
    () => db.close(),
  );
}

export function chooseFile(
  fileFor: (settings: Settings, data: string) => string | undefined,
): void {
  runExercise('chooseFile', 'Sense gets a default, and nonsense is refused.', (trial) => {
    const data = resolve('/shop');
    for (const [settings, name] of [
      [{}, 'checkpoints.db'],
      [{ saver: 'json' }, 'checkpoints.json'],
      [{ path: 'old/runs.db' }, 'old/runs.db'],
      [{ saver: 'json', path: 'runs.json' }, 'runs.json'],
      [{ saver: 'memory' }, undefined],
    ] as const) {
      const path = trial.expectReturn(`fileFor(${JSON.stringify(settings)})`, () =>
        fileFor(settings, data),
      );
      demand(
        path === (name && resolve(data, name)),
        name ? `That should be ${name}, in the data folder.` : 'Memory has no file.',
      );
    }
    function expectRefusal(settings: Settings): void {
      const story = `fileFor(${JSON.stringify(settings)})`;
      trial.expectRefusal(story, () => fileFor(settings, data), 'BAD_CONFIG', 'Refusal');
    }
    for (const settings of [{ saver: 'memory', path: 'runs.db' }, { saver: 'sqllite' }]) {
      expectRefusal(settings);
      trial.keep();
    }
    expectRefusal({ saver: 'sql' });
  });
}

export function pagesInUse(bytesInUse: (db: Connection) => number): void {
  runExercise('pagesInUse', 'This figure falls as soon as a thread is removed.', (trial) =>
    withFiveDays((db) => {
      const before = trial.expectReturn('With five threads, bytesInUse()', () => bytesInUse(db));
      demand(
        before === bytesOnDisk(db).file,
        `No page is free yet, so that should be the file's ${bytesOnDisk(db).file} bytes: (page_count − freelist_count) × page_size, brackets and all.`,
      );
      trial.keep();
      removeThread(db, 'day-1');
      const after = trial.expectReturn('With four, it', () => bytesInUse(db));
      const freed =
        Number(db.pragma('freelist_count', { simple: true })) *
        Number(db.pragma('page_size', { simple: true }));
      demand(
        after === before - freed,
        'Take the free pages from the count, and then multiply by the size of a page.',
      );
      trial.keep();
      db.exec('PRAGMA journal_mode = DELETE; PRAGMA page_size = 1024; VACUUM');
      demand(
        trial.expectReturn('With smaller pages, it', () => bytesInUse(db)) === bytesOnDisk(db).file,
        "Files differ in the size of their pages. Ask pragma('page_size').",
      );
    }),
  );
}

export function oneBatch(sweepBatch: (db: Connection, limits: Limits) => number): void {
  runExercise('oneBatch', 'Oldest first, and no more than is needed.', (trial) => {
    demandPassed('pagesInUse', 'bytesInUse');
    const none = { cutoff: 0, maxBytes: Infinity, batchSize: 9 };
    for (const [limits, left, advice] of [
      [
        {},
        '12345',
        'Nothing is too old (touchedAt < cutoff) or too big (bytesInUse(db) > maxBytes), so break before removing anything.',
      ],
      [
        { cutoff: 3 },
        '345',
        'Days 1 and 2 are below the cutoff. Either reason is enough, so break only if neither holds.',
      ],
      [{ cutoff: 9 }, '', 'Age spares nobody, not even the newest.'],
      [
        { maxBytes: 3.6 * THREAD_BYTES },
        '345',
        'Remove a thread if !isNewest and bytesInUse(db) > maxBytes. Ask again for each thread, and stop once it fits. If you have changed bytesInUse, run its cell and then this one.',
      ],
      [{ maxBytes: 1 }, '5', 'The newest thread is never removed for size.'],
    ] as const) {
      withFiveDays((db) => {
        const story = `sweepBatch(${JSON.stringify(limits)})`;
        const removed = trial.expectReturn(story, () => sweepBatch(db, { ...none, ...limits }));
        const days = rowsOf(readTables(db.name), 'threads')
          .map(([, day]) => day)
          .sort();
        trial.showLine(
          `${story} returned ${removed}, and the observer sees days: ${days.join(', ') || 'none'}`,
        );
        demand(days.join('') === left, advice);
        demand(removed === 5 - left.length, 'Return how many threads were removed.');
        trial.keep();
      });
    }
  });
}

export function spaceBack(shrink: (db: Connection, vacuum: boolean) => void): void {
  runExercise(
    'spaceBack',
    'The WAL is always emptied, and the file is rebuilt on request.',
    (trial) => {
      for (const vacuum of [false, true]) {
        withFiveDays((db) => {
          for (const day of [1, 2, 3]) removeThread(db, `day-${day}`);
          shrink(db, vacuum);
          trial.showLine(
            `After three threads are removed, and shrink(db, ${vacuum}): ${sizeOnDisk(db)}`,
          );
          const hasFreePages = db.pragma('freelist_count', { simple: true }) !== 0;
          demand(hasFreePages !== vacuum, "Run db.exec('VACUUM') if asked to, and only then.");
          demand(
            bytesOnDisk(db).wal === 0,
            'Empty the WAL every time, and do it last: a vacuum fills it again.',
          );
          trial.keep();
        });
      }
    },
  );
}

export function lostParent(hasLostParent: (db: Connection, row: CheckpointRow) => boolean): void {
  runExercise('lostParent', 'Only a parent that is named, and missing, has been lost.', (trial) => {
    withConnection(savedThreads('order-1'), (db) => {
      const row = checkpointAt(db, { thread: 'order-1', ns: '', id: 'c2' }) as CheckpointRow;
      for (const [story, changes, isLost, advice] of [
        [
          'whose parent is there',
          { id: 'c3', parent: 'c2' },
          false,
          'Its parent is in the file. Look up the id in parent.',
        ],
        [
          'that is the first of its thread',
          { thread: 'order-2', parent: null },
          false,
          'It names no parent, so it has lost none.',
        ],
        [
          'whose parent is only in another namespace',
          { ns: 'inner' },
          true,
          'Look in the same thread and namespace. A missing row is undefined, and not null.',
        ],
        ['whose thread was swept', { thread: 'order-2' }, true, 'Its parent is not in the file.'],
      ] as const) {
        const answer = trial.expectReturn(`For a checkpoint ${story}, it`, () =>
          hasLostParent(db, { ...row, ...changes }),
        );
        demand(answer === isLost, advice);
      }
      trial.keep();
    });
  });
}
