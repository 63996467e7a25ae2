import type { Edit, WrongStore } from '../../edits.ts';

const GUARD = 'if (this.db.inTransaction) {';
const REFUSE = "throw new StoreError('NESTED";
const BEGIN = "this.db.exec('BEGIN IMMEDIATE');";
const IS_PROMISE = 'if (result instanceof Promise) {';
const COMMIT = "this.db.exec('COMMIT');";
const ROLLBACK = "if (this.db.inTransaction) this.db.exec('ROLLBACK');";
const RETHROW = 'throw error;';
const RECORD = 'return this.immediate((db) => {';
const TIMEOUT = 'options.busyTimeoutMs ?? 1000';

/** No defect in itself, but only under a rollback journal can readers and a writer block each other. */
const ROLLBACK_JOURNAL: Edit = ['journal_mode = WAL', 'journal_mode = DELETE'];

export const transactions: WrongStore[] = [
  {
    name: 'begin-deferred',
    rule: 'T1',
    band: 'slight',
    defect: 'A plain BEGIN takes no lock until work first writes.',
    edits: [['BEGIN IMMEDIATE', 'BEGIN']],
  },
  {
    name: 'begin-exclusive',
    rule: 'T1',
    band: 'slight',
    defect: 'BEGIN EXCLUSIVE under a rollback journal shuts readers out while work runs.',
    edits: [ROLLBACK_JOURNAL, ['BEGIN IMMEDIATE', 'BEGIN EXCLUSIVE']],
  },
  {
    name: 'null-result-lost',
    rule: 'T1',
    band: 'slight',
    defect: 'immediate returns undefined when work returned null.',
    edits: [['return result;', 'return result ?? undefined;']],
  },
  {
    name: 'false-result-rolls-back',
    rule: 'T1',
    band: 'harmful',
    defect: 'Work that returns false is taken to have failed, and is rolled back in silence.',
    edits: [[COMMIT, "this.db.exec(result === false ? 'ROLLBACK' : 'COMMIT');"]],
  },
  {
    name: 'schema-only-work-not-committed',
    rule: 'T1',
    band: 'harmful',
    defect: 'Work that changed no row is rolled back as read-only, even if it created a table.',
    edits: [
      [
        'const result =',
        `const changes = this.db.prepare('SELECT total_changes()').pluck();
        const before = changes.get();
        const result =`,
      ],
      [COMMIT, "this.db.exec(changes.get() === before ? 'ROLLBACK' : 'COMMIT');"],
    ],
  },

  {
    name: 'failed-work-committed',
    rule: 'T2',
    band: 'harmful',
    defect: 'The transaction is committed whether or not work threw.',
    edits: [["exec('ROLLBACK')", "exec('COMMIT')"]],
  },
  {
    name: 'unconditional-rollback',
    rule: 'T2',
    band: 'slight',
    defect:
      'After SQLite has rolled back by itself, a second ROLLBACK fails and hides the real error.',
    edits: [[ROLLBACK, "this.db.exec('ROLLBACK');"]],
  },
  {
    name: 'error-copied',
    rule: 'T2',
    band: 'slight',
    defect: 'immediate throws a copy of the error, with the same message and code.',
    edits: [
      [
        RETHROW,
        'throw error instanceof Error ? new StoreError(error.code, error.message) : error;',
      ],
    ],
  },
  {
    name: 'thrown-value-made-an-error',
    rule: 'T2',
    band: 'slight',
    defect: 'A thrown value that is not an Error is wrapped in one.',
    edits: [[RETHROW, 'throw error instanceof Error ? error : new Error(String(error));']],
  },

  {
    name: 'busy-commit-wedges-connection',
    rule: 'T3',
    band: 'slight',
    defect:
      'SQLITE_BUSY is taken to mean that nothing began, so a commit blocked by a reader stays open.',
    edits: [
      ROLLBACK_JOURNAL,
      [ROLLBACK, `if (error?.code === 'SQLITE_BUSY') throw error;\n${ROLLBACK}`],
    ],
  },
  {
    name: 'commit-outside-try',
    rule: 'T3',
    band: 'slight',
    defect: 'COMMIT stands after the try block, so a failed commit is never rolled back.',
    edits: [
      ['try {\n      const result', 'let result;\ntry {\nresult'],
      [COMMIT, ''],
      ['return result;', ''],
      [`${RETHROW}\n    }`, `${RETHROW}\n}\n${COMMIT}\nreturn result;`],
    ],
  },
  {
    name: 'commit-error-swallowed',
    rule: 'T3',
    band: 'harmful',
    defect: "A failed commit is rolled back, and work's result is returned all the same.",
    edits: [[COMMIT, `try { ${COMMIT} } catch { ${ROLLBACK} }`]],
  },
  {
    name: 'commit-skipped-after-self-rollback',
    rule: 'T3',
    band: 'harmful',
    defect:
      'When SQLite has rolled back and work carries on, immediate skips the commit and returns.',
    edits: [[COMMIT, `if (this.db.inTransaction) ${COMMIT}`]],
  },
  {
    name: 'append-trusts-own-flag',
    rule: 'T3',
    band: 'harmful',
    defect:
      'appendEvent asks a flag instead of SQLite, so after a self-rollback its event commits alone.',
    edits: [
      [BEGIN, `${BEGIN}\nthis.working = true;`],
      [`${RETHROW}\n    }`, `${RETHROW}\n} finally {\nthis.working = false;\n}`],
      ['!this.db.inTransaction', '!this.working'],
    ],
  },

  {
    name: 'nested-work-joins-outer',
    rule: 'T4',
    band: 'slight',
    defect: 'Inner work runs as part of the outer transaction instead of being refused.',
    edits: [[REFUSE, `return work(this.db);\n${REFUSE}`]],
  },
  {
    name: 'nested-refusal-rolls-back-outer',
    rule: 'T4',
    band: 'slight',
    defect: 'The refusal rolls the outer transaction back.',
    edits: [[REFUSE, `this.db.exec('ROLLBACK');\n${REFUSE}`]],
  },
  {
    name: 'nested-refusal-clears-flag',
    rule: 'T4',
    band: 'slight',
    defect:
      "The refusal clears the store's flag, so a second nested call gets SQLite's error instead.",
    edits: [
      [GUARD, 'if (this.working) {\nthis.working = false;'],
      [BEGIN, `${BEGIN}\nthis.working = true;`],
      [`${RETHROW}\n    }`, `${RETHROW}\n} finally {\nthis.working = false;\n}`],
    ],
  },
  {
    name: 'duplicate-count-skips-nested-refusal',
    rule: 'T4',
    band: 'slight',
    defect: 'A fast path answers a replayed count before recordStock can refuse to nest.',
    edits: [
      [
        RECORD,
        `const find = this.db.prepare('SELECT payload FROM events WHERE event_id = ?');
      if (find.pluck().get(eventId) === JSON.stringify({ sku, tubs })) return 'duplicate';
      ${RECORD}`,
      ],
    ],
  },
  {
    name: 'current-version-skips-nested-refusal',
    rule: 'T4',
    band: 'slight',
    defect: 'A fast path returns from an up-to-date migrate before it can refuse to nest.',
    edits: [
      [
        '// The version is read',
        `if (this.db.pragma('table_info(schema_version)').length > 0) {
        const find = this.db.prepare('SELECT version FROM schema_version WHERE owner = ?');
        if (find.pluck().get(owner) === migrations.length) return;
      }
      // The version is read`,
      ],
    ],
  },

  {
    name: 'promise-accepted',
    rule: 'T5',
    band: 'slight',
    defect: 'Work that returns a Promise is committed like any other.',
    edits: [['result instanceof Promise', 'false']],
  },
  {
    name: 'promise-refused-after-commit',
    rule: 'T5',
    band: 'slight',
    defect: 'The Promise is noticed only after its writes are committed.',
    edits: [
      [COMMIT, ''],
      [IS_PROMISE, `${COMMIT}\n${IS_PROMISE}`],
    ],
  },
  {
    name: 'only-async-functions-refused',
    rule: 'T5',
    band: 'slight',
    defect:
      'The store looks at the kind of function, and misses a plain one that returns a Promise.',
    edits: [['result instanceof Promise', "work.constructor.name === 'AsyncFunction'"]],
  },

  {
    name: 'default-timeout-left-to-driver',
    rule: 'T6',
    band: 'slight',
    defect: "The default wait is the driver's five seconds.",
    edits: [
      [
        `{ timeout: ${TIMEOUT} }`,
        'options.busyTimeoutMs === undefined ? {} : { timeout: options.busyTimeoutMs }',
      ],
    ],
  },
  {
    name: 'zero-timeout-becomes-default',
    rule: 'T6',
    band: 'slight',
    defect: '`||` turns a timeout of 0 into a second.',
    edits: [['?? 1000', '|| 1000']],
  },
  {
    name: 'timeout-capped-at-default',
    rule: 'T6',
    band: 'slight',
    defect: 'A timeout longer than a second is cut to a second.',
    edits: [[TIMEOUT, `Math.min(${TIMEOUT}, 1000)`]],
  },
  {
    name: 'busy-begin-tried-twice',
    rule: 'T6',
    band: 'slight',
    defect: 'A refused BEGIN is tried again, which doubles the wait.',
    edits: [
      [
        BEGIN,
        `try { ${BEGIN} } catch (error) {
        if (error.code !== 'SQLITE_BUSY') throw error;
        ${BEGIN}
      }`,
      ],
    ],
  },
  {
    name: 'busy-commit-reruns-work',
    rule: 'T6',
    band: 'slight',
    defect: 'When a reader blocks the commit, the whole transaction is tried again, work included.',
    edits: [
      ROLLBACK_JOURNAL,
      ['=> T): T {\n    if', '=> T, retries = 1): T {\n    if'],
      [
        COMMIT,
        `try { ${COMMIT} } catch (error) {
        if (error.code !== 'SQLITE_BUSY' || retries === 0) throw error;
        this.db.exec('ROLLBACK');
        return this.immediate(work, retries - 1);
      }`,
      ],
    ],
  },

  {
    name: 'flag-stuck-after-busy-begin',
    rule: 'T7',
    band: 'slight',
    defect: 'The nesting flag is set before BEGIN and stays set when BEGIN is refused.',
    edits: [
      [GUARD, 'if (this.working) {'],
      [BEGIN, `this.working = true;\n${BEGIN}`],
      [`${RETHROW}\n    }`, `${RETHROW}\n} finally {\nthis.working = false;\n}`],
    ],
  },
  {
    name: 'savepoint-rollback-keeps-lock',
    rule: 'T7',
    band: 'unguarded',
    defect:
      'Failed work is undone with ROLLBACK TO, which leaves the transaction and its lock open.',
    edits: [
      ["'BEGIN IMMEDIATE'", "'BEGIN IMMEDIATE; SAVEPOINT work'"],
      ["exec('ROLLBACK')", "exec('ROLLBACK TO work')"],
    ],
  },
  {
    name: 'sqlite-error-closes-store',
    rule: 'T7',
    band: 'slight',
    defect:
      'After SQLite has rolled back by itself, the store takes the connection for broken and closes it.',
    edits: [[ROLLBACK, `${ROLLBACK}\nelse this.db.close();`]],
  },
];
