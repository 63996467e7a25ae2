import type { Answers } from './answer.ts';

const NEXT_TRANSACTION = '});\nreturn store.immediate((db) => {\n';
const bodyOf = (method: string): RegExp =>
  new RegExp(`(?<=\\n {2}${method}\\(.*\\{\\n)[^]*?(?=\\n {2}\\}\\n)`);

export const UNIT_C_PART_3: Answers = {
  writesBesideRival: {
    file: 'run-store.ts',
    wrong: [
      [
        'reads the tasks, and then calls update()',
        bodyOf('complete'),
        `const open = this.store.read((db) => openTasks(db, id));
        return this.update(id, (run) => {
          expectStatus(run, 'running');
          if (open.length > 0) throw new RunError('TASKS_OPEN', id);
          return { ...run, status: 'completed' };
        });`,
        'race condition',
      ],
      [
        'tests the status before it pauses',
        bodyOf('pause'),
        "expectStatus(this.get(id), 'running'); return this.update(id, (run) => ({ ...run, status: 'paused' }));",
        'race condition',
      ],
      [
        'compares shifts before it locks',
        /(saveStep\(.*?\{\n)(.*?)if \(run.shift( !== shift.*?\n)/s,
        '$1if (this.get(id).shift$3$2',
        'race condition',
      ],
      [
        'has no pause()',
        bodyOf('pause'),
        "throw new Error('Not built yet');",
        'checker steps 4 and 5',
      ],
    ],
    right: [
      [
        'looks first, and again under the lock',
        bodyOf('pause'),
        "expectStatus(this.get(id), 'running'); $&",
      ],
    ],
  },
  contextBesideWriter: {
    file: 'run-store.ts',
    wrong: [
      [
        'takes the write lock',
        /(?<= context\(.*\n.*\s+return this\.store\.)read/,
        'immediate',
        'waits for the write lock',
      ],
      [
        'gets the run by an update',
        /\n {2}context\(.*/,
        '$& this.update(id, (run) => run);',
        'waits for the write lock',
      ],
      [
        'is not built',
        /\n {2}context\(.*/,
        "$& throw new Error('Not built yet');",
        'what was last committed',
      ],
    ],
    right: [['calls get() inside its read()', /\n {2}context\(.*\n.*\n.*/, '$& this.get(id);']],
  },
  claimRun: {
    wrong: [
      ['keeps the shift', /shift \+ 1/g, 'shift', 'only slow'],
      ['returns the old shift', 'return shift + 1', 'return shift', 'the number returned'],
      ['honours a lease that ends now', 'expires_at > ?', 'expires_at >= ?', 'and not beyond'],
      ['ignores the lease', ' || lease', '', 'has a live lease'],
      ['ignores the status', " AND status = 'running'", '', 'is paused'],
      [
        'only updates a lease',
        /INSERT INTO leases[^`]*`\)\.run\(id, until\)/,
        'UPDATE leases SET expires_at = ? WHERE run_id = ?`).run(until, id)',
        'The lease on thursday',
      ],
      ['writes in read()', 'store.immediate', 'store.read', 'began without the write lock'],
      [
        'commits twice',
        /return (store.immediate.*?)const shift =(.*?)(setLease)/s,
        `let shift, won; $1shift =$2won = true; ${NEXT_TRANSACTION}if (!won) return undefined; $3`,
        'half of the change',
      ],
      [
        'looks at the lease before it locks',
        /(return store.immediate.*?)const lease = (.*?);/s,
        'const lease = store.read((db) => $2); $1',
        'race condition',
      ],
    ],
    right: [
      [
        'looks first, and again under the lock',
        'return store.immediate',
        "if (store.read((db) => db.prepare('SELECT 1 FROM leases WHERE run_id = ? AND expires_at > ?').get(id, now))) return undefined; $&",
      ],
    ],
  },
};
