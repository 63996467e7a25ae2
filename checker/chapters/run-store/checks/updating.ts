import {
  ensure,
  expectRethrow,
  withAdvice,
  READ_UNDER_THE_LOCK,
  sameFacts,
  Thrown,
} from '../../../index.ts';
import type { Check } from '../../../index.ts';
import type { Run } from '../model.ts';
import { PROMISES } from '../promises.ts';
import { READ } from '../reading.ts';
import { expectedFacts, observedFacts } from '../runs-file.ts';
import { Runs } from '../runs.ts';
import { drawPair } from '../samples.ts';
import { expectTurns } from '../scenes.ts';
import { unknownRunsRefused } from '../unknown-runs.ts';

const NOT_WRITTEN =
  'The file holds the run exactly as it was read. What change returns is a new object, and that is the one to write. Either the old one was written back, or nothing was.';

const CHANGE_UNLOCKED =
  'change ran with no write lock held: inside read(), or between two transactions. The read, the call of change and the write belong in one immediate().';

export const updateChecks: Check[] = [
  {
    id: 'update-writes',
    rules: ['R6'],
    claim: 'update() hands change the stored run, writes what change returns, and returns that',
    points: 4,
    hint: 'The file and the caller should both end up with the run that change returned.',
    read: READ.update,
    async run(lab) {
      const { id, file } = drawPair(lab);
      const runs = await Runs.open(lab, file());
      await withAdvice(
        runs.play(['update', id, { goal: 'tidy', status: 'failed', state: null }]),
        ({ breach }) =>
          breach && sameFacts(observedFacts(runs.file), expectedFacts(file())) && NOT_WRITTEN,
      );
      runs.put(file({ shift: 70 }));
      await runs.play(['update', id, { stepCount: 5 }], ['update', id, { stepCount: 2 }]);
      await runs.play(['update', id, { state: { why: 'no dairy' } }]);
      await runs.expectRunBack(['update', id, { state: { why: 'no farm' } }]);

      runs.put(file());
      lab.note('This change alters the run that it is given, and returns that.');
      let altered = false;
      await runs.update(id, async (_run, itself) => {
        const same = await lab.puppet.set(itself, ['goal'], 'tidy');
        altered = (same.data as Run).goal === 'tidy';
        return same;
      });
      // A store may freeze the run, and then there was nothing to write.
      if (!altered) return;
      runs.file.expect(file({ goal: 'tidy' }));
      let state: Run['state'] = null;
      await runs.update(id, async (_run, itself) => {
        const same = await lab.puppet.set(itself, ['state', 'next'], 9);
        ({ state } = same.data as Run);
        return same;
      });
      runs.file.expect(file({ goal: 'tidy', state }));
    },
  },
  {
    id: 'no-lost-update',
    rules: ['R6', 'X3'],
    claim: 'Nobody can write between the read and the write of update()',
    points: 4,
    promise: PROMISES.writers,
    needs: 'update-writes',
    hint: READ_UNDER_THE_LOCK,
    read: READ.update,
    async run(lab) {
      const { id, file } = drawPair(lab);
      const runs = await Runs.open(lab, file());
      await runs.update(id, (run) => {
        const message = 'While change was running, another program could take the write lock.';
        ensure(!runs.file.attempt('BEGIN IMMEDIATE'), message, CHANGE_UNLOCKED);
        return run;
      });
      await expectTurns(
        lab,
        file(),
        ['update', id, { goal: 'tidy' }],
        ['update', id, { status: 'paused' }],
      );
    },
  },
  {
    id: 'update-rethrows',
    rules: ['R6'],
    claim: 'If change throws, that very value comes out, and the run is as it was',
    points: 2,
    needs: 'update-writes',
    hint: 'There is nothing to catch here. immediate() rolls back, and lets the exception out.',
    read: READ.update,
    async run(lab) {
      const { id, file } = drawPair(lab);
      const runs = await Runs.open(lab, file());
      for (const value of [await lab.puppet.makeError('no dairy'), await lab.puppet.keep('no')]) {
        const call = runs.update(id, () => Promise.reject(new Thrown(value)));
        await expectRethrow(call, () => value);
        runs.file.expect(runs.holds, 'change threw, and yet the file has changed.');
      }
      await runs.play(['update', id, {}]);
    },
  },
  unknownRunsRefused('update-needs-a-run', 'update()', 'update-writes', (id) => [
    ['update', id, {}],
  ]),
];
