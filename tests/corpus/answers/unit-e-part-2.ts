import { BODY } from './answer.ts';
import type { Answers } from './answer.ts';

export const UNIT_E_PART_2: Answers = {
  saverFromSettings: {
    wrong: [
      ['has memory for its default', "saver = 'sqlite'", "saver = 'memory'", 'checkpoints.db'],
      ['has no default', "saver = 'sqlite'", 'saver', 'make sense, and were refused'],
      ['ignores the path', "path ?? 'checkpoints.db'", "'checkpoints.db'", 'old/orders.db'],
      ['ignores the data folder', 'sqlite(resolve(data, ', 'sqlite(resolve(', 'was started'],
      ['opens the wrong kind', 'open.json', 'open.sqlite', 'checkpoints.json (JSON)'],
      ['takes any saver for memory', "saver !== 'memory'", 'false', 'no such saver'],
      ['takes a part of a name', "saver === 'sqlite'", "'sqlite'.includes(saver)", 'no such saver'],
      ['takes memory with a path', 'path !== undefined', 'false', 'believes that orders are kept'],
      ['throws a plain error', /new Refusal\('BAD_CONFIG', /g, 'new Error(', 'not BAD_CONFIG'],
      [
        'opens a file before it refuses',
        "if (saver !== 'memory')",
        "if (saver !== 'memory' && open.sqlite(resolve(data, 'a.db')))",
        'after a file had been made',
      ],
    ],
    right: [
      [
        'refuses first',
        /const \{ saver.*open\.memory\(\);/s,
        `const kind = settings.saver ?? 'sqlite';
        if (!['memory', 'json', 'sqlite'].includes(kind) || (kind === 'memory' && settings.path))
          throw new Refusal('BAD_CONFIG', 'no');
        return open[kind](data + '/' + (settings.path ?? (kind === 'json' ? 'checkpoints.json' : 'checkpoints.db')));`,
      ],
    ],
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
