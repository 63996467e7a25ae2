import type { WrongStore } from '../../edits.ts';

const DELETE = '${table} WHERE thread_id = ?';

/** Rules G1 to G6. */
export const reading: WrongStore[] = [
  {
    name: 'latest-by-timestamp',
    rule: 'G1',
    band: 'slight',
    defect: 'The latest checkpoint is the one with the latest ts, even if another has a higher id.',
    edits: [
      [
        'ORDER BY checkpoint_id DESC LIMIT 1',
        "ORDER BY body ->> 'ts' DESC, checkpoint_id DESC LIMIT 1",
      ],
    ],
  },
  {
    name: 'writes-ordered-without-path',
    rule: 'G1',
    band: 'slight',
    defect: 'Writes come back in order of task and position, whatever their paths.',
    edits: [['ORDER BY task_path, ', 'ORDER BY ']],
  },
  {
    name: 'bytes-read-as-json',
    rule: 'G1',
    band: 'slight',
    defect: 'Every value is read as JSON, whatever its type, so bytes do not come back.',
    edits: [['unpacked({ type, bytes }: Packed)', "unpacked({ bytes }: Packed, type = 'json')"]],
  },
  {
    name: 'all-versions-fetched',
    rule: 'G2',
    band: 'slight',
    defect: 'A read fetches every version of each channel, and picks the right one in JavaScript.',
    edits: [
      ['SELECT channel, type, bytes FROM channel_values', 'SELECT * FROM channel_values'],
      [' AND version = ?', ''],
      [
        'findValue.get(row.thread, row.ns, channel, String(version))',
        'findValue.all(row.thread, row.ns, channel).find((kept) => kept.version === String(version))',
      ],
    ],
  },
  {
    name: 'limit-before-filter',
    rule: 'G3',
    band: 'slight',
    defect: 'SQL applies the limit before the filter has been tried, so list yields too few.',
    edits: [['wanted.length > 0 || limit', 'limit']],
  },
  {
    name: 'old-sends-not-migrated',
    rule: 'G4',
    band: 'slight',
    defect:
      "A checkpoint from before format 4 comes back without the sends in its parent's writes.",
    edits: [['checkpoint.v < 4 && row.parent !== null', 'false']],
  },
  {
    name: 'branch-erases-the-old-one',
    rule: 'G5',
    band: 'harmful',
    defect: 'A fork works like an undo, and deletes the checkpoints that came after its parent.',
    edits: [
      [
        'prepared(db, addRow).run(row);',
        `if (row.value?.source === 'fork' || row.value?.source === 'update') {
          db.prepare('DELETE FROM checkpoints WHERE thread_id = ? AND ns = ? AND checkpoint_id > ?')
            .run(row.thread, row.ns, row.parent);
        }
        prepared(db, addRow).run(row);`,
      ],
    ],
  },
  {
    name: 'deletion-by-prefix',
    rule: 'G6',
    band: 'harmful',
    defect: 'Deleting a thread also deletes every thread whose id begins with its id.',
    edits: [[DELETE, '${table} WHERE instr(thread_id, ?) = 1']],
  },
  {
    name: 'deletion-leaves-subgraph-values',
    rule: 'G6',
    band: 'harmful',
    defect: "Deleting a thread leaves its subgraphs' channel values in the file.",
    edits: [[DELETE, `${DELETE} \${table === 'channel_values' ? "AND ns = ''" : ''}`]],
  },
  {
    name: 'id-pasted-into-delete',
    rule: 'G6',
    band: 'harmful',
    defect: 'The thread id is pasted into the DELETE, so an apostrophe breaks it.',
    edits: [
      [
        'db.prepare(`DELETE FROM ${table} WHERE thread_id = ?`).run(thread)',
        "db.exec(`DELETE FROM ${table} WHERE thread_id = '${thread}'`)",
      ],
    ],
  },
  {
    name: 'latest-by-parent',
    rule: 'G1',
    band: 'slight',
    defect:
      'The latest checkpoint is the one with the highest parent, which is wrong after a replay.',
    edits: [['ORDER BY checkpoint_id DESC LIMIT 1', 'ORDER BY parent_id DESC LIMIT 1']],
  },
  {
    name: 'list-by-like',
    rule: 'G3',
    band: 'slight',
    defect: 'A % in the thread id makes list() yield other threads.',
    edits: [["'thread_id = ?'", "'thread_id LIKE ?'"]],
  },
  {
    name: 'writes-found-by-like',
    rule: 'G1',
    band: 'slight',
    defect: 'A tuple has the writes of another checkpoint, whose id fits its own as a pattern.',
    edits: [['checkpoint_id = ? ORDER BY task_path', 'checkpoint_id LIKE ? ORDER BY task_path']],
  },
];
