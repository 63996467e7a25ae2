import type { Answers } from './answer.ts';

const SAVE = 'runs.saveStep(run.id, run.shift, progress)';
const PAUSE = "if (runs.get(id)?.status === 'running') runs.pause(id);";
const RETHROW = /if \(\(error as.*/;
const NEXT_TRANSACTION = '});\nreturn store.immediate((db) => {\n';
const bodyOf = (method: string): RegExp =>
  new RegExp(`(?<=\\n {2}${method}\\(.*\\{\\n)[^]*?(?=\\n {2}\\}\\n)`);

export const UNIT_C_PART_2: Answers = {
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
  progressCallback: {
    wrong: [
      ['saves nothing', SAVE, 'run', 'did not hold the one before it'],
      [
        'saves only the run',
        SAVE,
        'runs.update(run.id, (old) => ({ ...old, state: progress.state }))',
        'did not hold the one before it',
      ],
      [
        'tells first',
        /(const \{ stepCount.*)\n(.*)/,
        'tell(`${runs.get(run.id).stepCount + 1} ${progress.step.action}`); $1',
        'not in the file yet',
      ],
      [
        'numbers from its old copy',
        '${stepCount}',
        '${run.stepCount + 1}',
        'Every line has the same number',
      ],
      ['leaves out the number', '${stepCount} ', '', 'the number of the step'],
      [
        'fetches the shift afresh',
        'run.shift',
        'runs.get(run.id).shift',
        'in the shift of the new one',
      ],
      [
        'swallows a failed save',
        /const \{ stepCount.*\n.*/,
        'try { $& } catch {}',
        'carried on as if it had worked',
      ],
    ],
    right: [
      [
        'counts for itself',
        /return \(progress\) => \{\n.*/,
        `let { stepCount } = run; return async (progress) => { ${SAVE}; stepCount++;`,
      ],
    ],
  },
  serverStart: {
    wrong: [
      ['keeps the database in memory', '`${data}/runs.db`', "':memory:'", 'did not outlive'],
      ["uses the notebook's names", '`${data}/runs.db`', 'newFile()', "the notebook's names"],
      ['opens the folder', '`${data}/runs.db`', 'data', 'data is a folder'],
      ['stops at an unknown status', RETHROW, 'throw error;', 'The third server could not start'],
      ['gives up at an unknown status', RETHROW, '$& break;', "Saturday's run was not paused"],
      ['swallows every error', RETHROW, '', 'The fourth server started'],
      ['leaves the run running', PAUSE, '', 'it has no driver'],
      ['pauses every run', PAUSE, 'runs.pause(id);', 'The third server could not start'],
      [
        'overwrites every status',
        PAUSE,
        "runs.update(id, (run) => ({ ...run, status: 'paused' }));",
        'changed a run that had finished',
      ],
    ],
    right: [
      [
        'uses update()',
        PAUSE,
        "runs.update(id, (run) => (run.status === 'running' ? { ...run, status: 'paused' } : run));",
      ],
    ],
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
        /INSERT INTO leases[^`]*`\)\.run\(id, now \+ 30\)/,
        'UPDATE leases SET expires_at = ? WHERE run_id = ?`).run(now + 30, id)',
        'The lease on thursday',
      ],
      ['writes in read()', 'store.immediate', 'store.read', 'began without the write lock'],
      [
        'commits twice',
        /return (store.immediate.*?)const shift =(.*?)(db\.prepare\(`INSERT)/s,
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
