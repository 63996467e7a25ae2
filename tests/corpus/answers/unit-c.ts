import type { Answers } from './answer.ts';

const READ_BODY = /(?<=\n {2}read<T>\(.*\{\n)[^]*?(?=\n {2}\}\n)/;
const ON_ITS_OWN =
  "this.db.exec('BEGIN'); try { const result = work(this.db); this.db.exec('COMMIT'); return result; } catch (error) { if (this.db.inTransaction) this.db.exec('ROLLBACK'); throw error; }";
const ON_A_SECOND_CONNECTION =
  "const db = new Database(this.db.name, { readonly: true }).exec('BEGIN'); try { return work(db); } finally { db.close(); }";
const JOINS = 'if (this.db.inTransaction) return work(this.db);';

export const UNIT_C: Answers = {
  readTransaction: {
    file: 'state-store.ts',
    wrong: [
      ['has another name', 'read<T>(', 'reading<T>(', 'has no read()'],
      ['calls immediate()', READ_BODY, 'return this.immediate(work);', 'wants the write lock'],
      ['has no transaction', READ_BODY, 'return work(this.db);', 'two different moments'],
      ['always begins', READ_BODY, ON_ITS_OWN, 'has to work while a transaction is open'],
      [
        'always ends',
        READ_BODY,
        `if (!this.db.inTransaction) ${ON_ITS_OWN}`,
        "ended its caller's transaction",
      ],
      ['always opens a connection', READ_BODY, ON_A_SECOND_CONNECTION, 'what its caller sees'],
      ['returns nothing', READ_BODY, 'this.db.transaction(work)(this.db);', 'return its result'],
      [
        'never ends',
        READ_BODY,
        "this.db.exec('BEGIN'); return work(this.db);",
        'has returned, and its transaction is still open',
      ],
      [
        'ends only on a return',
        READ_BODY,
        "this.db.exec('BEGIN'); const result = work(this.db); this.db.exec('COMMIT'); return result;",
        'work threw, and the transaction is still open',
      ],
      [
        'swallows the error',
        READ_BODY,
        'try { return this.db.transaction(work)(this.db); } catch {}',
        'error has to come out',
      ],
      [
        'rolls back in a finally',
        READ_BODY,
        "this.db.exec('BEGIN'); try { return work(this.db); } finally { this.db.exec('ROLLBACK'); }",
        'the write is not in the file',
      ],
      [
        'closes a second connection without a commit',
        READ_BODY,
        "const db = new Database(this.db.name).exec('BEGIN'); try { return work(db); } finally { db.close(); }",
        'the write is not in the file',
      ],
    ],
    right: [
      ['commits, and rolls back on a throw', READ_BODY, `${JOINS} ${ON_ITS_OWN}`],
      ['refuses writes on a second connection', READ_BODY, `${JOINS} ${ON_A_SECOND_CONNECTION}`],
    ],
  },
  removeRun: {
    wrong: [
      [
        'deletes the run first',
        /(db.prepare\('DELETE FROM steps.*?)(db.prepare\('DELETE FROM runs.*?\n)/s,
        '$2$1',
        'still referred to it',
      ],
      [
        'deletes every step',
        'steps WHERE run_id = ?',
        'steps WHERE ? IS NOT NULL',
        'Other runs stay',
      ],
      ['removes a running run', " || status === 'running'", '', 'so it should stay'],
      [
        'removes only a paused run',
        "status === undefined || status === 'running'",
        "status !== 'paused'",
        'is completed',
      ],
      ['claims to remove an unknown run', 'status === undefined || ', '', 'should be false'],
      [
        'has two transactions',
        "db.prepare('DELETE FROM runs",
        'return true; }) && store.immediate((db) => { $&',
        'half of the change',
      ],
      [
        'looks before it has the lock',
        /store\.immediate(.*?return false;)/s,
        'store.read$1 return true; }) && store.immediate((db) => {',
        'race condition',
      ],
      ['writes in read()', 'store.immediate', 'store.read', 'without the write lock'],
    ],
    right: [['deletes the tasks first', /FROM steps(.*?)FROM tasks/s, 'FROM tasks$1FROM steps']],
  },
};
