import { statSync } from 'node:fs';
import {
  asEdgeCase,
  CheckFailure,
  ensure,
  expectFacts,
  failEveryStatement,
  firstKeyword,
  inEdgeCase,
  TORN,
  WRONG_DATA,
} from '../../../index.ts';
import type { Check, Lab, Remote } from '../../../index.ts';
import { asItIs, fields, tidied } from '../../shared/answers.ts';
import { atEachEdge, upTo as numbersUpTo } from '../../shared/edges.ts';
import { factsOf, rowsIn } from '../checkpoints-file.ts';
import { PROMISES } from '../promises.ts';
import { READ } from '../reading.ts';
import { drawThread, HOUR_MS, threadRow, wholeThread } from '../samples.ts';
import type { Row } from '../samples.ts';
import { Saver } from '../saver.ts';
import type { Retention } from '../saver.ts';
import { calling } from '../scenes.ts';

const THREAD_BYTES = 200_000;
/** Neither the order of the names nor that of the rows is the order of age. */
const HOURS = [30, 2, 50, 10, 40, 1, 20];

function threadsAged(lab: Lab, bytes?: number): (mostHours?: number) => Row[] {
  const name = drawThread(lab);
  const all = HOURS.map((hours, index) => wholeThread(name + '0'.repeat(index), hours, bytes));
  return (mostHours = Infinity) =>
    all.filter((_, index) => (HOURS[index] ?? 0) <= mostHours).flat();
}

function expectField(returned: Remote, field: 'threads' | 'bytes', expected: number): void {
  const given = (returned.data as Record<string, unknown> | undefined)?.[field];
  if (given !== expected)
    throw asEdgeCase(
      new CheckFailure(`sweep() returned ${returned}, where ${field} should be ${expected}.`),
    );
}

const NO_VACUUM =
  "The sweep ran no VACUUM. It is a statement of its own, and not a pragma: db.exec('VACUUM').";
const hasVacuumed = ({ story }: Lab): boolean =>
  story.calls.at(-1)?.statements.some(({ sql }) => firstKeyword(sql) === 'VACUUM') ?? false;

const sizeOf = (path: string): number => statSync(path, { throwIfNoEntry: false })?.size ?? 0;

/** `limit` has to leave the two newest threads. */
async function sweepInPairs(lab: Lab, limit: Retention): Promise<void> {
  const upTo = threadsAged(lab, THREAD_BYTES);
  const saver = await Saver.open(lab, upTo());
  let left = HOURS.length;
  function look(): void {
    const image = saver.file.newCrashImage();
    if (!image) return;
    const rows = rowsIn(image);
    const threads = new Set(rows.map(([, thread]) => thread));
    const whole = upTo().filter(([, thread]) => threads.has(thread));
    expectFacts(factsOf(whole), factsOf(rows), 'A crash here would leave a part of a thread.', {
      breach: TORN,
    });
    ensure(
      left - threads.size <= 2,
      `One transaction removed ${left - threads.size} threads, with a batchSize of 2.`,
    );
    left = threads.size;
  }
  const sweep = (): Promise<Remote> => saver.sweep({ ...limit, batchSize: 2 });
  const returned = await lab.puppet.with({ pauseAt: 'every', onStatement: look }, sweep);
  look();
  saver.file.expect(upTo(5), 'The sweep stopped while threads were still due.');
  expectField(returned, 'threads', 5);
}

async function sweepAndVacuum(saver: Saver): Promise<Remote> {
  const returned = await saver.sweep({ maxAgeMs: 5 * HOUR_MS, vacuum: true });
  const free = saver.file.pragma('freelist_count');
  ensure(free === 0, `The sweep reported a success, and the file has ${free} free pages.`);
  return tidied(returned, fields({ threads: asItIs }));
}

export const retentionChecks: Check[] = [
  {
    id: 'swept-by-age',
    rules: ['A1'],
    claim:
      'sweep() removes the threads that are too old, whole, and leaves every row of the others',
    points: 4,
    promise: PROMISES.removal,
    needs: 'exact-deletion',
    hint: 'A thread is too old when its touched_at is more than maxAgeMs before now. Remove it from all four tables, and count it.',
    read: READ.retention,
    async run(lab) {
      const upTo = threadsAged(lab);
      const saver = await Saver.open(lab, upTo());
      const cases = [
        [undefined, 0],
        [60, 0],
        [25, 3],
        [25, 0],
      ] as const;
      for (const [hours, threads] of cases) {
        const returned = await saver.sweep(
          hours === undefined ? {} : { maxAgeMs: hours * HOUR_MS },
        );
        saver.file.expect(upTo(hours));
        expectField(returned, 'threads', threads);
      }
      await inEdgeCase(async () => {
        await saver.listAround({ configurable: {} }, {}, async () => 'leave it');
        const returned = await saver.sweep({ maxAgeMs: 0, maxBytes: 100 * THREAD_BYTES });
        saver.file.expect([]);
        expectField(returned, 'threads', 4);
      });
    },
  },
  {
    id: 'swept-in-batches',
    rules: ['A3', 'Z1'],
    claim: 'It works in batches, and wherever the process dies, each thread is whole or gone',
    points: 3,
    needs: 'swept-by-age',
    hint: 'A thread must go from all four tables or from none. No transaction may remove more than batchSize threads, and the sweep may not end while one is due.',
    read: READ.retention,
    async run(lab) {
      await sweepInPairs(lab, { maxAgeMs: 5 * HOUR_MS });
      const saver = await Saver.open(lab);
      await atEachEdge(lab, async (count) => {
        const old = numbersUpTo(count).map((number) => threadRow(`old-${number}`, 9));
        const kept = wholeThread('kept', 1);
        saver.file.put([...kept, ...old]);
        const returned = await saver.sweep({ maxAgeMs: 5 * HOUR_MS, batchSize: 90 });
        saver.file.expect(kept);
        expectField(returned, 'threads', count);
        // These are more than the batch that a store is likely to choose for itself.
        saver.file.put([...kept, ...old.slice(0, 130)]);
        await lab.puppet.with({ waitMs: 40_000 }, () => saver.sweep({ maxAgeMs: 5 * HOUR_MS }));
        saver.file.expect(kept);
      });
    },
  },
  {
    id: 'swept-by-size',
    rules: ['A2', 'A3', 'A1'],
    claim: 'It removes the oldest threads until the rest fit, no more, and never the newest',
    points: 5,
    promise: PROMISES.removal,
    needs: 'swept-by-age',
    hint: "The limit is on the bytes in the pages that are in use, and those fall with each thread that goes. Print what you compare: db.pragma() gives a number only with { simple: true }, and SQLite's true and false are 1 and 0.",
    read: READ.size,
    async run(lab) {
      const upTo = threadsAged(lab, THREAD_BYTES);
      const saver = await Saver.open(lab, upTo());
      // The tables themselves take well under half a thread.
      for (const [retention, hours] of [
        [{ maxBytes: 7.7 * THREAD_BYTES }, 50],
        [{ maxBytes: 5.7 * THREAD_BYTES }, 30],
        [{ maxBytes: 5.7 * THREAD_BYTES }, 30],
        [{ maxBytes: 4.7 * THREAD_BYTES, maxAgeMs: 15 * HOUR_MS }, 10],
        [{ maxBytes: 2.7 * THREAD_BYTES, maxAgeMs: 15 * HOUR_MS, batchSize: 1 }, 2],
        [{ maxBytes: 1 }, 1],
      ] as const) {
        await saver.sweep(retention);
        saver.file.expect(upTo(hours));
      }
      saver.file.put(upTo());
      saver.file.write('UPDATE threads SET touched_at = 1');
      const returned = await saver.sweep({ maxBytes: 0 });
      ensure(rowsIn(saver.file).length > 0, 'The sweep removed every thread, the newest too.', {
        breach: WRONG_DATA,
      });
      expectField(returned, 'threads', HOURS.length - 1);
      await inEdgeCase(() => sweepInPairs(lab, { maxBytes: 2.7 * THREAD_BYTES }));
    },
  },
  {
    id: 'space-given-back',
    rules: ['A4', 'A1'],
    claim:
      'Afterwards the WAL is empty, the file is vacuumed only on request, and bytes is the truth',
    points: 3,
    needs: 'swept-by-age',
    hint: 'The WAL must be empty after every sweep. Free pages must be gone if vacuum was set, and left otherwise.',
    read: READ.size,
    async run(lab) {
      const upTo = threadsAged(lab, THREAD_BYTES);
      const saver = await Saver.open(lab, upTo());
      const { file } = saver;
      for (const [hours, vacuum] of [
        [35, undefined],
        [25, false],
        [25, true],
        [5, true],
      ] as const) {
        const returned = await saver.sweep({
          maxAgeMs: hours * HOUR_MS,
          ...(vacuum !== undefined && { vacuum }),
        });
        file.expect(upTo(hours));
        const [log, free] = [sizeOf(`${file.path}-wal`), file.pragma('freelist_count')];
        const advice =
          'The WAL is empty after a plain sweep, and not after this one. A VACUUM fills it again, so empty it last.';
        ensure(log === 0, `The WAL still takes ${log} bytes.`, vacuum ? advice : undefined);
        ensure(
          !vacuum || free === 0,
          `The file still has ${free} free pages.`,
          hasVacuumed(lab) ? undefined : NO_VACUUM,
        );
        ensure(vacuum === true || free > 0, 'The file was vacuumed, though nobody asked for that.');
        expectField(returned, 'bytes', sizeOf(file.path));
      }
    },
  },
  {
    id: 'failure-in-sweep',
    rules: ['Z2'],
    claim: 'Whichever statement of a sweep fails, it leaves no half thread, and claims no success',
    points: 1,
    needs: 'space-given-back',
    hint: 'Let every error out: the batch is rolled back, and the next sweep tries again.',
    read: READ.retention,
    async run(lab) {
      const thread = drawThread(lab);
      const kept = wholeThread(`${thread}0`, 1);
      const before = [...wholeThread(thread, 9, THREAD_BYTES / 10), ...kept];
      await failEveryStatement(lab, calling(before, sweepAndVacuum, kept));
    },
  },
  {
    id: 'reader-holds-the-log',
    rules: ['A2', 'A4'],
    claim:
      'While a reader keeps the WAL from emptying, no extra thread is removed, and bytes counts the WAL',
    points: 1,
    needs: 'swept-by-size',
    waits: true,
    hint: 'Removing threads only makes the WAL longer. Decide by the pages in use, and report the size on disk.',
    read: READ.size,
    async run(lab) {
      const upTo = threadsAged(lab, THREAD_BYTES);
      const saver = await Saver.open(lab, upTo());
      const { file } = saver;
      lab.note('Another program begins a long read.');
      file.hold('BEGIN').all('SELECT * FROM threads');
      const sweep = (): Promise<Remote> => saver.sweep({ maxBytes: 5.7 * THREAD_BYTES });
      const returned = await lab.puppet.with({ waitMs: 5000 }, sweep);
      file.expect(upTo(30));
      expectField(returned, 'bytes', sizeOf(file.path) + sizeOf(`${file.path}-wal`));
    },
  },
];
