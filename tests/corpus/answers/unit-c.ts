import { BODY } from './answer.ts';
import type { Answers } from './answer.ts';

const READ_BODY = /(?<=\n {2}read<T>\(.*\{\n)[^]*?(?=\n {2}\}\n)/;
const ON_ITS_OWN =
  "this.db.exec('BEGIN'); try { const result = work(this.db); this.db.exec('COMMIT'); return result; } catch (error) { if (this.db.inTransaction) this.db.exec('ROLLBACK'); throw error; }";
const ON_A_SECOND_CONNECTION =
  "const db = new Database(this.db.name, { readonly: true }).exec('BEGIN'); try { return work(db); } finally { db.close(); }";
const JOINS = 'if (this.db.inTransaction) return work(this.db);';
const GET = 'return this.store.read((db) => findRun(db, id));';
const NEXT_TRANSACTION = '});\nstore.immediate((db) => {\n';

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
  readsBesideWriter: {
    file: 'run-store.ts',
    wrong: [
      ['locks in get()', GET, GET.replace('read', 'immediate'), "get('monday')?.status waits"],
      ['locks in ids()', /read(?=\(\(db\) => \{\s+const listIds)/, 'immediate', 'ids() waits'],
      [
        'takes a locked file for a missing run',
        GET,
        `try { ${GET.replace('read', 'immediate')} } catch { return undefined; }`,
        'what was last committed',
      ],
      [
        'has no save()',
        'writeRun(db, run); //',
        "throw new Error('Not built yet'); //",
        'builds on checker steps 1 and 2',
      ],
    ],
    right: [['asks ids() first', GET, `if (!this.ids().includes(id)) return undefined; ${GET}`]],
  },
  carryTasks: {
    wrong: [
      ['moves the done tasks too', " AND status = 'open'", '', 'every other task as it was'],
      ['keeps the attempts', ', attempts = 0', '', 'with no attempts'],
      ['ignores a clash', 'if (!taken.includes(name)) ', '', 'a task called plum'],
      [
        'replaces on a clash',
        /UPDATE tasks(.*)if \(!taken.includes\(name\)\)/s,
        'UPDATE OR REPLACE tasks$1',
        'every other task as it was',
      ],
      ['leaves the run paused', "status = 'failed'", "status = 'paused'", 'not marked as failed'],
      ['accepts a paused run', "status !== 'running'", '!status', 'the code is NOT_RUNNING'],
      ['accepts a missing run', "status !== 'running'", "status === 'paused'", 'No run someday'],
      ['commits twice', 'db.prepare("UPDATE runs', `${NEXT_TRANSACTION}$&`, 'half of the change'],
      ['looks before it locks', 'const taken', `${NEXT_TRANSACTION}$&`, 'race condition'],
      ['writes in read()', 'store.immediate', 'store.read', 'began without the write lock'],
      ['swallows a failure', /db\.prepare\("UPDATE runs.*/, 'try { $& } catch {}', 'never told'],
    ],
    right: [
      [
        'moves them in one statement, and writes before it refuses',
        BODY,
        `store.immediate((db) => {
          db.prepare("UPDATE runs SET status = 'failed' WHERE run_id = ?").run(from);
          if (!db.prepare("SELECT 1 FROM runs WHERE run_id = ? AND status = 'running'").get(to)) throw new RunError('NOT_RUNNING', to);
          db.prepare("UPDATE OR IGNORE tasks SET run_id = ?, attempts = 0 WHERE run_id = ? AND status = 'open'").run(to, from);
        });`,
      ],
    ],
  },
};
