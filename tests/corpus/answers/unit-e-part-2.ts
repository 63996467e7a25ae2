import type { Answers } from './answer.ts';

const NEXT_TRANSACTION = '}); this.store.immediate((db) => {';
const PUT_TRANSACTION = /this\.store\.immediate.*?\n {4}\}\);/s;

export const UNIT_E_PART_2: Answers = {
  atomicPut: {
    file: 'checkpointer.ts',
    wrong: [
      [
        'saves the values in a second transaction',
        'const addValue =',
        `${NEXT_TRANSACTION} const versions = newVersions; $&`,
        'half a change, in checkpoints',
      ],
      [
        'touches the thread afterwards',
        'touch(db, thread);',
        `${NEXT_TRANSACTION} $&`,
        'half a change',
      ],
      [
        'has no transaction',
        'this.store.immediate(',
        '((work) => work(this.store.read((db) => db)))(',
        'half a change',
      ],
      ['hides a failure', PUT_TRANSACTION, 'try { $& } catch {}', 'reported a success'],
    ],
    right: [['touches the thread first', 'const hasLostParent', 'touch(db, thread); $&']],
  },
  atomicWrites: {
    file: 'checkpointer.ts',
    wrong: [
      [
        'has a transaction for each write',
        /this\.store\.immediate\(\(db\) => \{\s+(for \(const \{ channel.*? of rows\)) \{/,
        '$1 this.store.immediate((db) => { {',
        'half a change',
      ],
      [
        'touches the thread afterwards',
        /(?<=addWrite\.run.*\s+\}\s+)touch/,
        '}); this.store.immediate((db) => { touch',
        'half a change, in writes',
      ],
      ['hides a failure', /addWrite\.run.*/, 'try { $& } catch {}', 'reported a success'],
    ],
    right: [
      ['touches the thread first', 'for (const { channel, position', 'touch(db, thread); $&'],
    ],
  },
  copyThread: {
    wrong: [
      ['leaves the pending writes', /writes: '.*/, '', 'In writes'],
      ['leaves a subgraph', '${table} WHERE', "${table} WHERE ns = '' AND", 'In checkpoints'],
      [
        'takes an id for a pattern',
        /INSERT(.*\$\{table\} WHERE thread_id) =/,
        'INSERT OR IGNORE$1 LIKE',
        'In checkpoints',
      ],
      ['keeps the old time', 'Date.now()', '1', 'saved now'],
      [
        'moves the thread',
        'for (const',
        "db.prepare('DELETE FROM threads WHERE thread_id = ?').run(from); $&",
        'Another thread',
      ],
      [
        'looks only for checkpoints',
        '1 FROM threads',
        '1 FROM checkpoints',
        'the code is THREAD_EXISTS',
      ],
      [
        'copies in a second transaction',
        'for (const',
        '}); store.immediate((db) => { $&',
        'half of the change',
      ],
      [
        'looks before it has the lock',
        /store\.immediate(.*?already`\);)/s,
        'store.read$1 }); store.immediate((db) => {',
        'race condition',
      ],
      ['writes in read()', 'store.immediate', 'store.read', 'without the write lock'],
    ],
    right: [
      [
        'copies a row at a time',
        /db\.prepare\(`INSERT INTO \$.*/,
        `for (const [, ...rest] of db.prepare('SELECT * FROM ' + table + ' WHERE thread_id = ?').raw().all(from))
          db.prepare('INSERT INTO ' + table + ' VALUES (?' + ', ?'.repeat(rest.length) + ')').run(to, ...rest);`,
      ],
    ],
  },
};
