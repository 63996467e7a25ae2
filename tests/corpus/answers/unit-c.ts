import { BODY } from './answer.ts';
import type { Answers } from './answer.ts';

export const UNIT_C: Answers = {
  stepsTable: {
    wrong: [
      ['has no foreign key', ' REFERENCES runs', '', 'run_id needs a foreign key'],
      [
        'refers to tasks',
        'REFERENCES runs',
        'REFERENCES tasks',
        "The foreign key's table is called runs",
      ],
      [
        'puts the foreign key on the number',
        ' REFERENCES runs, number INTEGER NOT NULL',
        ', number INTEGER NOT NULL REFERENCES runs',
        "The foreign key's table is called runs",
      ],
      ['has only the run as its key', '(run_id, number)', '(run_id)', 'A run has many steps'],
      ['has only the number as its key', '(run_id, number)', '(number)', 'Every run has a step 1'],
      [
        'has the action in place of the number',
        '(run_id, number)',
        '(run_id, action)',
        'A run has many steps',
      ],
      [
        'has the action in its key too',
        '(run_id, number)',
        '(run_id, number, action)',
        'The key is run_id and number',
      ],
      ["keeps the example's key", '(run_id, number)', '(run_id, name)', 'before it'],
      ['forgets the comma', /,\n *PRIMARY/, ' PRIMARY', 'before it'],
      ['loses STRICT', ' STRICT', '', 'Keep STRICT after the closing bracket'],
    ],
    right: [
      [
        'has a FOREIGN KEY line',
        / REFERENCES runs(.*number\))/s,
        '$1, FOREIGN KEY (run_id) REFERENCES runs (run_id)',
      ],
      ['has the pair the other way round', '(run_id, number)', '(number, run_id)'],
    ],
  },
  rowToRun: {
    wrong: [
      [
        'throws a plain Error',
        "RunError('UNKNOWN_STATUS',",
        "Error('UNKNOWN_STATUS' +",
        'has no code',
      ],
      [
        'falls back to running',
        '=== row.status)',
        "=== row.status) ?? 'running'",
        'UNKNOWN_STATUS',
      ],
      [
        'assigns where it should compare',
        'known === row.status',
        'known = row.status',
        'find() gives the first word for which known',
      ],
      [
        'finds another status',
        'known === row.status',
        'known !== row.status',
        'find() gives the first word for which known',
      ],
      ['uses filter', '.find(', '.filter(', 'find() gives the first word for which known'],
      [
        'uses findIndex',
        /\.find\((.*)\.\.\.row, status/s,
        '.findIndex($1...row',
        'Refuse a status only if find() gives',
      ],
      [
        'refuses only "sleeping"',
        /AGENT_STATUSES.find.*/,
        "row.status === 'sleeping' ? undefined : row.status;",
        'UNKNOWN_STATUS',
      ],
      [
        'forgets one of the four',
        'AGENT_STATUSES',
        "['running', 'paused', 'completed']",
        'Refuse a status only if find() gives',
      ],
      [
        'matches a part of the word',
        'known === row.status',
        'known.includes(row.status)',
        'UNKNOWN_STATUS',
      ],
      ['leaves the state as text', 'JSON.parse(row.state)', 'row.state', 'Keep every field'],
    ],
    right: [
      [
        'uses includes and a cast',
        /AGENT_STATUSES.find.*/,
        'AGENT_STATUSES.includes(row.status) && row.status;',
      ],
    ],
  },
  readChangeWrite: {
    wrong: [
      [
        'calls change twice',
        'return changed',
        'return change(changed)',
        'Call it once, and keep its result in a const',
      ],
      ['never writes', 'writeRun(db, changed);', '', 'Write the run that change returned'],
      [
        'writes the old run',
        'writeRun(db, changed)',
        'writeRun(db, existingRun(db, id))',
        'Write the run that change returned',
      ],
      [
        'returns the old run',
        BODY,
        'const run = existingRun(db, id); writeRun(db, change(run)); return run;',
        'Return the run that change returned',
      ],
      [
        "drops change's result",
        BODY,
        'const run = existingRun(db, id); change(run); writeRun(db, run); return run;',
        'Write the run that change returned',
      ],
      [
        'always reads Monday',
        'existingRun(db, id)',
        "existingRun(db, 'monday')",
        'Read the one that id names',
      ],
      [
        'reads the raw row',
        'existingRun(db, id)',
        'runRow(db, id)',
        'Call change with the run that existingRun(db',
      ],
      [
        'begins a transaction of its own',
        BODY,
        "db.exec('BEGIN IMMEDIATE'); const changed = change(existingRun(db, id)); writeRun(db, changed); db.exec('COMMIT'); return changed;",
        'Leave out BEGIN and COMMIT',
      ],
    ],
    right: [['reads the result back', 'return changed', 'return existingRun(db, id)']],
  },
  oneStep: {
    needs: ['readChangeWrite'],
    wrong: [
      [
        'sets the status too',
        '...run, stepCount',
        "...run, status: 'running', stepCount",
        'Leave the status alone',
      ],
      [
        'refuses only an older shift',
        'run.shift !== shift',
        'shift < run.shift',
        "Throw a RunError with the code 'STALE_SHIFT'",
      ],
      [
        'refuses only a newer shift',
        'run.shift !== shift',
        'shift > run.shift',
        "Throw a RunError with the code 'STALE_SHIFT'",
      ],
      [
        'refuses its own shift',
        'run.shift !== shift',
        'run.shift === shift',
        'This step is from the right shift',
      ],
      [
        'compares the shift with 1',
        'run.shift !== shift',
        'shift !== 1',
        "Use id, and compare shift with the run's own",
      ],
      [
        'numbers the step with the old count',
        'id, stepCount,',
        'id, run.stepCount,',
        'The new step is stepCount + 1',
      ],
      [
        'numbers the step with the shift',
        'id, stepCount,',
        'id, shift,',
        'The new step is stepCount + 1',
      ],
      [
        'counts an attempt that is not there',
        'if (progress.attempt) ',
        '',
        'A late step is still saved',
      ],
      [
        'counts only an attempt that passed',
        'if (progress.attempt)',
        'if (progress.attempt?.passed)',
        'An attempt that fails counts too',
      ],
      ['never counts an attempt', /if \(progress.attempt.*/, '', 'Count the attempt, once'],
      [
        'keeps the old state',
        ', state: progress.state',
        '',
        'Return the run with its new stepCount',
      ],
      [
        'keeps the old count',
        '...run, stepCount,',
        '...run,',
        'Return the run with its new stepCount',
      ],
      [
        'merges the states',
        'state: progress.state',
        'state: { ...run.state, ...progress.state }',
        'Put it in place of the old one',
      ],
      [
        'spreads the run last',
        '...run, stepCount, state: progress.state',
        'stepCount, state: progress.state, ...run',
        'Return the run with its new stepCount',
      ],
    ],
    right: [
      ['spreads all of the progress', 'state: progress.state', '...progress'],
      [
        'changes the run in place',
        /return \{ \.\.\.run.*/,
        'run.stepCount = stepCount; run.state = progress.state; return run;',
      ],
    ],
  },
  transitions: {
    wrong: [
      ['minds only a single open task', 'open.length > 0', 'open.length === 1', 'TASKS_OPEN'],
      [
        'resumes only a paused run',
        "'paused', 'failed'",
        "'paused'",
        'Does expectStatus list every status that it',
      ],
      ['resumes anything', "expectStatus(run, 'paused', 'failed');", '', 'IMPOSSIBLE_TRANSITION'],
      [
        'resumes a running run',
        "'paused', 'failed'",
        "'paused', 'failed', 'running'",
        'IMPOSSIBLE_TRANSITION',
      ],
      [
        'resumes a completed run',
        "'paused', 'failed'",
        "'paused', 'failed', 'completed'",
        'IMPOSSIBLE_TRANSITION',
      ],
      ['starts no new shift', ', shift: run.shift + 1', '', 'It should be running, on shift 2'],
      [
        'always starts shift 2',
        'run.shift + 1',
        '2',
        'Each resume adds 1 to the shift that the run',
      ],
      ['uses shift++', 'run.shift + 1', 'run.shift++', 'It should be running, on shift 2'],
      [
        'starts the steps again',
        'shift: run',
        'stepCount: 0, shift: run',
        'It should be running, on shift 2',
      ],
      ['completes anything', "expectStatus(run, 'running');", '', 'IMPOSSIBLE_TRANSITION'],
      [
        'completes a paused run',
        "(run, 'running')",
        "(run, 'running', 'paused')",
        'IMPOSSIBLE_TRANSITION',
      ],
      [
        'completes a failed run',
        "(run, 'running')",
        "(run, 'running', 'failed')",
        'IMPOSSIBLE_TRANSITION',
      ],
      ['allows one open task', 'length > 0', 'length > 1', 'TASKS_OPEN'],
      [
        'takes an empty list for false',
        'open.length > 0',
        'open',
        'Even an empty array counts as true',
      ],
      [
        'starts a shift on completing',
        "status: 'completed'",
        "status: 'completed', shift: run.shift + 1",
        'Only its status should change',
      ],
    ],
    right: [
      ['looks at the tasks before the status', /(expectStatus\(run, 'running'\);)\n(.*)/, '$2 $1'],
      ['looks at each task', 'open.length > 0', "open.some(({ status }) => status === 'open')"],
      ['lists the statuses the other way round', "'paused', 'failed'", "'failed', 'paused'"],
    ],
  },
  slidingWindow: {
    wrong: [
      [
        'swaps the values',
        'all(id, window)',
        'all(window, id)',
        'The values go in the same order as their',
      ],
      ['leaves the newest first', '.reverse()', '', 'Those are the right steps'],
      ['takes the first steps', / DESC(.*)\.reverse\(\)/s, '$1', 'Sort with the newest first'],
      ['always takes three', /LIMIT \?(.*), window\)/s, 'LIMIT 3$1)', 'Pass it as a parameter'],
      [
        'still fetches them all',
        / LIMIT \?(.*), window\)(.*)\.reverse/s,
        '$1)$2.slice(0, window).reverse',
        'Let LIMIT leave them out',
      ],
      ['has no WHERE', /WHERE run_id = \?(.*)id, window/s, '$1window', 'Keep WHERE run_id = '],
      ['sorts by the action', 'BY number', 'BY action', 'Sort with the newest first'],
      [
        'sorts by when the row was added',
        'BY number',
        'BY rowid',
        'Only number says which step came first',
      ],
      ['uses sort() to turn them round', '.reverse()', '.sort()', 'Those are the right steps'],
      ['leaves the results as text', '.map(toStep)', '', 'Keep the .map(toStep)'],
    ],
    right: [
      [
        'turns them round in SQL',
        /FROM steps (.*?)`(.*)\.reverse\(\)/s,
        'FROM (SELECT * FROM steps $1) ORDER BY number`$2',
      ],
      ['reverses first', '.map(toStep).reverse()', '.reverse().map(toStep)'],
    ],
  },
};
