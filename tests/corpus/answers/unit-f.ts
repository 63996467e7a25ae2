import { BODY } from './answer.ts';
import type { Answers } from './answer.ts';

export const UNIT_F: Answers = {
  chooseFile: {
    wrong: [
      [
        'refuses a path for json',
        "saver === 'memory' && path",
        "saver !== 'sqlite' && path",
        'These settings make sense',
      ],
      ['takes any saver', "!['memory', 'json', 'sqlite'].includes(saver)", 'false', 'BAD_CONFIG'],
      [
        'refuses the three good ones',
        "!['memory'",
        "['memory'",
        'Refuse only a saver that is none',
      ],
      [
        'joins its tests with ||',
        "!['memory', 'json', 'sqlite'].includes(saver)",
        "saver !== 'memory' || saver !== 'json' || saver !== 'sqlite'",
        'Refuse only a saver that is none',
      ],
      ['forgets json', "'json', 'sqlite']", "'sqlite']", 'Refuse only a saver that is none'],
      ['looks in a string', "['memory', 'json', 'sqlite']", "'memory json sqlite'", 'BAD_CONFIG'],
      [
        'takes memory with a path',
        "saver === 'memory' && path !== undefined",
        'false',
        'BAD_CONFIG',
      ],
      [
        'refuses every path',
        "saver === 'memory' && path",
        'path',
        'Refuse only a saver that is none',
      ],
      [
        'refuses memory with no path',
        ' && path !== undefined',
        '',
        'Refuse only a saver that is none',
      ],
      ['asks for null', 'path !== undefined', 'path !== null', 'Refuse only a saver that is none'],
      [
        'asks below the return',
        /(if \(saver === 'memory' &&.*?\n  \})\n(.*?;)/s,
        '$2 $1',
        'BAD_CONFIG',
      ],
    ],
    right: [['asks whether there is a path', 'path !== undefined', 'path']],
  },
  pagesInUse: {
    wrong: [
      [
        'forgets the brackets',
        "(pragma('page_count') - pragma('freelist_count'))",
        "pragma('page_count') - pragma('freelist_count')",
        'No page is free yet',
      ],
      [
        'subtracts pages from bytes',
        /return \(pragma.*/,
        "return pragma('page_count') * pragma('page_size') - pragma('freelist_count');",
        'Take the free pages from the count',
      ],
      ['gives the free bytes', "pragma('page_count') - ", '', 'No page is free yet'],
      ['gives pages', " * pragma('page_size')", '', 'No page is free yet'],
      ['adds the free pages', ' - ', ' + ', 'Take the free pages from the count'],
      ['misspells a pragma', 'freelist_count', 'free_list_count', 'No page is free yet'],
      ['takes a page for 4096 bytes', "pragma('page_size')", '4096', "Ask pragma('page_size')"],
    ],
    right: [
      [
        'subtracts bytes from bytes',
        /return \(pragma.*/,
        "const size = pragma('page_size'); return pragma('page_count') * size - pragma('freelist_count') * size;",
      ],
    ],
  },
  oneBatch: {
    needs: ['pagesInUse'],
    wrong: [
      ['needs both reasons', '!isTooOld &&', '!isTooOld ||', 'Either reason is enough'],
      [
        'removes the young',
        'touchedAt < cutoff',
        'touchedAt > cutoff',
        'Nothing is too old (touchedAt < cutoff) or',
      ],
      [
        'goes only by age',
        '!isNewest && bytesInUse(db) > maxBytes',
        'false',
        'Ask again for each thread',
      ],
      ['goes only by size', 'touchedAt < cutoff', 'false', 'Either reason is enough'],
      [
        'removes the newest for size',
        '!isNewest && ',
        '',
        'The newest thread is never removed for size',
      ],
      [
        'spares the newest from old age too',
        'touchedAt < cutoff',
        '!isNewest && touchedAt < cutoff',
        'Age spares nobody, not even the newest',
      ],
      [
        'measures once, before the loop',
        /(let removed = 0;)(.*)bytesInUse\(db\)/s,
        '$1 const bytes = bytesInUse(db); $2bytes',
        'Ask again for each thread',
      ],
      [
        'removes while there is room',
        '> maxBytes',
        '< maxBytes',
        'Nothing is too old (touchedAt < cutoff) or',
      ],
      ['never calls bytesInUse', 'bytesInUse(db)', 'bytesInUse', 'Ask again for each thread'],
      [
        'compares isNewest with false',
        '!isNewest',
        'isNewest === false',
        'Ask again for each thread',
      ],
      ['returns 0 in place of break', 'break', 'return 0', 'Return how many threads were removed'],
      [
        'asks after it has removed',
        /(if \(!isTooOld.*)\n(.*\n.*)/,
        '$2 $1',
        'Nothing is too old (touchedAt < cutoff) or',
      ],
      [
        'takes the cutoff for an age',
        'touchedAt < cutoff',
        'Date.now() - touchedAt > cutoff',
        'Nothing is too old (touchedAt < cutoff) or',
      ],
    ],
    right: [
      ['goes on past a thread that may stay', 'break', 'continue'],
      ['returns early', 'break', 'return removed'],
    ],
  },
  spaceBack: {
    wrong: [
      [
        'takes VACUUM for a pragma',
        "exec('VACUUM')",
        "pragma('VACUUM')",
        "Run db.exec('VACUUM') if asked to",
      ],
      ['vacuums last', /(if \(vacuum.*)\n(.*)/, '$2 $1', 'Empty the WAL every time'],
      ['always vacuums', 'if (vacuum) ', '', "Run db.exec('VACUUM') if asked to"],
      ['never vacuums', /if \(vacuum.*/, '', "Run db.exec('VACUUM') if asked to"],
      ['does one or the other', 'emptyWal', 'else emptyWal', 'Empty the WAL every time'],
      [
        'empties the WAL only with a vacuum',
        'emptyWal',
        'if (vacuum) emptyWal',
        'Empty the WAL every time',
      ],
      ['never calls emptyWal', 'emptyWal(db)', 'emptyWal', 'Empty the WAL every time'],
    ],
    right: [['empties the WAL twice', 'if (vacuum)', 'emptyWal(db); if (vacuum)']],
  },
  lostParent: {
    wrong: [
      [
        'says that a first checkpoint has lost one',
        'parent !== null && ',
        '',
        'It names no parent, so it has lost none',
      ],
      [
        'says whether the parent is there',
        '=== undefined',
        '!== undefined',
        'Look up the id in parent',
      ],
      [
        'compares the row with null',
        '=== undefined',
        '=== null',
        'A missing row is undefined, and not null',
      ],
      [
        'compares the parent with undefined',
        'parent !== null',
        'parent !== undefined',
        'It names no parent, so it has lost none',
      ],
      ['says whether there is a parent', / && checkpointAt.*/, ';', 'Look up the id in parent'],
      ['passes no id', 'id: parent', 'parent', 'Look up the id in parent'],
      ['forgets the namespace', 'ns, id', "ns: '', id", 'A missing row is undefined, and not null'],
      [
        'looks up the checkpoint itself',
        /parent \}: (.*)id: parent/s,
        'parent, id }: $1id',
        'Look up the id in parent',
      ],
      [
        'asks only whether the thread is there',
        /checkpointAt.*/,
        "!db.prepare('SELECT 1 FROM threads WHERE thread_id = ?').get(thread);",
        'A missing row is undefined, and not null',
      ],
    ],
    right: [
      [
        'returns early',
        BODY,
        'if (!parent) return false; return !checkpointAt(db, { thread, ns, id: parent });',
      ],
    ],
  },
};
