import type { WrongStore } from '../../edits.ts';

/** Of any rule. About half show only on a repeat, at an edge or beside a bystander. */
export const mixed: WrongStore[] = [
  {
    name: 'put-again-keeps-old-parent',
    rule: 'K2',
    band: 'harmful',
    defect: 'A checkpoint that is put again without a parent keeps the parent of its old row.',
    edits: [
      ['INSERT OR REPLACE INTO checkpoints', 'INSERT INTO checkpoints'],
      [
        ':parent, :body, :type, :bytes)`',
        ':parent, :body, :type, :bytes)\n    ON CONFLICT (thread_id, ns, checkpoint_id) DO UPDATE SET parent_id = coalesce(excluded.parent_id, parent_id),\n      body = excluded.body, type = excluded.type, bytes = excluded.bytes`',
      ],
    ],
  },
  {
    name: 'special-repeat-keeps-old-type',
    rule: 'K5',
    band: 'harmful',
    defect:
      'A repeat at a negative position replaces the bytes and the path, but keeps the old type.',
    edits: [
      [
        "write.position < 0 ? 'REPLACE' : 'IGNORE';",
        "write.position < 0 ? 'UPDATE SET bytes = excluded.bytes, task_path = excluded.task_path' : 'NOTHING';",
      ],
      [
        '`INSERT OR ${onRepeat} ${WRITE_INTO}`',
        '`INSERT ${WRITE_INTO} ON CONFLICT DO ${onRepeat}`',
      ],
    ],
  },
  {
    name: 'delete-tidies-early-writes-of-others',
    rule: 'G6',
    band: 'harmful',
    defect:
      "deleteThread also clears every write that has no checkpoint, which takes other threads' writes whose checkpoint has yet to be put.",
    edits: [
      [
        'this.store.immediate((db) => removeThread(db, String(threadId)));',
        'this.store.immediate((db) => {\n      removeThread(db, String(threadId));\n      db.exec(`DELETE FROM writes WHERE (thread_id, ns, checkpoint_id) NOT IN\n        (SELECT thread_id, ns, checkpoint_id FROM checkpoints)`);\n    });',
      ],
    ],
  },
  {
    name: 'removes-from-every-table-with-thread-id',
    rule: 'G6',
    band: 'harmful',
    defect:
      "The tables to remove a thread from are found by their thread_id column, so another owner's table loses its rows too.",
    edits: [
      [
        'for (const table of TABLE_NAMES)\n    db.prepare(`DELETE FROM ${table} WHERE thread_id = ?`).run(thread);',
        "const tables = db.prepare(`SELECT t.name FROM sqlite_schema t, pragma_table_info(t.name) c\n    WHERE t.type = 'table' AND c.name = 'thread_id'`).pluck().all() as string[];\n  for (const table of tables) db.prepare(`DELETE FROM \"${table}\" WHERE thread_id = ?`).run(thread);",
      ],
    ],
  },
  {
    name: 'removal-goes-by-checkpoint-namespaces',
    rule: 'G6',
    band: 'harmful',
    defect:
      'A thread is removed one namespace at a time, as found in its checkpoints, so writes in a subgraph with no checkpoint yet stay behind.',
    edits: [
      [
        'for (const table of TABLE_NAMES)\n    db.prepare(`DELETE FROM ${table} WHERE thread_id = ?`).run(thread);',
        "const spaces = db.prepare('SELECT DISTINCT ns FROM checkpoints WHERE thread_id = ?').pluck().all(thread);\n  for (const ns of new Set(['', ...spaces]))\n    for (const table of TABLE_NAMES.slice(1))\n      db.prepare(`DELETE FROM ${table} WHERE thread_id = ? AND ns = ?`).run(thread, ns);\n  db.prepare('DELETE FROM threads WHERE thread_id = ?').run(thread);",
      ],
    ],
  },
  {
    name: 'writes-committed-in-chunks',
    rule: 'Z2',
    band: 'harmful',
    defect:
      'putWrites commits every 250 writes, so a failure in a long list leaves the first part.',
    edits: [
      [
        'this.store.immediate((db) => {\n      touch(db, place.thread);\n      for (const row of rows) addWrite(db, row);\n    });',
        'for (let start = 0; start < rows.length; start += 250) {\n      this.store.immediate((db) => {\n        touch(db, place.thread);\n        for (const row of rows.slice(start, start + 250)) addWrite(db, row);\n      });\n    }',
      ],
    ],
  },
  {
    name: 'position-counts-ordinary-writes-only',
    rule: 'K5',
    band: 'slight',
    defect:
      'position is counted over the ordinary writes alone, so those after a special channel are stored one place too early.',
    edits: [
      ['const rows = await Promise.all(', 'let next = 0;\n    const rows = await Promise.all('],
      ['([channel, value], index) =>', '([channel, value]) =>'],
      ['.get(channel) ?? index;', '.get(channel) ?? next++;'],
    ],
  },
  {
    name: 'touch-remembered-past-removal',
    rule: 'K2',
    band: 'harmful',
    defect:
      'A saver skips the touch if it touched the thread in the last half minute, so after another saver removes it the new rows have no thread row and are never swept.',
    edits: [
      [
        'prepared(db, sql).run(thread, Date.now());',
        'const recent = touches.get(db) ?? new Map<string, number>();\n  if (Date.now() - (recent.get(thread) ?? 0) < 30_000) return;\n  prepared(db, sql).run(thread, Date.now());\n  touches.set(db, recent.set(thread, Date.now()));',
      ],
      [
        'const SPECIAL_POSITIONS =',
        'const touches = new WeakMap<Connection, Map<string, number>>();\nconst SPECIAL_POSITIONS =',
      ],
      [
        'for (const table of TABLE_NAMES)\n    db.prepare(`DELETE FROM ${table} WHERE thread_id = ?`).run(thread);',
        'touches.get(db)?.delete(thread);\n  for (const table of TABLE_NAMES)\n    db.prepare(`DELETE FROM ${table} WHERE thread_id = ?`).run(thread);',
      ],
    ],
  },
  {
    name: 'empty-bytes-are-not-stored',
    rule: 'K3',
    band: 'harmful',
    defect:
      'A value that serializes to no bytes, such as an empty Uint8Array, is taken for an empty channel and not stored.',
    edits: [
      [
        'for (const value of values) prepared(db, addValue)',
        'for (const value of values.filter(({ bytes }) => bytes.length > 0)) prepared(db, addValue)',
      ],
    ],
  },
  {
    name: 'before-is-pasted-into-sql',
    rule: 'G3',
    band: 'harmful',
    defect: 'The id in before is pasted into the SQL of list.',
    edits: [
      ["    'checkpoint_id < ?': before?.configurable?.checkpoint_id,\n", ''],
      [
        "|| 'true'}",
        "|| 'true'}\n    ${before?.configurable?.checkpoint_id === undefined ? '' : `AND checkpoint_id < '${before.configurable.checkpoint_id}'`}",
      ],
    ],
  },
  {
    name: 'next-batch-chosen-before-the-pause',
    rule: 'A5',
    band: 'harmful',
    defect:
      "Each batch but the first is chosen under the previous batch's lock, so a thread touched during the pause is removed all the same.",
    edits: [
      [
        '{ cutoff, maxBytes, batchSize }: Limits): number {',
        '{ cutoff, maxBytes }: Limits, due: ThreadRow[]): number {',
      ],
      ['of oldestThreads(db, batchSize)) {', 'of due) {'],
      ['let threads = 0;', 'let threads = 0;\n    let next: ThreadRow[] | undefined;'],
      [
        'this.store.immediate((db) => sweepBatch(db, limits));',
        'this.store.immediate((db) => {\n        const count = sweepBatch(db, limits, next ?? oldestThreads(db, batchSize));\n        next = oldestThreads(db, batchSize);\n        return count;\n      });',
      ],
    ],
  },
  {
    name: 'sweep-limits-stick',
    rule: 'A1',
    band: 'harmful',
    defect:
      'The limits of one sweep become the defaults of the next, so a later sweep removes threads for a reason that it was not given.',
    edits: [
      [
        'private readonly store: Store;',
        'private readonly store: Store;\n  private readonly retention: Retention = {};',
      ],
      [
        'vacuum = false } = retention;',
        'vacuum = false } = Object.assign(this.retention, retention);',
      ],
    ],
  },
  {
    name: 'parent-looked-up-in-any-thread',
    rule: 'A5',
    band: 'unguarded',
    defect:
      'put looks for the parent by id and namespace alone, so a copy of it in another thread hides that the thread was swept.',
    edits: [
      ['{ thread, ns, parent }: CheckpointRow', '{ ns, parent }: CheckpointRow'],
      [
        'checkpointAt(db, { thread, ns, id: parent }) === undefined;',
        "prepared(db, 'SELECT 1 FROM checkpoints WHERE ns = ? AND checkpoint_id = ?').get(ns, parent) === undefined;",
      ],
    ],
  },
  {
    name: 'writes-vouch-for-lost-parent',
    rule: 'A5',
    band: 'unguarded',
    defect:
      'put takes a parent that has writes for present, so after a sweep and a putWrites the next checkpoint is not whole.',
    edits: [
      [
        'return parent !== null && checkpointAt(',
        'return parent !== null && writesAt(db, { thread, ns, id: parent }).length === 0 && checkpointAt(',
      ],
    ],
  },
  {
    name: 'list-pages-skip-equal-ids',
    rule: 'G3',
    band: 'slight',
    defect:
      "list fetches pages of 128 and goes on below the last id, which skips other threads' checkpoints with that id.",
    edits: [
      [
        'const rows = this.store.immediate((db) => listCheckpoints(db, config, before, most));',
        'const { store } = this;\n    const rows = (function* () {\n      for (let below = before; most !== 0; ) {\n        const page = store.immediate((db) => listCheckpoints(db, config, below, 128));\n        yield* page;\n        if (page.length < 128) return;\n        below = configFor(page.at(-1)!);\n      }\n    })();',
      ],
    ],
  },
  {
    name: 'listings-share-their-count',
    rule: 'G3',
    band: 'slight',
    defect:
      'What is left of the limit is kept on the saver, so a listing begun while another is being read changes where the first one ends.',
    edits: [
      ['private readonly store: Store;', 'private readonly store: Store;\n  private left = 0;'],
      ['let left = limit;', 'this.left = limit;'],
      ['if (left <= 0) return;', 'if (this.left <= 0) return;'],
      ['      left -= 1;', '      this.left -= 1;'],
    ],
  },
  {
    name: 'filter-drops-zero-and-empty',
    rule: 'G3',
    band: 'slight',
    defect: 'A filter on 0 or on the empty string is dropped as unset.',
    edits: [
      [
        'Object.entries(filter).filter(([, value]) => value !== undefined);',
        'Object.entries(filter).filter(([, value]) => Boolean(value));',
      ],
    ],
  },
  {
    name: 'writes-ordered-by-joined-key',
    rule: 'G1',
    band: 'slight',
    defect:
      'Writes are ordered by task and position joined as text, so position 10 comes before position 2.',
    edits: [
      ['ORDER BY task_path, task_id, position`', "ORDER BY task_path, task_id || ' ' || position`"],
    ],
  },
  {
    name: 'newest-thread-never-expires',
    rule: 'A1',
    band: 'slight',
    defect:
      'When maxBytes is given as well, the newest thread is spared even if it is past maxAgeMs.',
    edits: [
      [
        'const isTooOld = touchedAt < cutoff;',
        'if (isNewest && maxBytes !== Infinity) break;\n    const isTooOld = touchedAt < cutoff;',
      ],
    ],
  },
  {
    name: 'vacuum-only-after-removals',
    rule: 'A4',
    band: 'slight',
    defect: 'sweep vacuums only if it removed something itself, so pages freed earlier stay.',
    edits: [['shrink(db, vacuum);', 'shrink(db, vacuum && threads > 0);']],
  },
];
