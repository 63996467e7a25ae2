import { BODY } from './answer.ts';
import type { Answers } from './answer.ts';

const SAVE = 'runs.saveStep(run.id, run.shift, progress)';
const PAUSE = "if (runs.get(id)?.status === 'running') runs.pause(id);";
const HANDOFF = '{ run, tasks: openTasks }';
const CONTAINS = /instr\(result, \?\) > 0(.*)\(id, text\)/s;
const NEXT_TRANSACTION = '});\nreturn store.immediate((db) => {\n';

export const UNIT_C_PART_2: Answers = {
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
        'the number of the step',
      ],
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
  ownServer: {
    wrong: [
      ['keeps the database in memory', '`${data}/runs.db`', "':memory:'", 'did not outlive'],
      ["uses the notebook's names", '`${data}/runs.db`', 'newFile()', "the notebook's names"],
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
  handoffFile: {
    wrong: [
      [
        'leaves out the plan',
        HANDOFF,
        '{ run: { ...run, state: newRun(run.id).state }, tasks: openTasks }',
        'Tubs came twice',
      ],
      ['leaves out the tasks', HANDOFF, '{ run, tasks: [] }', 'job unfinished'],
      [
        'counts from 0 again',
        HANDOFF,
        '{ run: { ...run, stepCount: 0 }, tasks: openTasks }',
        'lost its place',
      ],
      [
        'keeps the history',
        /\{ run, openTasks \}(.*?)tasks: openTasks/s,
        '{ run, steps, openTasks }$1steps, tasks: openTasks',
        'over 1000 bytes',
      ],
    ],
    right: [
      [
        'keeps only what changes',
        HANDOFF,
        '{ run: { ...newRun(run.id), state: run.state, stepCount: run.stepCount }, tasks: openTasks }',
      ],
    ],
  },
  notesFile: {
    wrong: [
      ['needs the file to be there', 'existsSync(path) ?', 'true ?', 'there is no file'],
      ['repeats a note', 'if (!notes.includes(note)) ', '', 'would fill the file'],
      ['overwrites the others', '[...notes, note]', '[note]', 'should both be there'],
      [
        'appends to an unfinished line',
        "[...notes, note].join('\\n')",
        "note + '\\n', { flag: 'a' }",
        'no line break at the end',
      ],
    ],
    right: [['appends', "[...notes, note].join('\\n')", "'\\n' + note, { flag: 'a' }"]],
  },
  gitCheckpoints: {
    wrong: [
      [
        'commits only tracked files',
        "git('add', '--all');",
        "git('add', '--update');",
        'left out some',
      ],
      ['never commits', "git('commit', '-m', message);", '', 'one new commit'],
      ['leaves new files', "git('clean', '-fd');", '', 'is still there'],
      ['only cleans', "git('reset', '--hard');", '', 'not as they were'],
      ['goes back too far', "'--hard'", "'--hard', 'HEAD~1'", 'not as they were'],
    ],
    right: [
      ['adds before it resets', /git\('reset.*\n.*/, "git('add', '.'); git('reset', '--hard');"],
    ],
  },
  searchedHistory: {
    wrong: [
      ['searches every run', 'run_id = ?', '? IS NOT NULL', "this run's step numbers"],
      ['gives the oldest', ' DESC', '', 'newest three'],
      ['uses LIKE', CONTAINS, 'result LIKE ?$1(id, `%${text}%`)', 'wildcard'],
      ['pastes the text', CONTAINS, "instr(result, '${text}') > 0$1(id)", 'SQL injection'],
      [
        'slices afterwards',
        / LIMIT 3(.*text\))/s,
        '$1.slice(0, 3)',
        'SQLite should do the searching',
      ],
    ],
    right: [['maps the rows', 'pluck().all(id, text)', 'all(id, text).map((row) => row.number)']],
  },
  compaction: {
    wrong: [
      ['drops the last summary', '...summary, ', '', 'forgotten that the van'],
      ['keeps duplicates', '...new Set(', '...(', 'may take 40'],
      ['keeps everything', "result.startsWith('FAILED')", 'true', 'may take 40'],
      [
        'stops at the first failure',
        BODY,
        'return summary.length > 0 ? summary : [steps[6].result];',
        'forgotten that the dairy',
      ],
    ],
    right: [
      [
        'names the action too',
        'String(step.result)',
        "String(step.result).replace(':', ` to ${step.action}:`)",
      ],
    ],
  },
  claimRun: {
    wrong: [
      ['keeps the shift', /shift \+ 1/g, 'shift', 'only slow'],
      ['returns the old shift', 'return shift + 1', 'return shift', 'the number returned'],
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
