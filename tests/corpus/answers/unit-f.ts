import { BODY } from './answer.ts';
import type { Answers } from './answer.ts';

const IS_NEEDED = 'versions[channel] === version';

export const UNIT_F: Answers = {
  trimmedThread: {
    wrong: [
      ['keeps the oldest', ' DESC', '', 'should be c3, c4'],
      ['removes every old value', IS_NEEDED, 'false', 'points at menu 1, which has gone'],
      ['removes no value', IS_NEEDED, 'true', 'points at tubs 1, and it is still there'],
      [
        'forgets the channel',
        IS_NEEDED,
        'Object.values(versions).includes(version)',
        'tubs 1, and',
      ],
      ['binds a number', 'String(version)', 'version', 'it is still there'],
      ['leaves the writes', ", 'writes']", ']', 'A pending write should be left'],
      [
        'trims the values of every thread',
        'channel_values WHERE thread_id = ?',
        'channel_values WHERE ? IS NOT NULL',
        'Another thread has lost rows',
      ],
      [
        'has no transaction',
        'store.immediate(',
        '((work) => work(store.read((db) => db)))(',
        'half trimmed',
      ],
      [
        'hides a failure',
        /store\.immediate.*\n  \}\);/s,
        'try { $& } catch {}',
        'the caller was not told',
      ],
    ],
    right: [
      [
        'lets SQLite read the bodies',
        BODY,
        `store.immediate((db) => {
          const run = (sql) => db.prepare(sql).run({ thread, keep });
          const ids = 'SELECT checkpoint_id FROM checkpoints WHERE thread_id = :thread';
          for (const table of ['writes', 'checkpoints'])
            run(\`DELETE FROM \${table} WHERE thread_id = :thread
              AND checkpoint_id NOT IN (\${ids} ORDER BY 1 DESC LIMIT :keep)\`);
          run(\`DELETE FROM channel_values WHERE thread_id = :thread AND (channel, version) NOT IN
            (SELECT key, CAST(value AS TEXT) FROM checkpoints, json_each(body, '$.channel_versions')
              WHERE thread_id = :thread)\`);
        });`,
      ],
    ],
  },
};
