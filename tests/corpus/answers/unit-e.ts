import { BODY } from './answer.ts';
import type { Answers } from './answer.ts';

export const UNIT_E: Answers = {
  onlyChanges: {
    wrong: [
      [
        'still lists every channel',
        'entries(newVersions)',
        'entries(checkpoint.channel_versions)',
        'Go through newVersions',
      ],
      ['keeps an emptied channel', /\.filter.*/, '', 'Leave it out'],
      [
        'drops every falsy value',
        'Object.hasOwn(values, channel)',
        'values[channel]',
        'Filter with ([channel]) =>',
      ],
      [
        'drops null',
        'Object.hasOwn(values, channel)',
        'values[channel] != null',
        'Ask Object.hasOwn(values, channel)',
      ],
      ['asks newVersions', 'hasOwn(values', 'hasOwn(newVersions', 'Leave it out'],
      [
        'forgets the brackets',
        'filter(([channel])',
        'filter((channel)',
        'Filter with ([channel]) =>',
      ],
      ['keeps only the emptied channels', 'Object.hasOwn', '!Object.hasOwn', 'Leave it out'],
      ['leaves the version a number', 'String(version)', 'version', 'Each change has its channel'],
    ],
    right: [
      [
        'filters afterwards',
        /\.filter.*\n(.*);/,
        '$1.filter(({ channel }) => Object.hasOwn(values, channel));',
      ],
    ],
  },
  repeatedWrite: {
    wrong: [
      ['always ignores', "'REPLACE'", "'IGNORE'", 'At a negative position, the later write wins'],
      ['always replaces', "'IGNORE'", "'REPLACE'", 'From position 0 up, the first write stands'],
      ['has them the wrong way round', '< 0', '>= 0', 'From position 0 up, the first write stands'],
      ['replaces at position 0', '< 0', '<= 0', 'From position 0 up, the first write stands'],
      ['replaces only at −1', '< 0', '=== -1', 'At a negative position, the later write wins'],
      ['ignores only at position 0', '< 0', '!== 0', 'From position 0 up, the first write stands'],
      ['forgets the space', '} ${WRITE', '}${WRITE', 'Is there a space on each side of the words'],
      ['never runs it', '.run(write)', '', 'Call run(write) on the statement'],
    ],
    right: [
      [
        'has two statements',
        BODY,
        'if (write.position >= 0) prepared(db, `INSERT ${WRITE_INTO} ON CONFLICT DO NOTHING`).run(write); else prepared(db, `REPLACE ${WRITE_INTO}`).run(write);',
      ],
    ],
  },
  findLatest: {
    wrong: [
      ['sorts by the parent', 'BY checkpoint_id', 'BY parent_id', 'Sort by checkpoint_id'],
      ['sorts upwards', ' DESC', '', 'Sort by checkpoint_id'],
      ['only limits', 'ORDER BY checkpoint_id DESC ', '', 'Sort by checkpoint_id'],
      ['sorts by when the row was added', 'BY checkpoint_id', 'BY rowid', 'Sort by checkpoint_id'],
      ['sorts by the thread', 'BY checkpoint_id', 'BY thread_id', 'Sort by checkpoint_id'],
      [
        'sorts in TypeScript',
        / ORDER BY.*/s,
        '`; return prepared(db, sql).all(thread, ns).sort((a, b) => (a.id < b.id ? 1 : -1))[0];\n}\n\nexercise.findLatest(latestCheckpoint);',
        'Let ORDER BY and LIMIT do the work',
      ],
      ['forgets the namespace', / AND ns = \?(.*), ns\)/s, '$1)', 'Keep both conditions'],
      [
        'forgets the thread',
        /thread_id = \? AND (.*)get\(thread, /s,
        '$1get(',
        'Keep both conditions',
      ],
      [
        'limits before it sorts',
        'ORDER BY checkpoint_id DESC LIMIT 1',
        'LIMIT 1 ORDER BY checkpoint_id DESC',
        'before it',
      ],
      ['returns a list', '.get(', '.all(', 'get() gives that, where all() gives a list'],
    ],
    right: [
      ["sorts by the column's new name", 'BY checkpoint_id', 'BY id'],
      ['lets get() stop at the first row', ' LIMIT 1', ''],
    ],
  },
  oneThreadOnly: {
    wrong: [
      [
        'pastes the id in',
        '?`).run(thread)',
        "'${thread}'`).run()",
        "The thread's id has to be a parameter",
      ],
      ['has no WHERE', ' WHERE thread_id = ?`).run(thread)', '`).run()', 'picks some out'],
      ['deletes from one table', 'TABLE_NAMES', "['threads']", 'order-1 is still in checkpoints'],
      [
        'forgets the writes',
        'TABLE_NAMES',
        'TABLE_NAMES.slice(0, 3)',
        'order-1 is still in writes',
      ],
      ['pastes no table in', '${table}', 'threads', 'order-1 is still in checkpoints'],
      ['loops with `in`', ' of ', ' in ', 'before it'],
      ['makes the table a parameter', /\$\{table\}(.*)run\(/, '?$1run(table, ', 'before it'],
      [
        'matches the start of the id',
        '= ?`).run(thread)',
        'LIKE ?`).run(`${thread}%`)',
        'Compare with =, and not LIKE',
      ],
      ['uses LIKE', '= ?', 'LIKE ?', 'Compare with =, and not LIKE'],
      ['always deletes order-1', 'run(thread)', "run('order-1')", 'Hand thread to run()'],
    ],
    right: [
      [
        'uses forEach',
        BODY,
        "TABLE_NAMES.forEach((name) => prepared(db, 'DELETE FROM ' + name + ' WHERE thread_id = :thread').run({ thread }));",
      ],
    ],
  },
  ownVersions: {
    wrong: [
      [
        'is a large random number',
        BODY,
        'return 3 + Math.random() * 1e9;',
        'Count on from current',
      ],
      [
        'is only random',
        BODY,
        'return Math.random();',
        'Every version after 2 has to be greater than',
      ],
      [
        'drops the + 1, and rounds down',
        ' + 1 +',
        ' +',
        'Every version after 2.999 has to be greater',
      ],
      [
        'rounds the fraction away',
        BODY,
        'return Math.floor((current ?? 0) + 1 + Math.random());',
        'Add a random fraction to current + 1',
      ],
      ['adds a fixed fraction', 'Math.random()', '0.5', 'Add a random fraction to current + 1'],
      [
        'picks from ten whole numbers',
        'Math.random()',
        'Math.floor(Math.random() * 10)',
        'Add a random fraction to current + 1',
      ],
      [
        'picks from a thousand fractions',
        'Math.random()',
        'Math.round(Math.random() * 1000) / 1000',
        'Add a random fraction to current + 1',
      ],
      ['uses the time', BODY, 'return Date.now();', 'Add a random fraction to current + 1'],
      [
        'multiplies',
        '+ 1 + Math.random()',
        '* Math.random() + 1',
        'Add a random fraction to current + 1',
      ],
      [
        'forgets the brackets',
        BODY,
        'return current ?? 0 + 1 + Math.random();',
        'Every version after 2 has to be greater than',
      ],
      [
        'has no fraction in the first version',
        BODY,
        'return current === undefined ? 1 : current + 1 + Math.random();',
        'Add a random fraction to current + 1',
      ],
      ['forgets that there may be no version yet', ' ?? 0', '', 'Every version after undefined'],
      [
        'counts in a variable',
        /^(.*)Math.random\(\)/s,
        'let calls = 0; $1++calls / 1e6',
        'Use Math.random()',
      ],
    ],
    right: [
      ['follows the hint', 'Math.floor', ''],
      ['adds only the fraction', BODY, 'return (current ?? 0) + Math.random();'],
    ],
  },
};
