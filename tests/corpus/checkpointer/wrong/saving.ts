import type { WrongStore } from '../../edits.ts';

const MIGRATE = "store.migrate('checkpoints', [{ from: 0, sql: TABLES }]);";
const FRACTION = ' + Math.random()';

/** Rules K1 to K5. */
export const saving: WrongStore[] = [
  {
    name: 'opening-clears-early-writes',
    rule: 'K1',
    band: 'harmful',
    defect:
      'The constructor takes writes whose checkpoint has yet to be put for litter, and deletes them.',
    edits: [
      [
        MIGRATE,
        `${MIGRATE}
        store.immediate((db) => db.exec(\`DELETE FROM writes WHERE (thread_id, ns, checkpoint_id)
          NOT IN (SELECT thread_id, ns, checkpoint_id FROM checkpoints)\`));`,
      ],
    ],
  },
  {
    name: 'repeated-put-keeps-old-metadata',
    rule: 'K2',
    band: 'harmful',
    defect:
      'A checkpoint that is put again gets its new body, but keeps its first metadata and parent.',
    edits: [
      ['INSERT OR REPLACE INTO checkpoints', 'INSERT INTO checkpoints'],
      [':body, :type, :bytes)', ':body, :type, :bytes) ON CONFLICT DO UPDATE SET body = :body'],
    ],
  },
  {
    name: 'subgraph-put-does-not-touch',
    rule: 'K2',
    band: 'harmful',
    defect: 'A put in a subgraph registers a new thread, but does not touch one that exists.',
    edits: [
      [
        'touch(db, row.thread);',
        `const isKnown = db.prepare('SELECT 1 FROM threads WHERE thread_id = ?').get(row.thread);
        if (row.ns === '' || !isKnown) touch(db, row.thread);`,
      ],
    ],
  },
  {
    name: 'every-value-at-every-step',
    rule: 'K3',
    band: 'unguarded',
    defect: 'Each checkpoint stores its own copy of every value, under its id and not the version.',
    edits: [
      ['packChanges(newVersions)', 'packChanges(checkpoint.channel_versions)'],
      ['version: String(version)', 'version: checkpoint.id'],
      ['channel, String(version))', 'channel, row.id)'],
    ],
  },
  {
    name: 'null-value-not-stored',
    rule: 'K3',
    band: 'harmful',
    defect:
      'A channel whose value is null is taken for an empty one, and nothing is stored for it.',
    edits: [
      [
        'Object.hasOwn(values, channel)',
        'Object.hasOwn(values, channel) && values[channel] !== null',
      ],
    ],
  },
  {
    name: 'integer-versions',
    rule: 'K4',
    band: 'harmful',
    defect: 'Versions count 1, 2, 3, so a new branch reads the values of the old one.',
    edits: [[FRACTION, '']],
  },
  {
    name: 'versions-repeat-in-a-new-process',
    rule: 'K4',
    band: 'unguarded',
    defect: 'The fraction of a version comes from a counter that starts again in each process.',
    edits: [
      ['function nextVersion(', 'let issued = 0;\n\nfunction nextVersion('],
      [FRACTION, ' + (issued += 1) / 2 ** 24'],
    ],
  },
  {
    name: 'repeated-interrupt-ignored',
    rule: 'K5',
    band: 'harmful',
    defect: 'Only an error replaces an earlier one, so a second interrupt or resume is dropped.',
    edits: [['write.position < 0', 'write.position === -1']],
  },
  {
    name: 'early-writes-dropped',
    rule: 'K5',
    band: 'harmful',
    defect: 'Writes for a checkpoint that has yet to be put are silently dropped.',
    edits: [
      [
        'touch(db, place.thread);',
        'if (!checkpointAt(db, place)) return;\ntouch(db, place.thread);',
      ],
    ],
  },
  {
    name: 'positions-skip-special-writes',
    rule: 'K5',
    band: 'slight',
    defect: 'Ordinary writes are numbered among themselves, and not by their place in the list.',
    edits: [
      [
        '?? index;',
        '?? writes.slice(0, index).filter(([name]) => !SPECIAL_POSITIONS.has(name)).length;',
      ],
    ],
  },
  {
    name: 'first-error-stands',
    rule: 'K5',
    band: 'harmful',
    defect: "A task's second error does not replace its first.",
    edits: [['write.position < 0', 'write.position < -1']],
  },
  {
    name: 'channels-ignore-case',
    rule: 'K3',
    band: 'harmful',
    defect: 'Two channels whose names differ by a capital share one value.',
    edits: [['channel TEXT NOT NULL, version', 'channel TEXT COLLATE NOCASE NOT NULL, version']],
  },
];
