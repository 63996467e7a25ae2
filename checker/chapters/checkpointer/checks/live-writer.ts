import {
  failEveryStatement,
  READ_UNDER_THE_LOCK,
  rivalAtEveryStatement,
  withBreach,
} from '../../../index.ts';
import type { Check, Lab } from '../../../index.ts';
import { ignored, tidied } from '../../shared/answers.ts';
import { randomStoryCheck } from '../../shared/random-stories.ts';
import { PROMISES } from '../promises.ts';
import { READ } from '../reading.ts';
import {
  drawThread,
  historyRows,
  HOUR_MS,
  pointAt,
  pointRows,
  threadRow,
  wholeThread,
  writeRow,
} from '../samples.ts';
import { Saver } from '../saver.ts';
import { calling, racing } from '../scenes.ts';

async function touchBetweenBatches(lab: Lab, thread: string): Promise<void> {
  const saver = await Saver.open(lab, [
    ...wholeThread(`${thread}0`, 20),
    ...wholeThread(thread, 9),
  ]);
  const { file } = saver;
  let isTouched = false;
  function onStatement(): void {
    const isLast = !isTouched && file.all('SELECT 1 FROM threads').length === 1;
    if (!isLast || !file.attempt('UPDATE threads SET touched_at = ?', Date.now())) return;
    isTouched = true;
    lab.story.add('fault', 'another program touches the thread that is left');
  }
  const sweep = (): Promise<unknown> => saver.sweep({ maxAgeMs: 5 * HOUR_MS, batchSize: 1 });
  await lab.puppet.with({ pauseAt: 'every', onStatement }, sweep);
  file.expect(isTouched ? wholeThread(thread, 0) : []);
}

export const liveChecks: Check[] = [
  {
    id: 'whole-after-a-sweep',
    rules: ['A5'],
    claim:
      'If a running thread is removed, its next checkpoint is whole, and nothing older comes back',
    points: 3,
    seesNoHarm: true,
    promise: PROMISES.whole,
    needs: 'latest-tuple',
    hint: 'A checkpoint has lost its parent if it names one, and no such checkpoint is in that thread and namespace. get() then gives undefined, and not null. Such a checkpoint needs all its values stored.',
    read: READ.live,
    async run(lab) {
      const thread = drawThread(lab);
      const saver = await Saver.open(lab);
      await saver.put(pointAt(thread, 1));
      await saver.put(pointAt(thread, 2), ['tubs']);
      await saver.getTuple(pointAt(thread, 2));
      lab.note(
        'Another program sweeps the thread away. A task and a subgraph have saved again since.',
      );
      const lateWrite = writeRow(pointAt(thread, 2), 'a', 0, ['tubs', 3]);
      const others = [
        lateWrite,
        ...historyRows(thread, 2, 'inner'),
        ...wholeThread(`${thread}0`, 0),
      ];
      saver.file.put([threadRow(thread), ...others]);
      const third = pointAt(thread, 3);
      await saver.put(third, ['tubs']);
      saver.file.expect([threadRow(thread), ...others, ...pointRows(third)]);
      await saver.expectLatest(third);
    },
  },
  {
    id: 'failure-after-a-sweep',
    rules: ['Z2'],
    claim:
      'Whichever statement of that put() fails, it leaves no half checkpoint, and claims no success',
    points: 1,
    needs: 'whole-after-a-sweep',
    hint: 'Save all the values in one transaction, and let any error out.',
    read: READ.live,
    async run(lab) {
      const third = pointAt(drawThread(lab), 3);
      const after = [threadRow(third.thread), ...pointRows(third)];
      const undisturbed = await Saver.open(lab);
      await undisturbed.put(third, ['tubs']);
      await withBreach(PROMISES.whole, () => undisturbed.file.expect(after));
      await failEveryStatement(
        lab,
        calling([], (saver) => saver.put(third, ['tubs']), after),
      );
    },
  },
  {
    id: 'sweep-beside-a-writer',
    rules: ['A5', 'Z3'],
    claim: 'Wherever a writer and a sweep meet, the thread is kept whole, or is removed whole',
    points: 2,
    needs: 'swept-by-age',
    hint: READ_UNDER_THE_LOCK,
    read: READ.live,
    async run(lab) {
      const thread = drawThread(lab);
      const [kept, third] = [wholeThread(`${thread}0`, 1), pointAt(thread, 3)];
      const before = [...wholeThread(thread, 9), ...kept];
      const carriedOn = [...wholeThread(thread, 0), ...pointRows(third, ['tubs']), ...kept];
      const begunAgain = [threadRow(thread), ...pointRows(third), ...kept];
      const sweeping = racing({
        before,
        act: async (saver) => tidied(await saver.sweep({ maxAgeMs: 5 * HOUR_MS }), ignored),
        rival: 'saves the next checkpoint of the old thread',
        yoursFirst: { between: kept, finally: begunAgain },
        rivalFirst: { between: carriedOn, finally: carriedOn },
      });
      const saving = racing({
        before,
        act: (saver) => saver.put(third, ['tubs']),
        rival: 'deletes the thread',
        yoursFirst: { between: carriedOn, finally: kept },
        rivalFirst: { between: kept, finally: begunAgain },
      });
      for (const stage of [sweeping, saving]) await rivalAtEveryStatement(lab, stage);
      await touchBetweenBatches(lab, thread);
    },
  },
  randomStoryCheck(
    {
      id: 'random-saver-stories',
      rules: ['K2', 'K3', 'K5', 'G1', 'G3', 'G6', 'A1', 'A5'],
      points: 2,
      needs: 'whole-after-a-sweep',
      read: READ.live,
      count: 16,
    },
    () => import('../stories.ts'),
  ),
];
