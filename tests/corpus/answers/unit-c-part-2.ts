import { BODY } from './answer.ts';
import type { Answers } from './answer.ts';

const GET = 'return this.store.read((db) => findRun(db, id));';
const NEXT_TRANSACTION = '});\nstore.immediate((db) => {\n';

export const UNIT_C_PART_2: Answers = {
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
