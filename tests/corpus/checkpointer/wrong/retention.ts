import type { WrongStore } from '../../edits.ts';

const BATCH = 'this.store.immediate((db) => sweepBatch(db, limits))';
const OLDEST = 'of oldestThreads(db, batchSize)';

/** Rules A1 to A5. */
export const retention: WrongStore[] = [
  {
    name: 'newest-never-expires',
    rule: 'A1',
    band: 'slight',
    defect: 'The newest thread is spared for its age as well as for size, however old it is.',
    edits: [['touchedAt < cutoff', '!isNewest && touchedAt < cutoff']],
  },
  {
    name: 'size-by-file-length',
    rule: 'A2',
    band: 'harmful',
    defect:
      "The size sweep goes by the file's size, which deleting never lowers, so it drops all but the newest thread.",
    edits: [[" - pragma('freelist_count')", '']],
  },
  {
    name: 'size-measured-once-a-batch',
    rule: 'A2',
    band: 'harmful',
    defect:
      'The size is measured only at the start of a batch, so a sweep goes on after the file fits.',
    edits: [
      ['bytesInUse(db) > maxBytes', 'isTooBig'],
      ['let removed = 0;', 'let removed = 0;\nconst isTooBig = bytesInUse(db) > maxBytes;'],
    ],
  },
  {
    name: 'newest-removed-for-size',
    rule: 'A2',
    band: 'harmful',
    defect: 'The size sweep removes even the newest thread if the file still does not fit.',
    edits: [['!isNewest && ', '']],
  },
  {
    name: 'batch-size-only-for-age',
    rule: 'A3',
    band: 'slight',
    defect:
      'With maxBytes, one transaction removes as many threads as it takes, whatever batchSize says.',
    edits: [[OLDEST, 'of oldestThreads(db, maxBytes === Infinity ? batchSize : -1)']],
  },
  {
    name: 'one-batch-only',
    rule: 'A3',
    band: 'slight',
    defect: 'A sweep stops after its first batch, and leaves threads that are due.',
    edits: [['removed < batchSize', 'removed <= batchSize']],
  },
  {
    name: 'wal-not-counted',
    rule: 'A4',
    band: 'slight',
    defect: 'The reported size leaves out the WAL, which is not empty when a reader holds it.',
    edits: [[' + bytesOnDisk(`${db.name}-wal`)', '']],
  },
  {
    name: 'vacuum-after-truncation',
    rule: 'A4',
    band: 'slight',
    defect: 'The WAL is emptied before the vacuum, which fills it again.',
    edits: [
      ["if (vacuum) db.exec('VACUUM');", ''],
      ['shrink(db, vacuum);', "shrink(db, vacuum);\nif (vacuum) db.exec('VACUUM');"],
    ],
  },
  {
    name: 'judged-before-the-lock',
    rule: 'A5',
    band: 'harmful',
    defect:
      'Threads are chosen in one transaction and removed in the next, even if touched in between.',
    edits: [
      ['batchSize }: Limits)', 'batchSize }: Limits, oldest: ThreadRow[])'],
      [OLDEST, 'of oldest'],
      [
        `const removed = ${BATCH}`,
        `const oldest = this.store.immediate((db) => oldestThreads(db, batchSize));
        const removed = this.store.immediate((db) => sweepBatch(db, limits, oldest))`,
      ],
    ],
  },
  {
    name: 'swept-thread-returns-broken',
    rule: 'A5',
    band: 'unguarded',
    defect:
      'A put after its thread was swept stores only the changed values, so the checkpoint has holes.',
    edits: [['if (hasLostParent(db, row)) return false;', '']],
  },
  {
    name: 'thread-row-taken-for-parent',
    rule: 'A5',
    band: 'unguarded',
    defect:
      "A put looks for its thread's row and not its parent, so a putWrites after a sweep hides the loss.",
    edits: [
      [
        'checkpointAt(db, { thread, ns, id: parent })',
        "db.prepare('SELECT 1 FROM threads WHERE thread_id = ?').get(thread)",
      ],
    ],
  },
];
