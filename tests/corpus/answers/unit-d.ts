import { BODY } from './answer.ts';
import type { Answers } from './answer.ts';

export const UNIT_D: Answers = {
  convertOrRefuse: {
    wrong: [
      ['loads without unpack', 'body, unpack', 'body', 'Is the copy made with unpack'],
      [
        'compares with the snapshot',
        'unpack), whole',
        'unpack), snapshot',
        'Is the copy made with unpack',
      ],
      [
        'compares with ===',
        'isDeepStrictEqual(JSON.parse(body, unpack), whole)',
        'JSON.parse(body, unpack) === whole',
        'Is the copy made with unpack',
      ],
      [
        'compares two texts',
        'isDeepStrictEqual(JSON.parse(body, unpack), whole)',
        'JSON.stringify(JSON.parse(body, unpack), pack) === body',
        'UNSAVEABLE',
      ],
      ['ignores the answer', /if \((isDeep.*)\) return/, '$1; return', 'UNSAVEABLE'],
      [
        'compares only the memory',
        'unpack), whole',
        'unpack).memory, whole.memory',
        'Compare the whole copy with whole',
      ],
      [
        'has the test the wrong way round',
        'if (isDeep',
        'if (!isDeep',
        'Is the copy made with unpack',
      ],
      [
        'returns the copy',
        'return body',
        'return JSON.parse(body, unpack)',
        'Return its body, with the version in it',
      ],
    ],
    right: [
      [
        'throws into the catch',
        /if \((isDeep.*)\) return/,
        "if (!$1) throw new Error('lost'); return",
      ],
    ],
  },
  fingerprint: {
    wrong: [
      ['gives bytes', "digest('hex')", 'digest()', "Start with createHash('sha256')"],
      ['gives base64', "'hex'", "'base64'", "Start with createHash('sha256')"],
      ['uses MD5', "'sha256'", "'md5'", "Start with createHash('sha256')"],
      [
        'hashes the word "contents"',
        'update(contents)',
        "update('contents')",
        'Give update() the contents as they are',
      ],
      [
        'makes bytes into text first',
        'update(contents)',
        'update(contents.toString())',
        "Don't turn bytes into text first",
      ],
      [
        'hashes JSON',
        'update(contents)',
        'update(JSON.stringify(contents))',
        'Give update() the contents as they are',
      ],
      [
        'shares one hash between calls',
        /^(.*)createHash\('sha256'\)/s,
        "const hash = createHash('sha256'); $1hash",
        'Call createHash inside the function',
      ],
    ],
    right: [
      [
        'takes three lines',
        BODY,
        "const hash = createHash('sha256'); hash.update(contents); return hash.digest().toString('hex');",
      ],
    ],
  },
  twoQuestions: {
    needs: ['fingerprint'],
    wrong: [
      ['compares with !=', 'version !== VERSION', 'version != VERSION', 'UNSUPPORTED_SNAPSHOT'],
      ['breaks at a damaged row', 'continue', 'break', "only if sha256(row.body) is not the row's"],
      [
        'returns nothing at a damaged row',
        'continue',
        'return undefined',
        "That should be step 1's snapshot",
      ],
      [
        'skips the good rows',
        '!== row.checksum',
        '=== row.checksum',
        "only if sha256(row.body) is not the row's",
      ],
      [
        'compares the body itself',
        'sha256(row.body)',
        'row.body',
        "only if sha256(row.body) is not the row's",
      ],
      [
        'falls back from an unknown version',
        /throw new SnapshotError\('UNSUP.*/,
        'continue;',
        'UNSUPPORTED_SNAPSHOT',
      ],
      [
        'refuses only a newer version',
        'version !== VERSION',
        'version > VERSION',
        'UNSUPPORTED_SNAPSHOT',
      ],
      [
        'asks about the version first',
        /(if \(sha256.*)\n(.*\n.*)/,
        '$2 $1',
        'Test the checksum before you parse',
      ],
      [
        'parses before it asks',
        /(if \(sha256.*)\n(.*)/,
        '$2 $1',
        'Test the checksum before you parse',
      ],
      [
        'returns nothing when all are damaged',
        /throw new SnapshotError\('DAM.*/,
        'return undefined;',
        'DAMAGED_SNAPSHOT',
      ],
      ['refuses a run with no rows', /if \(newestFirst.length.*/, '', 'Return undefined'],
      [
        'never counts what it skipped',
        'body), skipped',
        'body), skipped: 0',
        "That should be step 1's snapshot",
      ],
    ],
    right: [
      ['nests its ifs', /!== row.checksum\) continue;(.*skipped \};)/s, '=== row.checksum) {$1}'],
    ],
  },
  whatDrifted: {
    needs: ['fingerprint'],
    wrong: [
      [
        'keeps only the last changed file',
        'changed.push(name)',
        'changed = [name]',
        'More than one file',
      ],
      [
        'stops at the first removed file',
        'found.removed.push(name);',
        '{ found.removed.push(name); break; }',
        'More than one file',
      ],
      ['hashes text', 'sha256(bytes)', 'sha256(bytes.toString())', 'not a text made from them'],
      ['calls a new file changed too', 'else if', 'if', 'Use else if'],
      [
        'compares the hash with the bytes',
        'sha256(bytes)',
        'bytes',
        'A file has changed if known.get(name) !==',
      ],
      [
        'hashes the name',
        'sha256(bytes)',
        'sha256(name)',
        'A file has changed if known.get(name) !==',
      ],
      [
        'lists the unchanged files',
        '!== sha256',
        '=== sha256',
        'A file has changed if known.get(name) !==',
      ],
      [
        'finds no removed file',
        /if \(!now.has.*/,
        '',
        'removed should list the noted names that are',
      ],
      [
        'lists the files that are still there',
        '!now.has',
        'now.has',
        'removed should list the noted names that are',
      ],
      [
        'loops over the hashes',
        'known.keys()',
        'known.values()',
        'removed should list the noted names that are',
      ],
      [
        'puts the second loop inside the first',
        /\n  \}(\n  for .*?\n  \})/s,
        '$1}',
        'Put the second loop after the first',
      ],
      [
        'looks for the hash under any name',
        'known.get(name) !== sha256(bytes)',
        '![...known.values()].includes(sha256(bytes))',
        'Compare it with its own note, by name',
      ],
      [
        'looks for removals only when there are fewer files',
        '!now.has(name)',
        'now.size < known.size && !now.has(name)',
        'removed should list the noted names that are',
      ],
    ],
    right: [
      [
        'filters the notes',
        /for \(const name of known.*?\n  \}/s,
        'found.removed = files.map(({ name }) => name).filter((name) => !now.has(name));',
      ],
    ],
  },
  onlyTheNews: {
    needs: ['fingerprint'],
    wrong: [
      [
        'finds the old note by its hash',
        'known.get(name)',
        'files.find((file) => file.hash === hash)',
        'Find the old note by name',
      ],
      ['keeps every old note', ' && old.hash === hash', '', 'A file whose hash has changed'],
      ['forgets that a file may be new', 'old && ', '', 'Test for that before you look inside it'],
      [
        'keeps the stale notes',
        'old.hash === hash',
        'old.hash !== hash',
        'A file whose hash has changed',
      ],
      [
        'assigns where it should compare',
        'old.hash === hash',
        '(old.hash = hash)',
        'A file whose hash has changed',
      ],
      [
        'returns only the notes',
        'return old',
        'return old.notes',
        'Return one whole note for each file',
      ],
      [
        'studies before it asks',
        /(if \(old.*)\n.*/,
        'const notes = study(name, bytes.toString()); $1 return { name, hash, notes };',
        'Keep the old note of a file whose hash',
      ],
      [
        'puts the new hash on old notes',
        ' && old.hash === hash) return old',
        ') return { ...old, hash }',
        'A file whose hash has changed',
      ],
    ],
    right: [
      ['uses ?.', 'old && old.hash', 'old?.hash'],
      ['makes a new note of the old', 'return old', 'return { name, hash, notes: old.notes }'],
    ],
  },
};
