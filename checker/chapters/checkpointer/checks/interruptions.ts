import {
  crashAtEveryStatement,
  DISK_FULL,
  ensure,
  expectReturn,
  failAtStatement,
  failEveryStatement,
  failOneStatement,
  FALSE_SUCCESS,
  indexOfCommit,
  rivalAtEveryStatement,
  Thrown,
  WRONG_DATA,
} from '../../../index.ts';
import type { Check, Stage } from '../../../index.ts';
import { MANY, upTo } from '../../shared/edges.ts';
import { PROMISES } from '../promises.ts';
import { READ } from '../reading.ts';
import {
  drawThread,
  historyRows,
  pointAt,
  pointRows,
  threadRow,
  tupleOf,
  wholeThread,
  writeRow,
} from '../samples.ts';
import type { Write } from '../samples.ts';
import { Saver, TUPLE } from '../saver.ts';
import { calling, racing } from '../scenes.ts';

const WRITES: Write[] = [
  ['tubs', 3],
  ['note', 'low'],
];

function changes(thread: string): Stage[] {
  const [first, inner] = [pointAt(thread, 1), historyRows(thread, 1, 'inner')];
  const before = [threadRow(thread, 9), ...inner];
  const writes = WRITES.map((write, index) => writeRow(first, 'a', index, write));
  return [
    calling(before, (saver) => saver.put(first), [
      threadRow(thread),
      ...inner,
      ...pointRows(first),
    ]),
    calling(before, (saver) => saver.putWrites(first, WRITES, 'a'), [
      threadRow(thread),
      ...inner,
      ...writes,
    ]),
    calling(wholeThread(thread, 9), (saver) => saver.deleteThread(thread), []),
  ];
}

export const interruptionChecks: Check[] = [
  {
    id: 'crash-in-saver',
    rules: ['Z1', 'K2', 'K5', 'G6'],
    claim: 'Whichever statement the process dies at, the file holds all of a change or none',
    points: 4,
    needs: 'checkpoint-put',
    hint: 'Every write of one call belongs in one immediate().',
    read: READ.graph,
    async run(lab) {
      for (const stage of changes(drawThread(lab))) await crashAtEveryStatement(lab, stage);
    },
  },
  {
    id: 'failure-in-saver',
    rules: ['Z2'],
    claim:
      'Whichever statement fails, there is no false success, no false answer and no half change',
    points: 2,
    needs: 'latest-tuple',
    hint: 'Let every error out, and never take one for an answer. A failed read is not an empty thread.',
    read: READ.graph,
    async run(lab) {
      const thread = drawThread(lab);
      const rows = wholeThread(thread, 9);
      const reads = [
        calling(rows, (saver) => saver.getTuple(pointAt(thread, 2))),
        calling(rows, (saver) => saver.list(thread, { limit: 1 })),
      ];
      for (const stage of [...changes(thread), ...reads]) await failEveryStatement(lab, stage);
      const [point, many] = [
        pointAt(thread, 1),
        upTo(MANY).map((number): Write => ['tubs', number]),
      ];
      const stored = [
        threadRow(thread),
        ...many.map((write, index) => writeRow(point, 'a', index, write)),
      ];
      await failOneStatement(
        lab,
        calling([], (saver) => saver.putWrites(point, many, 'a'), stored),
        MANY,
      );
    },
  },
  {
    id: 'failed-write-invisible',
    rules: ['Z2'],
    claim: 'A write whose commit failed cannot be read back, and does not ride in with the next',
    points: 3,
    needs: 'latest-tuple',
    hint: 'Remember nothing before it has been committed. Best of all, keep nothing in memory, and read from the file.',
    read: READ.graph,
    async run(lab) {
      const thread = drawThread(lab);
      const saver = await Saver.open(lab);
      const [second, third] = [pointAt(thread, 2), pointAt(thread, 3)];
      await saver.put(pointAt(thread, 1));
      const putCommit = await indexOfCommit(lab, () => saver.put(second, ['tubs']));
      const writesCommit = await indexOfCommit(lab, () =>
        saver.putWrites(pointAt(thread, 1), WRITES, 'a'),
      );
      for (const [act, commit] of [
        [() => saver.put(third, ['tubs']), putCommit],
        [() => saver.putWrites(second, WRITES, 'a'), writesCommit],
      ] as const) {
        const result = await failAtStatement(lab, act, commit, DISK_FULL);
        ensure(result instanceof Thrown, 'Its commit failed, and yet the call resolved.', {
          breach: FALSE_SUCCESS,
        });
        await saver.expectLatest(second);
      }
      await saver.put(pointAt(`${thread}0`, 1));
      await saver.putWrites(pointAt(`${thread}0`, 1), WRITES, 'b');
      const strays = saver.file.all(
        'SELECT 1 FROM writes WHERE thread_id = ? AND checkpoint_id = ?',
        thread,
        second.id,
      );
      ensure(strays.length === 0, 'The writes that had failed are now in the file.', {
        breach: WRONG_DATA,
      });
      await (await Saver.on(saver.file, 'reopened')).expectLatest(second);
      await saver.put(third, ['tubs']);
      await (await Saver.on(saver.file, 'reopenedAgain')).expectLatest(third);
    },
  },
  {
    id: 'two-savers',
    rules: ['Z3'],
    claim: "Two savers on one file see each other's threads, and a new process finds them all",
    points: 4,
    promise: PROMISES.saved,
    needs: 'latest-tuple',
    hint: 'Each saver has to write only its own rows, and read the file afresh every time.',
    read: READ.graph,
    async run(lab) {
      const [mine, yours] = [drawThread(lab), 'from-the-till'];
      const saver = await Saver.open(lab, [], 'own');
      const other = await Saver.on(saver.file, 'other');
      await saver.put(pointAt(mine, 1));
      await other.put(pointAt(yours, 1));
      await other.expectLatest(pointAt(mine, 1));
      await saver.expectLatest(pointAt(mine, 1));
      await other.put(pointAt(mine, 2), ['tubs']);
      await saver.expectLatest(pointAt(mine, 2));
      await other.deleteThread(mine);
      await expectReturn(saver.getTuple(pointAt(mine, 1)), undefined);
      await saver.put(pointAt(mine, 1));
      const last = await saver.inNewProcess();
      for (const thread of [mine, yours]) await last.expectLatest(pointAt(thread, 1));
    },
  },
  {
    id: 'read-beside-a-deletion',
    rules: ['Z3'],
    claim: 'Wherever another writer deletes the thread, getTuple() gives a whole tuple or none',
    points: 1,
    needs: 'latest-tuple',
    hint: 'Fetch the checkpoint, its values and its writes in one transaction, and deserialize them afterwards.',
    read: READ.reading,
    async run(lab) {
      const thread = drawThread(lab);
      const point = pointAt(thread, 2);
      const before = [...wholeThread(thread, 0), writeRow(point, 'a', 0, ['tubs', 3])];
      const answer = TUPLE(tupleOf(point, [['a', 'tubs', 3]]));
      await (await Saver.open(lab, before)).expectLatest(point, [['a', 'tubs', 3]]);
      const stage = racing({
        before,
        act: (saver) => saver.getTuple(point),
        rival: 'deletes the thread',
        yoursFirst: { between: before, finally: [], answer },
        rivalFirst: { between: [], finally: [] },
      });
      await rivalAtEveryStatement(lab, stage);
    },
  },
];
