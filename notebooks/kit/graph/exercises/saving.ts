import { isDeepStrictEqual } from 'node:util';
import { emptyCheckpoint } from '@langchain/langgraph-checkpoint';
import type { BaseCheckpointSaver } from '@langchain/langgraph-checkpoint';
import { bodyOf, configFor } from '../../../../chapters/starters/checkpoint-parts.js';
import { describeEnding, settleAsync, show } from '../../ending.js';
import { demand } from '../../exercises/trial.js';
import type { Trial } from '../../exercises/trial.js';
import { readTables, rowsOf } from '../../read-tables.js';
import { newFile, withConnection } from '../../scratch.js';
import { serialize } from '../plain-store.js';
import { savedThreads } from '../samples.js';
import { runTimedExercise } from './time-limit.js';
import { expectToResolve, onYourSaver } from './on-your-saver.js';

type Save = (saver: BaseCheckpointSaver) => Promise<unknown>;

const THREAD = "Lucy's order";
const after = (id: string | null, ns = ''): ReturnType<typeof configFor> =>
  configFor({ thread: THREAD, ns, id });
const metadataAt = (step: number) => ({ source: 'loop' as const, step, parents: {} });
const checkpointCalled = (id: string) => ({ ...emptyCheckpoint(), id, ts: '' });

async function expectRow(
  trial: Trial,
  saver: BaseCheckpointSaver,
  file: string,
  story: string,
  parent: string | null,
  superstep: number,
): Promise<void> {
  const [checkpoint, metadata] = [checkpointCalled('c2'), metadataAt(superstep)];
  const config = after(parent, 'inner');
  const returned = await expectToResolve(trial, story, () =>
    saver.put(config, checkpoint, metadata, {}),
  );
  const tables = readTables(file);
  const rows = rowsOf(tables, 'checkpoints');
  trial.showLine(`${story}, the observer finds ${show(rows.map((row) => row.slice(0, 4)))}`);
  demand(rows.length === 1, `checkpoints should have one row, and it has ${rows.length}.`);
  const { type, bytes } = await serialize(metadata);
  const expected = [THREAD, 'inner', 'c2', parent, bodyOf(checkpoint), type, Buffer.from(bytes)];
  const { columns = [] } = tables.find(({ name }) => name === 'checkpoints') ?? {};
  const wrong = columns.filter((_, index) => !isDeepStrictEqual(rows[0]?.[index], expected[index]));
  demand(wrong.length === 0, `The row doesn't have this call's ${wrong.join(', ')}.`);
  const touchedAt = rowsOf(tables, 'threads').find(([thread]) => thread === THREAD)?.[1];
  demand(touchedAt !== undefined, 'The thread has no row in threads.');
  const isNow = Math.abs(Date.now() - Number(touchedAt)) < 60_000;
  if (!isNow) trial.showLine(`${story}, touched_at is ${touchedAt}, and now is ${Date.now()}.`);
  demand(isNow, "The thread's touched_at is not now.");
  demand(isDeepStrictEqual(returned, after('c2', 'inner')), 'put() should return saved.');
  trial.keep();
}

export function checkpointRow(): Promise<void> {
  return runTimedExercise('checkpointRow', 'A checkpoint has its row.', async (trial) => {
    const file = newFile();
    await onYourSaver(trial, file, async (saver) => {
      await expectRow(trial, saver, file, 'Putting c2', null, 1);
      withConnection(file, (db) => db.exec('UPDATE threads SET touched_at = 1'));
      await expectRow(trial, saver, file, 'Putting c2 again (with a parent)', 'c1', 2);
    });
  });
}

/** Each fault makes the disk refuse one row. `when` is the end of a trigger's heading. */
async function expectAllOrNothing(
  trial: Trial,
  save: Save,
  faults: [row: string, when: string][],
): Promise<void> {
  await onYourSaver(trial, savedThreads(), (saver) =>
    expectToResolve(trial, 'On a healthy disk, it', () => save(saver)),
  );
  for (const [row, when] of faults) {
    const file = savedThreads();
    const sql = `CREATE TRIGGER full BEFORE INSERT ON ${when} BEGIN SELECT RAISE(ABORT, 'disk full'); END`;
    withConnection(file, (db) => db.exec(sql));
    const ending = await onYourSaver(trial, file, (saver) => settleAsync(() => save(saver)));
    const left = readTables(file).flatMap(({ name, rows }) => (rows.length > 0 ? name : []));
    trial.showLine(`When the disk refuses ${row}, it ${describeEnding(ending)}`);
    demand('threw' in ending, `The call reported a success, though ${row} is not in the file.`);
    demand(left.length === 0, `The call failed, and left half a change, in ${left.join(' and ')}.`);
    trial.keep();
  }
}

export function atomicPut(): Promise<void> {
  const versions = { menu: 1, tubs: 1 };
  const checkpoint = {
    ...checkpointCalled('c1'),
    channel_values: { menu: 'fig', tubs: 4 },
    channel_versions: versions,
  };
  return runTimedExercise('atomicPut', 'A put() that fails leaves nothing.', (trial) =>
    expectAllOrNothing(
      trial,
      (saver) => saver.put(after(null), checkpoint, metadataAt(0), versions),
      [
        ["the checkpoint's row", 'checkpoints'],
        ['the value of menu', "channel_values WHEN NEW.channel = 'menu'"],
        ['the value of tubs', "channel_values WHEN NEW.channel = 'tubs'"],
        ["the thread's row", 'threads'],
      ],
    ),
  );
}

export function atomicWrites(): Promise<void> {
  const writes = Object.entries({ tubs: 4, note: 'low', __error__: 'late' });
  return runTimedExercise('atomicWrites', 'A putWrites() that fails leaves nothing.', (trial) =>
    expectAllOrNothing(trial, (saver) => saver.putWrites(after('c1'), writes, 't1'), [
      ...writes.map(([channel]): [string, string] => [
        `the write to ${channel}`,
        `writes WHEN NEW.channel = '${channel}'`,
      ]),
      ["the thread's row", 'threads'],
    ]),
  );
}
