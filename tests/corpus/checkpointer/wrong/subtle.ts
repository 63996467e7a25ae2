import type { WrongStore } from '../../edits.ts';

/** Of any rule. About half show only on a repeat, at an edge or beside a bystander. */
export const subtle: WrongStore[] = [
  {
    name: 'second-put-cannot-clear-the-parent',
    rule: 'K2',
    band: 'harmful',
    defect: 'A checkpoint that is put again with no parent keeps the parent of its old row.',
    edits: [
      ['INSERT OR REPLACE INTO checkpoints', 'INSERT INTO checkpoints'],
      [
        'VALUES (:thread, :ns, :id, :parent, :body, :type, :bytes)`',
        'VALUES (:thread, :ns, :id, :parent, :body, :type, :bytes)\n    ON CONFLICT (thread_id, ns, checkpoint_id) DO UPDATE SET parent_id = coalesce(excluded.parent_id, parent_id), body = excluded.body, type = excluded.type, bytes = excluded.bytes`',
      ],
    ],
  },
  {
    name: 'second-put-merges-the-body',
    rule: 'K2',
    band: 'harmful',
    defect:
      'A checkpoint that is put again is merged into its old body with json_patch, so channels and nodes that it no longer has stay.',
    edits: [
      ['INSERT OR REPLACE INTO checkpoints', 'INSERT INTO checkpoints'],
      [
        'VALUES (:thread, :ns, :id, :parent, :body, :type, :bytes)`',
        'VALUES (:thread, :ns, :id, :parent, :body, :type, :bytes)\n    ON CONFLICT (thread_id, ns, checkpoint_id) DO UPDATE SET parent_id = excluded.parent_id, body = json_patch(body, excluded.body), type = excluded.type, bytes = excluded.bytes`',
      ],
    ],
  },
  {
    name: 'second-put-drops-its-interrupts',
    rule: 'K2',
    band: 'harmful',
    defect:
      'Putting a checkpoint again deletes the errors and interrupts that were stored among its writes.',
    edits: [
      [
        '  prepared(db, addRow).run(row);',
        "  if (checkpointAt(db, row))\n    prepared(db, 'DELETE FROM writes WHERE thread_id = ? AND ns = ? AND checkpoint_id = ? AND position < 0').run(row.thread, row.ns, row.id);\n  prepared(db, addRow).run(row);",
      ],
    ],
  },
  {
    name: 'subgraph-writes-do-not-refresh-the-thread',
    rule: 'K5',
    band: 'harmful',
    defect:
      "putWrites in a subgraph's namespace creates a missing thread row but never refreshes one, so a busy thread can be swept as old.",
    edits: [
      [
        '      touch(db, place.thread);',
        "      if (place.ns === '') touch(db, place.thread);\n      else prepared(db, 'INSERT OR IGNORE INTO threads (thread_id, touched_at) VALUES (?, ?)').run(place.thread, Date.now());",
      ],
    ],
  },
  {
    name: 'replaced-write-keeps-its-type',
    rule: 'K5',
    band: 'harmful',
    defect:
      'A repeat at a negative position updates the bytes and the path but keeps the old type, so JSON and raw bytes get mixed up.',
    edits: [
      [
        "  const onRepeat = write.position < 0 ? 'REPLACE' : 'IGNORE';\n  prepared(db, `INSERT OR ${onRepeat} ${WRITE_INTO}`).run(write);",
        "  const onRepeat = write.position < 0\n    ? 'UPDATE SET task_path = excluded.task_path, channel = excluded.channel, bytes = excluded.bytes'\n    : 'NOTHING';\n  prepared(db, `INSERT ${WRITE_INTO} ON CONFLICT DO ${onRepeat}`).run(write);",
      ],
    ],
  },
  {
    name: 'longer-repeat-loses-its-tail',
    rule: 'K5',
    band: 'harmful',
    defect:
      'Once a task has any ordinary write stored, putWrites ignores all its later ordinary writes, even at new positions.',
    edits: [
      [
        '      for (const row of rows) addWrite(db, row);',
        "      const isDone = prepared(db, 'SELECT 1 FROM writes WHERE thread_id = ? AND ns = ? AND checkpoint_id = ? AND task_id = ? AND position >= 0')\n        .get(place.thread, place.ns, place.id, task);\n      for (const row of rows) if (!isDone || row.position < 0) addWrite(db, row);",
      ],
    ],
  },
  {
    name: 'long-lists-commit-in-slices',
    rule: 'Z2',
    band: 'harmful',
    defect:
      'putWrites commits five hundred writes at a time, so a failure in a longer list leaves the first part behind.',
    edits: [
      [
        '    this.store.immediate((db) => {\n      touch(db, place.thread);\n      for (const row of rows) addWrite(db, row);\n    });',
        '    for (let start = 0; start < rows.length; start += 500) {\n      this.store.immediate((db) => {\n        touch(db, place.thread);\n        for (const row of rows.slice(start, start + 500)) addWrite(db, row);\n      });\n    }',
      ],
    ],
  },
  {
    name: 'failed-writes-ride-with-the-next-call',
    rule: 'Z2',
    band: 'harmful',
    defect:
      'putWrites queues its rows on the saver and clears the queue only on success, so writes that failed are stored by the next call.',
    edits: [
      [
        '  private readonly store: Store;',
        '  private readonly store: Store;\n  private queue: WriteRow[] = [];',
      ],
      [
        '    this.store.immediate((db) => {\n      touch(db, place.thread);\n      for (const row of rows) addWrite(db, row);\n    });',
        '    this.queue.push(...rows);\n    this.store.immediate((db) => {\n      touch(db, place.thread);\n      for (const row of this.queue) addWrite(db, row);\n    });\n    this.queue = [];',
      ],
    ],
  },
  {
    name: 'zero-length-values-are-skipped',
    rule: 'K3',
    band: 'harmful',
    defect:
      'put stores no row for a value that packs to no bytes, so a channel that holds an empty Uint8Array is lost.',
    edits: [
      [
        'for (const value of values) prepared(db, addValue)',
        'for (const value of values) if (value.bytes.length > 0) prepared(db, addValue)',
      ],
    ],
  },
  {
    name: 'packed-values-remembered-by-identity',
    rule: 'K3',
    band: 'harmful',
    defect:
      'The saver remembers the packed bytes of each object, so an object that was changed in place is stored with its old contents.',
    edits: [
      [
        '  private readonly store: Store;',
        '  private readonly store: Store;\n  private readonly packs = new WeakMap<object, [string, Uint8Array]>();',
      ],
      [
        '    const [type, bytes] = await this.serde.dumpsTyped(row.value);',
        "    const key = typeof row.value === 'object' && row.value !== null ? row.value : {};\n    const [type, bytes] = this.packs.get(key) ?? (await this.serde.dumpsTyped(row.value));\n    this.packs.set(key, [type, bytes]);",
      ],
    ],
  },
  {
    name: 'emptied-channel-gets-a-siblings-version',
    rule: 'G1',
    band: 'unguarded',
    defect:
      "getTuple fetches values by the checkpoint's set of versions and not by channel and version, so an emptied channel gets its old value back while another channel is still at that version.",
    edits: [
      [
        'WHERE thread_id = ? AND ns = ? AND channel = ? AND version = ?`',
        'WHERE thread_id = ? AND ns = ? AND channel IN (SELECT value FROM json_each(?))\n        AND version IN (SELECT value FROM json_each(?)) ORDER BY CAST(version AS REAL)`',
      ],
      [
        'Object.entries(checkpoint.channel_versions).flatMap(\n    ([channel, version]) => findValue.get(row.thread, row.ns, channel, String(version)) ?? [],\n  )',
        'findValue.all(\n    row.thread,\n    row.ns,\n    JSON.stringify(Object.keys(checkpoint.channel_versions)),\n    JSON.stringify(Object.values(checkpoint.channel_versions).map(String)),\n  )',
      ],
    ],
  },
  {
    name: 'writes-ordered-by-a-joined-key',
    rule: 'G1',
    band: 'slight',
    defect:
      "Writes are sorted by path, task and position joined as text, so a task's eleventh write comes before its third.",
    edits: [
      [
        'ORDER BY task_path, task_id, position`',
        "ORDER BY task_path || ' ' || task_id || ' ' || position`",
      ],
    ],
  },
  {
    name: 'writes-read-in-a-second-transaction',
    rule: 'Z3',
    band: 'slight',
    defect:
      'getTuple reads the writes in a second transaction, so a thread deleted in between gives a checkpoint without its writes.',
    edits: [
      ['values, writes: writesAt(db, row) };', 'values, writes: [] };'],
      [
        '    return found && this.toTuple(found);',
        '    if (found) found.writes = this.store.immediate((db) => writesAt(db, found.row));\n    return found && this.toTuple(found);',
      ],
    ],
  },
  {
    name: 'pages-skip-equal-ids',
    rule: 'G3',
    band: 'slight',
    defect:
      'list pages by id, 128 rows at a time, so it skips checkpoints of other threads or namespaces that share the id at the edge of a page.',
    edits: [
      [
        '    const rows = this.store.immediate((db) => listCheckpoints(db, config, before, most));',
        '    const rows: (Place & Packed)[] = [];\n    for (let below = before; most < 0 || rows.length < most; ) {\n      const page = this.store.immediate((db) => listCheckpoints(db, config, below, 128));\n      rows.push(...page);\n      if (page.length < 128) break;\n      below = configFor(page[page.length - 1]!);\n    }',
      ],
    ],
  },
  {
    name: 'filter-looks-ahead-twenty-times-the-limit',
    rule: 'G3',
    band: 'slight',
    defect:
      'With a filter and a limit, list fetches only twenty times the limit, so it misses matches that lie further back.',
    edits: [
      [
        'wanted.length > 0 || limit === Infinity ? -1 : Math.max(limit, 0);',
        'limit === Infinity ? -1 : Math.max(limit, 0) * (wanted.length > 0 ? 20 : 1);',
      ],
    ],
  },
  {
    name: 'listings-share-one-countdown',
    rule: 'G3',
    band: 'slight',
    defect:
      'list keeps what is left of its limit on the saver, so a listing started while another is being read changes where the first one stops.',
    edits: [
      ['  private readonly store: Store;', '  private readonly store: Store;\n  private left = 0;'],
      ['let left = limit;', 'this.left = limit;'],
      ['if (left <= 0)', 'if (this.left <= 0)'],
      ['      left -= 1;', '      this.left -= 1;'],
    ],
  },
  {
    name: 'sweep-stands-back-for-open-listings',
    rule: 'G3',
    band: 'slight',
    defect:
      'sweep removes nothing, and resolves, while a listing of this saver is half read or has been dropped without being closed.',
    edits: [
      [
        '  private readonly store: Store;',
        '  private readonly store: Store;\n  private listings = 0;',
      ],
      [
        '      yield tuple;',
        '      this.listings += 1;\n      try {\n        yield tuple;\n      } finally {\n        this.listings -= 1;\n      }',
      ],
      ['    for (;;) {', '    while (this.listings === 0) {'],
    ],
  },
  {
    name: 'namespace-pasted-into-the-listing',
    rule: 'G3',
    band: 'harmful',
    defect: 'list pastes the namespace into its SQL.',
    edits: [
      ["    'ns = ?': configurable.checkpoint_ns,\n", ''],
      [
        '  const sql = `SELECT thread_id AS thread, ns, checkpoint_id AS id, type, bytes FROM checkpoints',
        "  const inNamespace = configurable.checkpoint_ns === undefined ? '' : `AND ns = '${configurable.checkpoint_ns}'`;\n  const sql = `SELECT thread_id AS thread, ns, checkpoint_id AS id, type, bytes FROM checkpoints",
      ],
      ["|| 'true'}", "|| 'true'} ${inNamespace}"],
    ],
  },
  {
    name: 'delete-finds-tables-by-column',
    rule: 'G6',
    band: 'harmful',
    defect:
      "Removing a thread deletes from every table that has a thread_id column, another owner's included.",
    edits: [
      [
        '  for (const table of TABLE_NAMES)',
        "  const tables = db.prepare(`SELECT t.name FROM sqlite_schema t, pragma_table_info(t.name) c\n    WHERE t.type = 'table' AND c.name = 'thread_id'`).pluck().all() as string[];\n  for (const table of tables)",
      ],
    ],
  },
  {
    name: 'delete-takes-writes-by-checkpoint-id',
    rule: 'G6',
    band: 'harmful',
    defect:
      "Removing a thread also deletes writes by its checkpoints' ids, so a copy of the thread under another name loses its writes.",
    edits: [
      [
        '  for (const table of TABLE_NAMES)',
        "  db.prepare('DELETE FROM writes WHERE checkpoint_id IN (SELECT checkpoint_id FROM checkpoints WHERE thread_id = ?)').run(thread);\n  for (const table of TABLE_NAMES)",
      ],
    ],
  },
  {
    name: 'delete-goes-by-namespaces-with-checkpoints',
    rule: 'G6',
    band: 'unguarded',
    defect:
      'deleteThread clears only the root and the namespaces that have a checkpoint, so early writes in a subgraph stay behind.',
    edits: [
      [
        '    this.store.immediate((db) => removeThread(db, String(threadId)));',
        "    this.store.immediate((db) => {\n      const thread = String(threadId);\n      const spaces = db.prepare('SELECT DISTINCT ns FROM checkpoints WHERE thread_id = ?').pluck().all(thread);\n      for (const ns of new Set(['', ...spaces]))\n        for (const table of TABLE_NAMES.slice(1))\n          db.prepare(`DELETE FROM ${table} WHERE thread_id = ? AND ns = ?`).run(thread, ns);\n      db.prepare('DELETE FROM threads WHERE thread_id = ?').run(thread);\n    });",
      ],
    ],
  },
  {
    name: 'vacuum-tidies-away-early-writes',
    rule: 'A1',
    band: 'harmful',
    defect:
      'Before a vacuum, sweep deletes the writes of live threads whose checkpoint has yet to be put.',
    edits: [
      [
        "  if (vacuum) db.exec('VACUUM');",
        "  if (vacuum) {\n    db.exec(`DELETE FROM writes WHERE (thread_id, ns, checkpoint_id) NOT IN\n      (SELECT thread_id, ns, checkpoint_id FROM checkpoints)`);\n    db.exec('VACUUM');\n  }",
      ],
    ],
  },
  {
    name: 'sweep-remembers-earlier-limits',
    rule: 'A1',
    band: 'harmful',
    defect:
      'Each sweep inherits the age and size limits of earlier ones that it does not name, and removes threads by them.',
    edits: [
      [
        '  private readonly store: Store;',
        '  private readonly store: Store;\n  private retention: Retention = {};',
      ],
      [
        '    const { maxAgeMs = Infinity, maxBytes = Infinity, batchSize = 100, vacuum = false } = retention;',
        '    this.retention = { ...this.retention, ...retention };\n    const { maxAgeMs = Infinity, maxBytes = Infinity } = this.retention;\n    const { batchSize = 100, vacuum = false } = retention;',
      ],
    ],
  },
  {
    name: 'size-not-measured-after-age-removals',
    rule: 'A2',
    band: 'harmful',
    defect:
      'The size is measured again only after a removal for size, so when the old threads alone make room, one live thread goes too.',
    edits: [
      [
        '  for (const { thread, touchedAt, isNewest }',
        '  let used = bytesInUse(db);\n  for (const { thread, touchedAt, isNewest }',
      ],
      ['!isNewest && bytesInUse(db) > maxBytes', '!isNewest && used > maxBytes'],
      ['    removed += 1;', '    removed += 1;\n    if (!isTooOld) used = bytesInUse(db);'],
    ],
  },
  {
    name: 'sweep-stops-after-ten-batches',
    rule: 'A3',
    band: 'slight',
    defect: 'sweep gives up after ten batches, and leaves the threads that are still due.',
    edits: [['    for (;;) {', '    for (let round = 0; round < 10; round += 1) {']],
  },
  {
    name: 'zero-max-bytes-means-no-limit',
    rule: 'A2',
    band: 'slight',
    defect: 'A maxBytes of 0 is taken for no limit.',
    edits: [
      [
        'Date.now() - maxAgeMs, maxBytes, batchSize }',
        'Date.now() - maxAgeMs, maxBytes: maxBytes || Infinity, batchSize }',
      ],
    ],
  },
  {
    name: 'parent-looked-for-in-any-thread',
    rule: 'A5',
    band: 'unguarded',
    defect:
      'put looks for the parent by id alone, so a copy in another thread hides the sweep and the new checkpoint lacks its unchanged values.',
    edits: [
      [
        'checkpointAt(db, { thread, ns, id: parent }) === undefined;',
        "prepared(db, 'SELECT 1 FROM checkpoints WHERE ns = ? AND checkpoint_id = ?').get(ns, parent) === undefined;",
      ],
    ],
  },
  {
    name: 'parent-just-read-is-taken-to-be-there',
    rule: 'A5',
    band: 'unguarded',
    defect:
      "put doesn't look for a parent that this saver has just read with getTuple, so after another saver's sweep the checkpoint lacks its unchanged values.",
    edits: [
      [
        '  private readonly store: Store;',
        '  private readonly store: Store;\n  private lastRead: string | undefined;',
      ],
      [
        '    return found && this.toTuple(found);',
        '    this.lastRead = found && JSON.stringify([found.row.thread, found.row.ns, found.row.id]);\n    return found && this.toTuple(found);',
      ],
      [
        'if (hasLostParent(db, row)) return false;',
        'if (this.lastRead !== JSON.stringify([thread, ns, parent]) && hasLostParent(db, row)) return false;',
      ],
      [
        '    this.store.immediate((db) => removeThread(db, String(threadId)));',
        '    this.store.immediate((db) => removeThread(db, String(threadId)));\n    this.lastRead = undefined;',
      ],
      ['      threads += removed;', '      threads += removed;\n      this.lastRead = undefined;'],
    ],
  },
  {
    name: 'rescued-checkpoint-forgets-its-parent',
    rule: 'K2',
    band: 'unguarded',
    defect:
      'When the parent is not in the file, put stores every value but writes NULL as the parent_id.',
    edits: [['addCheckpoint(db, row, all)', 'addCheckpoint(db, { ...row, parent: null }, all)']],
  },
];
