import { BODY } from './answer.ts';
import type { Answers } from './answer.ts';

export const UNIT_E_PART_3: Answers = {
  loadBesideAWriter: {
    file: 'checkpointer.ts',
    wrong: [
      [
        'takes the write lock',
        'found = this.store.read',
        'found = this.store.immediate',
        'needs the write lock',
      ],
      [
        'binds a number',
        'channel, String(version));',
        'channel, version);',
        'has a menu, and 6 tubs',
      ],
      ['always loads the latest', 'id === null ? findLatest', 'true ? findLatest', 'and 4 tubs'],
    ],
    right: [['leaves the limit to get()', 'DESC LIMIT 1', 'DESC']],
  },
  whoIsWaiting: {
    wrong: [
      [
        'takes any interrupt',
        'checkpoint_id = ? AND',
        '? IS NOT NULL AND',
        'order-2 is not waiting',
      ],
      ['takes any special write', "channel = '__interrupt__'", 'position < 0', 'Its node failed'],
      ['looks at the first checkpoint', ' DESC', '', 'order-2 is not waiting'],
      ["takes a subgraph's latest", " AND ns = '' ORDER", ' ORDER', 'order-5 is waiting'],
      ["takes a subgraph's interrupt", "ns = '' AND", '', 'another namespace'],
      [
        "takes another thread's interrupt",
        "thread_id = ? AND ns = '' AND",
        "? IS NOT NULL AND ns = '' AND",
        'never been interrupted',
      ],
      ['takes the write lock', 'store.read', 'store.immediate', 'needs the write lock'],
      ['sorts downwards', 'ORDER BY thread_id', 'ORDER BY thread_id DESC', 'not in order'],
      ['lists each interrupt', 'FROM threads', 'FROM writes', 'listed twice'],
      [
        'has a transaction for each thread',
        'interrupt.get(thread, latest.get(thread))',
        'store.read(() => interrupt.get(thread, latest.get(thread)))',
        'not of one moment',
      ],
    ],
    right: [
      [
        'is one query',
        BODY,
        `return store.read((db) => db.prepare(\`SELECT DISTINCT thread_id FROM writes AS w
          WHERE ns = '' AND channel = '__interrupt__' AND checkpoint_id =
            (SELECT max(checkpoint_id) FROM checkpoints WHERE thread_id = w.thread_id AND ns = '')
          ORDER BY thread_id\`).pluck().all());`,
      ],
    ],
  },
};
