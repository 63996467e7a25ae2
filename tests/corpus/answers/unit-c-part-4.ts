import type { Answers } from './answer.ts';

const SAVE = 'runs.saveStep(run.id, run.shift, progress)';
const PAUSE = "if (runs.get(id)?.status === 'running') runs.pause(id);";
const RETHROW = /if \(\(error as.*/;
const HANDOFF = '{ run, tasks: openTasks }';
const APPEND = /appendFileSync\(path.*/;

export const UNIT_C_PART_4: Answers = {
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
      [
        'counts from 1 in each shift',
        /return \(progress\) => \{\n.*/,
        `let stepCount = 0; return (progress) => { ${SAVE}; stepCount++;`,
        'began with step 2',
      ],
      ['is always on the first shift', 'run.shift', '1', 'The second shift saved nothing'],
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
  handoffFile: {
    wrong: [
      [
        'leaves out the plan',
        HANDOFF,
        '{ run: { ...run, state: newRun(run.id).state }, tasks: openTasks }',
        'Tubs came twice',
      ],
      ['is all JSON', '${forLucy}\\n', '', 'rather not read JSON'],
      ['does not name the tasks', 'openTasks.map', '[].map', 'should mention fig'],
      ['reads the last line', ".split('\\n')[1]", ".trim().split('\\n').at(-1)", "Lucy's part"],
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
  notesWithRemarks: {
    wrong: [
      ['needs the file to be there', 'existsSync(path) ?', 'true ?', 'there is no file'],
      ['repeats a note', 'if (readNotes(path).includes(note)) return;', '', 'would fill the file'],
      ['overwrites the others', APPEND, 'writeFileSync(path, note);', 'should both be there'],
      [
        'appends to an unfinished line',
        APPEND,
        "appendFileSync(path, note + '\\n');",
        'no line break at the end',
      ],
      [
        'keeps blank lines',
        /return text.split(.*)line !== '' && /,
        'return !text ? [] : text.trim().split$1',
        'nor is a blank line',
      ],
      [
        'writes the whole text back',
        APPEND,
        "writeFileSync(path, (existsSync(path) ? readFileSync(path, 'utf8') : '') + '\\n' + note);",
        'that changed it',
      ],
      ['knows one kind of line break', '\\r?', '', 'no part of a note'],
      ['takes remarks for notes', " && !line.startsWith('#')", '', 'A remark is not a note'],
      [
        'writes back only the notes',
        APPEND,
        "writeFileSync(path, [...readNotes(path), note].join('\\n'));",
        "lost Lucy's remarks",
      ],
      [
        'looks for the note in the whole text',
        'readNotes(path).includes(note)',
        "existsSync(path) && readFileSync(path, 'utf8').includes(note)",
        'Only a remark said that',
      ],
    ],
    right: [['ends its line too', APPEND, "appendFileSync(path, '\\n' + note + '\\n');"]],
  },
  wholeFiles: {
    wrong: [
      ['keeps no previous text', /if \(disk.exists.*/, '', 'previous should be'],
      [
        'is careless on the first day',
        'if (disk.exists(',
        "if (!disk.exists('handoff')) return disk.write('handoff', text); $&",
        'half a handoff for a whole',
      ],
      ['forgets the first day', "if (disk.exists('handoff')) ", '', 'ENOENT'],
      [
        'writes in place',
        "replace('handoff', text)",
        "disk.write('handoff', text)",
        'no whole handoff',
      ],
      [
        'renames the old file away',
        "replace('previous', disk.read('handoff'))",
        "disk.rename('handoff', 'previous')",
        'no whole handoff',
      ],
      [
        'writes previous in place',
        "replace('previous'",
        "disk.write('previous'",
        'no whole earlier text',
      ],
      [
        'keeps the old text last',
        /if \(disk.exists.*\n(.*)/,
        "const old = disk.exists('handoff') && disk.read('handoff'); $1 if (old) replace('previous', old);",
        'old text is lost',
      ],
      [
        'undoes a failure in a catch',
        "replace('handoff', text);",
        "try { disk.write('handoff', text); } catch { disk.write('handoff', disk.read('previous')); }",
        'no whole handoff',
      ],
    ],
    right: [['has a draft for each file', /'draft'/g, "name + '.new'"]],
  },
};
