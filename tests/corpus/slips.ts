// Slips that a beginner would make, each as an edit of a solution. They are model-written.
// `advice` is the part of the first advice that leads to the cause.
export const SLIPS = [
  {
    name: 'no-commit',
    chapter: 1,
    cause: 'immediate() never runs COMMIT, so the transaction stays open and nothing is saved.',
    advice: /never committed/,
    edits: [["      this.db.exec('COMMIT');\n", '']],
  },
  {
    name: 'import-star-database',
    chapter: 1,
    cause:
      'better-sqlite3 is imported with `import * as Database`, which gives a namespace and not the constructor.',
    advice: /default export.*no star/,
    edits: [
      ["import Database from 'better-sqlite3';", "import * as Database from 'better-sqlite3';"],
    ],
  },
  {
    name: 'import-named-database',
    chapter: 1,
    cause:
      'better-sqlite3 is imported with `import { Database }`, but the constructor is its default export.',
    advice: /default export.*no braces/,
    edits: [
      ["import Database from 'better-sqlite3';", "import { Database } from 'better-sqlite3';"],
    ],
  },
  {
    name: 'trailing-comma-in-create-table',
    chapter: 1,
    cause: 'CREATE TABLE stock has a comma after its last column, which SQL does not allow.',
    advice: /no comma after the last/,
    edits: [['CHECK (stock_tubs >= 0)\n', 'CHECK (stock_tubs >= 0),\n']],
  },
  {
    name: 'double-quoted-sku-in-sql',
    chapter: 1,
    cause:
      'recordStock pastes the sku into the SQL in double quotes, which SQL reads as a column name, instead of binding it.',
    advice: /pasted into the SQL/,
    edits: [
      [
        'INSERT INTO stock (sku, stock_tubs) VALUES (?, ?)',
        'INSERT INTO stock (sku, stock_tubs) VALUES ("${sku}", ?)',
      ],
      ['setCount.run(sku, tubs);', 'setCount.run(tubs);'],
    ],
  },
  {
    name: 'upsert-without-excluded',
    chapter: 1,
    cause:
      'The stock upsert sets stock_tubs to itself instead of excluded.stock_tubs, so a second count changes nothing.',
    advice: /excluded\.stock_tubs/,
    edits: [['SET stock_tubs = excluded.stock_tubs', 'SET stock_tubs = stock_tubs']],
  },
  {
    name: 'read-stock-without-alias',
    chapter: 1,
    cause: 'readStock selects stock_tubs without AS tubs, so its rows have no tubs field.',
    advice: /stock_tubs AS tubs/,
    edits: [['SELECT sku, stock_tubs AS tubs FROM', 'SELECT sku, stock_tubs FROM']],
  },
  {
    name: 'read-stock-with-get',
    chapter: 1,
    cause:
      'readStock calls get(), which returns only the first row or undefined, instead of all().',
    advice: /use all\(\)/,
    edits: [['listStock.all()', 'listStock.get()']],
  },
  {
    name: 'prepare-for-many-statements',
    chapter: 1,
    cause:
      'migrate runs each step with prepare().run(), which takes only one statement, instead of exec().',
    advice: /use exec\(\)/,
    edits: [['db.exec(step.sql);', 'db.prepare(step.sql).run();']],
  },
  {
    name: 'version-row-not-plucked',
    chapter: 1,
    cause:
      'migrate uses the whole row { version } as if it were the number, because pluck() is missing.',
    advice: /pluck/,
    edits: [['findVersion.pluck().get(owner)', 'findVersion.get(owner)']],
  },
  {
    name: 'schema-version-only-updated',
    chapter: 1,
    cause: 'migrate stores the schema version with an UPDATE, which adds no row for a new owner.',
    advice: /an UPDATE never adds one/,
    edits: [
      [
        'INSERT INTO schema_version (owner, version) VALUES (?, ?)\n        ON CONFLICT (owner) DO UPDATE SET version = excluded.version',
        'UPDATE schema_version SET version = ? WHERE owner = ?',
      ],
      ['setVersion.run(owner, migrations.length)', 'setVersion.run(migrations.length, owner)'],
    ],
  },
  {
    name: 'schema-version-goes-up-by-one',
    chapter: 1,
    cause: 'migrate adds 1 to the schema version, however many migrations it ran.',
    advice: /went up by 1/,
    edits: [['setVersion.run(owner, migrations.length)', 'setVersion.run(owner, version + 1)']],
  },
  {
    name: 'count-may-be-null',
    chapter: 1,
    cause: 'stock_tubs has a CHECK and no NOT NULL, and a CHECK lets NULL pass.',
    advice: /^A NULL count got in/,
    edits: [['stock_tubs INTEGER NOT NULL', 'stock_tubs INTEGER']],
  },
  {
    name: 'missing-event-compared-to-null',
    chapter: 1,
    cause: 'appendEvent tests for null, but get() returns undefined when there is no row.',
    advice: /never as null/,
    edits: [['if (known === undefined) {', 'if (known === null) {']],
  },
  {
    name: 'payload-not-stringified',
    chapter: 1,
    cause: 'appendEvent binds the payload itself in the INSERT instead of its JSON text.',
    advice: /JSON\.stringify/,
    edits: [['.run(eventId, text);', '.run(eventId, payload);']],
  },
  {
    name: 'same-json-given-an-object',
    chapter: 1,
    cause: 'appendEvent hands sameJson the payload value instead of its JSON text.',
    advice: /was given an object/,
    edits: [['sameJson(known, text)', 'sameJson(known, payload)']],
  },
  {
    name: 'in-transaction-called',
    chapter: 1,
    cause:
      'The catch block of immediate() calls inTransaction as a method, though it is a property, so it throws before the ROLLBACK.',
    advice: /is a property/,
    edits: [
      [
        "if (this.db.inTransaction) this.db.exec('ROLLBACK');",
        "if (this.db.inTransaction()) this.db.exec('ROLLBACK');",
      ],
    ],
  },
  {
    name: 'nesting-check-inside-try',
    chapter: 1,
    cause:
      'The nesting check and BEGIN are inside the try block, so refusing a nested call rolls back the outer transaction.',
    advice: /before the try/,
    edits: [
      [
        "    this.db.exec('BEGIN IMMEDIATE');\n    try {\n",
        "    this.db.exec('BEGIN IMMEDIATE');\n",
      ],
      [
        "    if (this.db.inTransaction) {\n      throw new StoreError('NESTED",
        "    try {\n    if (this.db.inTransaction) {\n      throw new StoreError('NESTED",
      ],
    ],
  },
  {
    name: 'wrong-timeout-option-name',
    chapter: 1,
    cause:
      'The constructor passes busyTimeout, which better-sqlite3 ignores, instead of timeout, so it always waits five seconds.',
    advice: /option is called timeout/,
    edits: [['{ timeout: options.busyTimeoutMs', '{ busyTimeout: options.busyTimeoutMs']],
  },
  {
    name: 'replace-trigger-without-new',
    chapter: 1,
    cause:
      'The insert trigger compares event_id with itself instead of with NEW.event_id, so every event after the first is refused.',
    advice: /NEW\.event_id/,
    edits: [
      [
        'WHEN NEW.event_id IN (SELECT event_id FROM events)',
        'WHEN EXISTS (SELECT 1 FROM events WHERE event_id = event_id)',
      ],
    ],
  },
  {
    name: 'select-through-exec',
    chapter: 1,
    cause: 'readStock runs its SELECT with exec(), which returns the connection and not the rows.',
    advice: /what exec\(\) returns/,
    edits: [
      ['const listStock = this.db.prepare(', 'const listStock = this.db.exec('],
      ['return listStock.all() as', 'return listStock as'],
    ],
  },
  {
    name: 'commit-before-promise-check',
    chapter: 1,
    cause:
      'immediate() commits before it checks for a Promise, so the writes of async work are kept though it throws.',
    advice: /COMMIT/,
    edits: [
      ["      this.db.exec('COMMIT');\n", ''],
      [
        '      if (result instanceof Promise) {',
        "      this.db.exec('COMMIT');\n      if (result instanceof Promise) {",
      ],
    ],
  },
  {
    name: 'conflict-error-arguments-swapped',
    chapter: 1,
    cause:
      'appendEvent gives StoreError the message first and the code second, so the code is not EVENT_CONFLICT.',
    advice: /code first/,
    edits: [
      [
        "new StoreError('EVENT_CONFLICT', `event ${eventId} already says something else`)",
        "new StoreError(`event ${eventId} already says something else`, 'EVENT_CONFLICT')",
      ],
    ],
  },
  {
    name: 'recount-is-plain-insert',
    chapter: 1,
    cause:
      'recordStock uses a plain INSERT with no ON CONFLICT clause, so a second count of a product violates the primary key.',
    advice: /ON CONFLICT/,
    edits: [['\n        ON CONFLICT (sku) DO UPDATE SET stock_tubs = excluded.stock_tubs', '']],
  },
  {
    name: 'upsert-without-a-key',
    chapter: 1,
    cause: 'The stock table has no primary key, so the upsert has no conflict to name.',
    advice: /no PRIMARY KEY yet/,
    edits: [['sku TEXT PRIMARY KEY', 'sku TEXT']],
  },
  {
    name: 'trigger-before-replace',
    chapter: 1,
    cause: 'A trigger says BEFORE REPLACE, and SQLite has no such kind of trigger.',
    advice: /only INSERT, UPDATE or DELETE/,
    edits: [['BEFORE INSERT ON events', 'BEFORE REPLACE ON events']],
  },
  {
    name: 'steps-key-is-number-alone',
    chapter: 2,
    cause: 'The primary key of steps is number alone, so two runs cannot both have a step 1.',
    advice: /steps\.number for its whole key/,
    edits: [['PRIMARY KEY (run_id, number)', 'PRIMARY KEY (number)']],
  },
  {
    name: 'tasks-key-is-name-alone',
    chapter: 2,
    cause: 'The primary key of tasks is name alone, so two runs cannot have tasks of one name.',
    advice: /tasks\.name for its whole key/,
    edits: [['PRIMARY KEY (run_id, name)', 'PRIMARY KEY (name)']],
  },
  {
    name: 'last-steps-without-desc',
    chapter: 2,
    cause: 'lastSteps orders without DESC, so LIMIT keeps the first steps instead of the last.',
    advice: /first steps.*DESC/,
    edits: [['ORDER BY number DESC LIMIT ?', 'ORDER BY number LIMIT ?']],
  },
  {
    name: 'two-primary-keys',
    chapter: 2,
    cause:
      'The steps table marks both run_id and number as PRIMARY KEY instead of declaring one key over the pair.',
    advice: /one primary key/,
    edits: [
      [
        'run_id TEXT NOT NULL REFERENCES runs, number INTEGER NOT NULL,',
        'run_id TEXT PRIMARY KEY REFERENCES runs, number INTEGER PRIMARY KEY,',
      ],
      [',\n  PRIMARY KEY (run_id, number)', ''],
    ],
  },
  {
    name: 'steps-table-left-out-of-migration',
    chapter: 2,
    cause: 'The call to migrate leaves out STEPS_TABLE, so the steps table is never created.',
    advice: /no table steps/,
    edits: [['RUNS_TABLE + TASKS_TABLE + STEPS_TABLE', 'RUNS_TABLE + TASKS_TABLE']],
  },
  {
    name: 'state-not-parsed',
    chapter: 2,
    cause: 'toRun returns state as the stored JSON text without parsing it.',
    advice: /state is still JSON text/,
    edits: [
      ['return { ...row, status, state: JSON.parse(row.state) };', 'return { ...row, status };'],
    ],
  },
  {
    name: 'change-run-writes-the-old-run',
    chapter: 2,
    cause: 'changeRun writes the run that it read instead of the one that change returned.',
    advice: /old one was written back/,
    edits: [
      [
        '  const changed = change(existingRun(db, id));\n  writeRun(db, changed);',
        '  const run = existingRun(db, id);\n  const changed = change(run);\n  writeRun(db, run);',
      ],
    ],
  },
  {
    name: 'step-saved-under-old-count',
    chapter: 2,
    cause: 'addProgress numbers the step with the old stepCount instead of stepCount + 1.',
    advice: /stored as step 0/,
    edits: [
      [
        'addStep(db, id, stepCount, progress.step);',
        'addStep(db, id, run.stepCount, progress.step);',
      ],
    ],
  },
  {
    name: 'resume-shift-post-increment',
    chapter: 2,
    cause: 'resumed uses run.shift++, which gives the old value, so the shift does not go up.',
    advice: /gives the old number/,
    edits: [['shift: run.shift + 1', 'shift: run.shift++']],
  },
  {
    name: 'last-steps-parameters-swapped',
    chapter: 2,
    cause: 'lastSteps passes window and id in the opposite order to their placeholders.',
    advice: /order of the question marks/,
    edits: [['findSteps.all(id, window)', 'findSteps.all(window, id)']],
  },
  {
    name: 'duration-not-aliased',
    chapter: 2,
    cause: 'lastSteps selects duration_ms without AS durationMs, so the steps have no durationMs.',
    advice: /duration_ms AS durationMs/,
    edits: [['duration_ms AS durationMs', 'duration_ms']],
  },
  {
    name: 'digest-without-hex',
    chapter: 3,
    cause: "sha256 calls digest() without 'hex', so it returns a Buffer instead of text.",
    advice: /digest\('hex'\)/,
    edits: [[".digest('hex')", '.digest()']],
  },
  {
    name: 'migration-not-in-a-list',
    chapter: 3,
    cause: 'The constructor passes migrate the single step itself instead of a list of steps.',
    advice: /takes a list/,
    edits: [['[{ from: 0, sql: SNAPSHOTS_TABLE }]', '{ from: 0, sql: SNAPSHOTS_TABLE }']],
  },
  {
    name: 'snapshot-not-spread',
    chapter: 3,
    cause:
      'toBody nests the snapshot under a snapshot key instead of spreading its fields beside version.',
    advice: /side by side with version/,
    edits: [['{ version: VERSION, ...snapshot }', '{ version: VERSION, snapshot }']],
  },
  {
    name: 'round-trip-compared-as-text',
    chapter: 3,
    cause:
      'toBody checks the round trip by comparing JSON texts, which lose the same things, so lossy values are saved.',
    advice: /tell that the two would differ/,
    edits: [
      [
        'isDeepStrictEqual(JSON.parse(body, unpack), whole)',
        'JSON.stringify(JSON.parse(body, unpack)) === JSON.stringify(whole)',
      ],
    ],
  },
  {
    name: 'no-rows-tested-by-truthiness',
    chapter: 3,
    cause:
      'newestGood tests !newestFirst, but an empty array is truthy, so a run with no snapshots is called damaged.',
    advice: /empty list is truthy/,
    edits: [
      ['if (newestFirst.length === 0) return undefined;', 'if (!newestFirst) return undefined;'],
    ],
  },
  {
    name: 'version-read-from-row',
    chapter: 3,
    cause:
      'newestGood reads version from the row instead of from the parsed body, so it is always undefined.',
    advice: /read from somewhere else/,
    edits: [['JSON.parse(row.body)?.version', 'row.version']],
  },
  {
    name: 'drift-uses-in-on-a-map',
    chapter: 3,
    cause:
      'drift uses the `in` operator on a Map instead of has(), so every noted file is listed as removed.',
    advice: /removed has a length of 2/,
    edits: [['!now.has(name)', '!(name in now)']],
  },
  {
    name: 'number-from-a-count',
    chapter: 3,
    cause: 'save counts the rows, so a gap leads it to the wrong number.',
    advice: /should be 11, and save\(\) chose 3\. Did you count/,
    edits: [['max(number)', 'count(*)']],
  },
  {
    name: 'json-error-let-out',
    chapter: 3,
    cause: "save lets JSON's own error out instead of refusing with UNSAVEABLE.",
    advice: /JSON's own error reached the caller/,
    edits: [['why = String(error);', 'throw error;']],
  },
  {
    name: 'drift-hashes-text',
    chapter: 3,
    cause: 'drift hashes decoded text, so an untouched photo looks changed.',
    advice: /photo\.jpg is listed as changed, yet its bytes/,
    edits: [['!== sha256(bytes)', '!== sha256(bytes.toString())']],
  },
  {
    name: 'added-file-also-changed',
    chapter: 3,
    cause: 'drift lists a file that has no note as both added and changed.',
    advice: /empty\.txt .* no note, so it can't have changed/,
    edits: [['else if (known.get(name)', 'if (known.get(name)']],
  },
  {
    name: 'restore-forgets-undefined',
    chapter: 3,
    cause: 'restore looks inside what load returns for a run that was never saved.',
    advice: /What does load\(\) return for such a run/,
    edits: [['if (!loaded) return undefined;', '']],
  },
  {
    name: 'any-old-note-kept',
    chapter: 3,
    cause: 'refresh keeps an old note without comparing hashes.',
    advice: /menu\.txt changed, and study was not called/,
    edits: [['old && old.hash === hash', 'old']],
  },
  {
    name: 'old-hash-kept',
    chapter: 3,
    cause: "refresh studies a changed file, and keeps its old note's hash.",
    advice: /studied again, yet its note still has the old hash/,
    edits: [['{ name, hash, notes: study', '{ name, hash, ...old, notes: study']],
  },
  {
    name: 'study-given-bytes',
    chapter: 3,
    cause: 'refresh hands study the Buffer instead of its UTF-8 text.',
    advice: /toString/,
    edits: [['study(name, bytes.toString())', 'study(name, bytes)']],
  },
  {
    name: 'falsy-values-dropped',
    chapter: 4,
    cause:
      "changesIn filters channels by truthiness, so values such as 0, '', false and null are not stored.",
    advice: /test for truth/,
    edits: [['Object.hasOwn(values, channel)', 'values[channel]']],
  },
  {
    name: 'add-write-never-run',
    chapter: 4,
    cause: 'addWrite prepares its INSERT but never calls run(), so no write is stored.',
    advice: /never ran it/,
    edits: [['${WRITE_INTO}`).run(write);', '${WRITE_INTO}`);']],
  },
  {
    name: 'where-with-ampersands',
    chapter: 4,
    cause: "latestCheckpoint joins its conditions with && instead of SQL's AND.",
    advice: /no &&/,
    edits: [
      [
        'WHERE thread_id = ? AND ns = ? ORDER BY checkpoint_id DESC LIMIT 1',
        'WHERE thread_id = ? && ns = ? ORDER BY checkpoint_id DESC LIMIT 1',
      ],
    ],
  },
  {
    name: 'table-name-as-parameter',
    chapter: 4,
    cause:
      'removeThread binds the table name with ?, but a placeholder can stand only for a value.',
    advice: /never for the name of a table/,
    edits: [
      [
        'db.prepare(`DELETE FROM ${table} WHERE thread_id = ?`).run(thread);',
        "db.prepare('DELETE FROM ? WHERE thread_id = ?').run(table, thread);",
      ],
    ],
  },
  {
    name: 'thread-row-left',
    chapter: 4,
    cause: 'removeThread deletes from three tables, and leaves the row in threads.',
    advice: /all four tables or from none/,
    edits: [['of TABLE_NAMES)', "of ['checkpoints', 'channel_values', 'writes'])"]],
  },
  {
    name: 'pragma-without-simple',
    chapter: 4,
    cause:
      'bytesInUse calls pragma() without { simple: true }, so it does sums on arrays of rows and gets NaN.',
    advice: /simple: true/,
    edits: [['db.pragma(name, { simple: true })', 'db.pragma(name)']],
  },
  {
    name: 'vacuum-after-emptying-wal',
    chapter: 4,
    cause: 'shrink empties the WAL before it vacuums, so the vacuum fills the WAL again.',
    advice: /empty it last/,
    edits: [
      [
        "  if (vacuum) db.exec('VACUUM');\n  // This comes last, because a vacuum passes the whole file through the log.\n  emptyWal(db);",
        "  emptyWal(db);\n  if (vacuum) db.exec('VACUUM');",
      ],
    ],
  },
  {
    name: 'lost-parent-compared-to-null',
    chapter: 4,
    cause:
      'hasLostParent compares the lookup with null, but a missing row is undefined, so a lost parent is never noticed.',
    advice: /undefined, and not null/,
    edits: [['id: parent }) === undefined;', 'id: parent }) === null;']],
  },
  {
    name: 'first-version-is-nan',
    chapter: 4,
    cause: 'nextVersion does not default an undefined current to 0, so the first version is NaN.',
    advice: /current is undefined/,
    edits: [['Math.floor(current ?? 0)', 'Math.floor(current)']],
  },
  {
    name: 'latest-without-desc',
    chapter: 4,
    cause:
      'latestCheckpoint orders by checkpoint_id without DESC, so it returns the oldest checkpoint.',
    advice: /DESC/,
    edits: [['ORDER BY checkpoint_id DESC LIMIT 1', 'ORDER BY checkpoint_id LIMIT 1']],
  },
];
