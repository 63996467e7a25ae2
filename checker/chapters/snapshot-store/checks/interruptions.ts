import {
  crashAtEveryStatement,
  failEveryStatement,
  indexOfCommit,
  killAtStatement,
  READ_UNDER_THE_LOCK,
  rivalAtEveryStatement,
} from '../../../index.ts';
import type { Aftermath, Check, Facts, Observer, Stage } from '../../../index.ts';
import { callingOn } from '../../shared/calling.ts';
import { randomStoryCheck } from '../../shared/random-stories.ts';
import { Folder } from '../folder.ts';
import { PROMISES } from '../promises.ts';
import { READ } from '../reading.ts';
import { drawSamples, rowOf } from '../samples.ts';
import type { Samples, Snapshot } from '../samples.ts';
import { factsOf, insert, rowsIn } from '../snapshots-file.ts';
import { expectLoaded, Snapshots } from '../snapshots.ts';

const DONE = 'returned undefined';
const observe = (file: Observer): Facts => factsOf(rowsIn(file));
const calling = callingOn(Snapshots.open, observe);

function saving({ id, at, row }: Samples): Stage {
  return calling([row(1), row(2)], (snapshots) => snapshots.save(id, at(3)), [1, 2, 3].map(row));
}

export const interruptionChecks: Check[] = [
  {
    id: 'crash-in-save',
    rules: ['Y1'],
    claim:
      'Whichever statement of save() the process dies at, no half-written snapshot replaces a good one',
    points: 3,
    needs: 'snapshot-saved',
    hint: 'Write the new row whole, in one transaction, and take nothing away outside it.',
    read: READ.interruption,
    run: (lab) => crashAtEveryStatement(lab, saving(drawSamples(lab))),
  },
  {
    id: 'killed-while-saving',
    rules: ['Y1'],
    claim:
      'After a real SIGKILL in the middle of save(), a new process loads the last good snapshot',
    points: 2,
    needs: 'newest-loaded',
    hint: 'A snapshot has to be in the file when save() returns, and not before it is whole.',
    read: READ.interruption,
    async run(lab) {
      const { id, at } = drawSamples(lab);
      const snapshots = await Snapshots.open(lab, [], 'own');
      await snapshots.save(id, at(1));
      const commit = await indexOfCommit(lab, () => snapshots.save(id, at(2)));
      await killAtStatement(lab, () => snapshots.save(id, at(3)), commit);
      await snapshots.restart();
      await expectLoaded(snapshots.load(id), at(2));
    },
  },
  {
    id: 'failure-in-save-or-load',
    rules: ['Y2'],
    claim: 'Whichever statement fails, save() claims no success, and load() gives no false answer',
    points: 2,
    needs: 'newest-loaded',
    hint: 'Let every error out, and never take one for an answer. A failed read is not a missing snapshot.',
    read: READ.interruption,
    async run(lab) {
      const samples = drawSamples(lab);
      const { id, row } = samples;
      const rows = [row(1), row(2)];
      await failEveryStatement(lab, saving(samples));
      await failEveryStatement(
        lab,
        calling(rows, (snapshots) => snapshots.load(id)),
      );
      const folder = new Folder(lab, []);
      await failEveryStatement(
        lab,
        calling(rows, (snapshots) => snapshots.restore(id, folder)),
      );
    },
  },
  {
    id: 'rival-in-save',
    rules: ['Y3'],
    claim: "Whichever statement of save() another writer's snapshot gets in before, both are kept",
    points: 3,
    promise: PROMISES.writers,
    needs: 'snapshot-saved',
    hint: READ_UNDER_THE_LOCK,
    read: READ.numbering,
    async run(lab) {
      const { id, at, row } = drawSamples(lab);
      const [yours, theirs] = [at(2), at(7)];
      const inOrder = (...saved: Snapshot[]): Aftermath => ({
        yours: DONE,
        rival: DONE,
        facts: factsOf([row(1), ...saved.map((each, index) => rowOf(id, index + 2, each))]),
      });
      await rivalAtEveryStatement(lab, async () => {
        const snapshots = await Snapshots.open(lab, [row(1)]);
        const { file } = snapshots;
        const write = (): string =>
          file.transaction((db) => {
            const highest = Math.max(0, ...rowsIn(db).map(({ number }) => number));
            insert(db, [rowOf(id, highest + 1, theirs)]);
            return DONE;
          });
        return {
          act: () => snapshots.save(id, yours),
          rival: { description: 'saves a snapshot of the same run', write },
          observe: () => observe(file),
          yoursFirst: inOrder(yours, theirs),
          rivalFirst: inOrder(theirs, yours),
        };
      });
    },
  },
  randomStoryCheck(
    {
      id: 'random-snapshot-stories',
      rules: ['N2', 'Q1', 'Q2', 'Q3', 'Q4', 'Q5', 'D1', 'D2', 'D3', 'D4'],
      points: 2,
      needs: 'restore-asks-all-three',
      read: READ.loading,
      count: 12,
    },
    () => import('../stories.ts'),
  ),
];
