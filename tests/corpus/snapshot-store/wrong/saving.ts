import type { Edit, WrongStore } from '../../edits.ts';

const MIGRATE = "store.migrate('snapshots', [{ from: 0, sql: SNAPSHOTS_TABLE }]);";
const MAKE_BODY = 'const body = toBody(snapshot);';
const LOCK = 'this.store.immediate((db) => {';
const INSERT = 'insert.run(runId, last + 1, body, sha256(body));';
const STRINGIFY = 'JSON.stringify(whole, pack)';
const UNPACK_SET = 'if (Array.isArray($set))';

const WALK_SCALAR = "if (typeof value !== 'object') return Number.isFinite(value);";
const WALK_MEMBERS = 'return [...value].every(survives);';
const WALK_TAGS = 'if (Array.isArray(value.$set) || Array.isArray(value.$map)) return false;';

/** No defect in itself: a walk takes the place of the trial round trip, so that it can miss a case. */
const WALK: readonly Edit[] = [
  ['isDeepStrictEqual(JSON.parse(body, unpack), whole)', 'survives(whole)'],
  [
    'function toBody(',
    `function survives(value) {
      if (value === null || typeof value === 'string' || typeof value === 'boolean') return true;
      ${WALK_SCALAR}
      if (value instanceof Set || value instanceof Map) ${WALK_MEMBERS}
      if (Array.isArray(value)) return Array.from(value).every(survives);
      ${WALK_TAGS}
      if (Object.getPrototypeOf(value) !== Object.prototype) return false;
      return Object.values(value).every(survives);
    }

    function toBody(`,
  ],
];

/** Commits the transaction of save() after `first`, and runs `second` in another. */
function inTwoCommits(first: string, second: string): Edit[] {
  return [
    [MAKE_BODY, `${MAKE_BODY}\nlet number;`],
    [INSERT, `number = last + 1;\n${first}\n});\nthis.store.immediate((db) => {\n${second}`],
  ];
}

export const saving: WrongStore[] = [
  {
    name: 'table-made-without-migrate',
    rule: 'N1',
    band: 'unguarded',
    defect: 'The constructor creates the table itself, so no version is recorded or checked.',
    edits: [
      ['CREATE TABLE snapshots', 'CREATE TABLE IF NOT EXISTS snapshots'],
      [MIGRATE, 'store.immediate((db) => db.exec(SNAPSHOTS_TABLE));'],
    ],
  },
  {
    name: 'newer-schema-swallowed',
    rule: 'N1',
    band: 'unguarded',
    defect: 'The constructor takes UNSUPPORTED_SCHEMA to mean that there is nothing to migrate.',
    edits: [
      [
        MIGRATE,
        `try {
          ${MIGRATE}
        } catch (error) {
          if (error.code !== 'UNSUPPORTED_SCHEMA') throw error;
        }`,
      ],
    ],
  },
  {
    name: 'no-version',
    rule: 'N2',
    band: 'harmful',
    defect: 'Bodies have no version: save() writes none, and load() asks for none.',
    edits: [
      ['version: VERSION, ', ''],
      ['version !== VERSION', 'false'],
    ],
  },
  {
    name: 'number-from-row-count',
    rule: 'N2',
    band: 'harmful',
    defect: "save() counts the run's rows to find the next number, which is wrong after a gap.",
    edits: [['max(number)', 'count(*)']],
  },
  {
    name: 'repeated-snapshot-not-saved',
    rule: 'N2',
    band: 'slight',
    defect: "save() adds no row when the run's newest row already has the same checksum.",
    edits: [
      [
        INSERT,
        `const newest = db.prepare('SELECT checksum FROM snapshots WHERE run_id = ? AND number = ?');
        if (newest.pluck().get(runId, last) === sha256(body)) return;
        ${INSERT}`,
      ],
    ],
  },
  {
    name: 'pruning-counts-damaged-rows',
    rule: 'N2',
    band: 'harmful',
    defect: 'save() keeps the three newest rows, damaged or not, and so removes good fallbacks.',
    edits: [
      [
        INSERT,
        `${INSERT}
        db.prepare(\`DELETE FROM snapshots WHERE run_id = @runId AND number NOT IN (
          SELECT number FROM snapshots WHERE run_id = @runId ORDER BY number DESC LIMIT 3)\`)
          .run({ runId });`,
      ],
    ],
  },
  {
    name: 'checksum-of-latin1',
    rule: 'N2',
    band: 'harmful',
    defect: 'Text is hashed as Latin-1, so the checksum is right only while the body is ASCII.',
    edits: [['.update(contents)', ".update(contents, 'latin1')"]],
  },
  {
    name: 'shared-value-taken-for-cycle',
    rule: 'J1',
    band: 'slight',
    defect: 'save() refuses any object that it meets twice, though it may not contain itself.',
    edits: [
      [
        STRINGIFY,
        `JSON.stringify(whole, (key, value) => {
          if (typeof value === 'object' && value !== null) {
            if (seen.has(value)) throw new Error('a cycle');
            seen.add(value);
          }
          return pack(key, value);
        })`,
      ],
      ['let why =', 'const seen = new Set();\nlet why ='],
    ],
  },
  {
    name: 'null-memory-becomes-object',
    rule: 'J1',
    band: 'harmful',
    defect: 'save() stores an empty object when memory is null.',
    edits: [
      [
        'toBody(snapshot);',
        'toBody(snapshot.memory === null ? { ...snapshot, memory: {} } : snapshot);',
      ],
    ],
  },
  {
    name: 'timestamp-text-becomes-date',
    rule: 'J3',
    band: 'harmful',
    defect: 'Dates are stored as bare ISO text, so a string of that form comes back as a Date.',
    edits: [
      ...WALK,
      [WALK_TAGS, `if (value instanceof Date) return !Number.isNaN(+value);\n${WALK_TAGS}`],
      [
        UNPACK_SET,
        `if (typeof value === 'string' && new Date(value).toJSON() === value) return new Date(value);
        ${UNPACK_SET}`,
      ],
    ],
  },
  {
    name: 'set-and-map-emptied',
    rule: 'J2',
    band: 'harmful',
    defect: 'A Set or a Map is accepted but not converted, so it is stored as {}.',
    edits: [...WALK, [STRINGIFY, 'JSON.stringify(whole)']],
  },
  {
    name: 'members-of-collections-unchecked',
    rule: 'J2',
    band: 'harmful',
    defect:
      'save() never looks inside a Set or a Map, so a Date or NaN in one is silently changed.',
    edits: [...WALK, [WALK_MEMBERS, 'return true;']],
  },
  {
    name: 'map-keys-become-strings',
    rule: 'J2',
    band: 'harmful',
    defect: 'A Map is stored as an object, so a key that is a number comes back as a string.',
    edits: [
      ...WALK,
      ['{ $map: [...value] }', '{ $map: Object.fromEntries(value) }'],
      ['Array.isArray(value.$map)', 'value.$map instanceof Object'],
      [
        '(Array.isArray($map)) return new Map($map)',
        '($map instanceof Object) return new Map(Object.entries($map))',
      ],
    ],
  },
  {
    name: 'undefined-property-dropped',
    rule: 'J2',
    band: 'harmful',
    defect: 'save() lets a property whose value is undefined through, and JSON leaves it out.',
    edits: [
      ...WALK,
      [
        'Object.values(value).every(survives)',
        'Object.values(value).every((item) => item === undefined || survives(item))',
      ],
    ],
  },
  {
    name: 'infinity-becomes-null',
    rule: 'J2',
    band: 'harmful',
    defect: 'save() refuses NaN but not an infinity, which is stored as null.',
    edits: [
      ...WALK,
      ['Number.isFinite(value)', "typeof value === 'number' && !Number.isNaN(value)"],
    ],
  },
  {
    name: 'cycle-through-collection-has-no-code',
    rule: 'J2',
    band: 'slight',
    defect:
      'Only a TypeError becomes UNSAVEABLE, so a Set or Map that holds itself throws a bare RangeError.',
    edits: [
      [
        'why = String(error);',
        'if (!(error instanceof TypeError)) throw error;\nwhy = String(error);',
      ],
    ],
  },
  {
    name: 'look-alike-becomes-set',
    rule: 'J3',
    band: 'harmful',
    defect: 'A plain object with a $set or $map list is saved, and comes back as a Set or a Map.',
    edits: [...WALK, [WALK_TAGS, '']],
  },
  {
    name: 'half-written-snapshot-replaces-good-one',
    rule: 'Y1',
    band: 'harmful',
    defect:
      'save() commits the progress first and the memory and notes second, so a crash leaves half a snapshot as the newest.',
    edits: inTwoCommits(
      `const progress = toBody({ ...snapshot, memory: null, files: [] });
      insert.run(runId, number, progress, sha256(progress));`,
      `db.prepare('UPDATE snapshots SET body = ?, checksum = ? WHERE run_id = ? AND number = ?')
        .run(body, sha256(body), runId, number);`,
    ),
  },
  {
    name: 'checksum-in-second-commit',
    rule: 'Y1',
    band: 'harmful',
    defect: 'save() commits the body before its checksum, so a crash leaves a damaged row.',
    edits: inTwoCommits(
      "insert.run(runId, number, body, '');",
      `db.prepare('UPDATE snapshots SET checksum = ? WHERE run_id = ? AND number = ?')
        .run(sha256(body), runId, number);`,
    ),
  },
  {
    name: 'failed-insert-swallowed',
    rule: 'Y2',
    band: 'harmful',
    defect:
      'save() takes any failure of its INSERT for a duplicate, and returns as if it had saved.',
    edits: [[INSERT, `try {\n${INSERT}\n} catch {\n// Already saved.\n}`]],
  },
  {
    name: 'number-chosen-before-the-lock',
    rule: 'Y3',
    band: 'harmful',
    defect:
      "save() picks its number in one transaction and writes in another, over a rival's row if one came between.",
    edits: inTwoCommits(
      '',
      `db.prepare(\`INSERT OR REPLACE INTO snapshots (run_id, number, body, checksum)
        VALUES (?, ?, ?, ?)\`).run(runId, number, body, sha256(body));`,
    ),
  },
  {
    name: 'number-found-in-read',
    rule: 'Y3',
    band: 'unguarded',
    defect:
      'save() finds its number in read() and inserts in a separate immediate(), so it fails if a rival takes that number.',
    edits: [
      [LOCK, 'const last = this.store.read((db) => {'],
      [
        'const last = (findLast.pluck().get(runId) as number | null) ?? 0;',
        `return findLast.pluck().get(runId) ?? 0;\n});\n${LOCK}`,
      ],
    ],
  },
  {
    name: 'saved-inside-read',
    rule: 'Y3',
    band: 'unguarded',
    defect:
      'save() does all of its work in read(), so SQLite refuses its INSERT if a rival has written since its SELECT.',
    edits: [[LOCK, 'this.store.read((db) => {']],
  },
];
