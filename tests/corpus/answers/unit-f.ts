import { BODY } from './answer.ts';
import type { Answers } from './answer.ts';

const IS_NEEDED = 'named.some((versions) => String(versions[channel]) === version)';
const PAUSE = 'await sleep(PAUSE_BETWEEN_BATCHES_MS);';
const BATCH = /const removed = this.*/;
const FIND_OLD = `(db) => db.prepare('SELECT thread_id FROM threads WHERE touched_at < ? LIMIT ?').pluck().all(cutoff, batchSize)`;

export const UNIT_F: Answers = {
  politeSweep: {
    file: 'checkpointer.ts',
    wrong: [
      ['never pauses', PAUSE, '', 'no other work could run'],
      ['does not await its pause', 'await sleep', 'sleep', 'no other work could run'],
      ['awaits what is ready at once', PAUSE, 'await null;', 'no other work could run'],
      ['stops after one batch', 'removed < batchSize) break', 'true) break', 'still too old'],
      ['never stops', /if \(removed < batchSize\) break;\s+await.*/, '', 'should not have thrown'],
      [
        'chooses in one transaction, and removes in the next',
        BATCH,
        `const old = this.store.read(${FIND_OLD});
        const removed = this.store.immediate((db) => old.map((id) => removeThread(db, id)).length);`,
        'had just been touched',
      ],
    ],
    right: [
      ['pauses for no time', 'BATCHES_MS = 30', 'BATCHES_MS = 0'],
      [
        'chooses a whole batch under the lock',
        BATCH,
        `const removed = this.store.immediate((db) => (${FIND_OLD})(db).map((id) => removeThread(db, id)).length);`,
      ],
    ],
  },
  unusedValues: {
    wrong: [
      [
        'compares a number with text',
        'String(versions[channel])',
        'versions[channel]',
        'not one was matched',
      ],
      ['removes no value', IS_NEEDED, 'true', 'points at tubs 1, and it is still there'],
      [
        'forgets the channel',
        IS_NEEDED,
        'named.some((versions) => Object.values(versions).includes(Number(version)))',
        'tubs 1, and',
      ],
      [
        'removes what is older than the oldest checkpoint names',
        IS_NEEDED,
        'Number(version) >= named[0][channel]',
        'tubs 1.5, which has gone',
      ],
      [
        'keeps only what the latest names',
        'named.some',
        'named.slice(-1).some',
        'tubs 3, which has gone',
      ],
      [
        'removes the values of every thread',
        'DELETE FROM channel_values WHERE thread_id = ?',
        'DELETE FROM channel_values WHERE ? IS NOT NULL',
        'Another thread',
      ],
      [
        'has no transaction',
        'store.immediate(',
        '((work) => work(store.read((db) => db)))(',
        'half done',
      ],
      ['deletes inside a read', 'store.immediate(', 'store.read(', 'belongs in immediate()'],
      [
        'hides a failure',
        /store\.immediate.*\n {2}\}\);/s,
        'try { $& } catch {}',
        'the caller was not told',
      ],
      [
        'chooses before it has the lock',
        /store\.immediate\(\(db\) => \{(.*?map\(versionsIn\);)/s,
        'const named = store.read((db) => { $1 return named; }); store.immediate((db) => {',
        'has lost its value',
      ],
    ],
    right: [
      [
        'lets SQLite read the bodies',
        BODY,
        `store.immediate((db) => db.prepare(\`DELETE FROM channel_values
          WHERE thread_id = :thread AND (channel, version) NOT IN
            (SELECT key, CAST(value AS TEXT) FROM checkpoints, json_each(body, '$.channel_versions')
              WHERE thread_id = :thread)\`).run({ thread }));`,
      ],
    ],
  },
};
