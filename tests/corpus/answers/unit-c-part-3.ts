import { BODY } from './answer.ts';
import type { Answers } from './answer.ts';

const HANDOFF = '{ run, tasks: openTasks }';
const RESTORE = "git('restore', '--source', id, '.');";
const KEEP = "checkpoint(git, 'Abandoned');";
const CONTAINS = /instr\(result ->> '\$', \?\) > 0(.*)\(id, text,/s;
const LOOK_AGAIN = 'if (findSummary(db, id).upTo >= upTo) return;';
const NEW_TEXT = '`${text.trimEnd()}\\n${note}`';

export const UNIT_C_PART_3: Answers = {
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
  notesWithRemarks: {
    wrong: [
      ['needs the file to be there', 'existsSync(path) ?', 'true ?', 'there is no file'],
      ['repeats a note', 'if (readNotes(path).includes(note)) return;', '', 'would fill the file'],
      ['overwrites the others', NEW_TEXT, 'note', 'should both be there'],
      [
        'appends to an unfinished line',
        NEW_TEXT,
        "text + note + '\\n'",
        'no line break at the end',
      ],
      [
        'keeps blank lines',
        /return text.split(.*)line !== '' && (.*)text.trimEnd\(\)\}\\n/s,
        "return !text ? [] : text.split$1$2text && text + '\\n'}",
        'nor is a blank line',
      ],
      ['takes remarks for notes', " && !line.startsWith('#')", '', 'A remark is not a note'],
      [
        'writes back only the notes',
        NEW_TEXT,
        "[...readNotes(path), note].join('\\n')",
        "lost Lucy's remarks",
      ],
      [
        'looks for the note in the whole text',
        'readNotes(path).includes(note)',
        "existsSync(path) && readFileSync(path, 'utf8').includes(note)",
        'Only a remark said that',
      ],
    ],
    right: [['appends', NEW_TEXT, "'\\n' + note, { flag: 'a' }"]],
  },
  folderCheckpoints: {
    wrong: [
      ['commits only tracked files', "'--all'", "'--update'", 'has not been committed'],
      ['fails when nothing has changed', "'--allow-empty', ", '', 'may change nothing'],
      ['returns no id', "return git('rev-parse', 'HEAD');", '', 'not the id of a commit'],
      ['leaves new files', KEEP, '', 'sardines.txt was made after'],
      ['throws the bad step away', KEEP, "git('clean', '-fd');", 'is in no commit'],
      ['resets', RESTORE, "git('reset', '--hard', id);", 'missing from the log'],
      [
        'commits the bad step under its own ignore rules',
        KEEP,
        "git('add', '--all'); git('commit', '--allow-empty', '-m', 'Abandoned');",
        'stop ignoring',
      ],
      ['deletes ignored files', RESTORE, "$& git('clean', '-fdx');", 'till log'],
    ],
    right: [
      [
        'keeps a tag, and resets',
        RESTORE,
        "git('tag', 'tried-' + git('rev-parse', 'HEAD')); git('reset', '--hard', id);",
      ],
    ],
  },
  pagedSearch: {
    wrong: [
      ['searches every run', 'run_id = ?', '? IS NOT NULL', "this run's steps"],
      ['gives the oldest first', ' DESC', '', 'newest first'],
      ['uses LIKE', CONTAINS, "result ->> '$$' LIKE ?$1(id, `%${text}%`,", 'wildcard'],
      ['pastes the text', CONTAINS, "instr(result, '${text}') > 0$1(id,", 'SQL injection'],
      ['searches the JSON', " ->> '$'", '', 'quotation marks'],
      ['slices afterwards', / LIMIT 3(.*Infinity\))/s, '$1.slice(0, 3)', 'rows for one page'],
      ['gives one page', 'numbers[2]', 'undefined', 'newest first'],
      ['never ends', 'numbers[2]', 'numbers[2] ?? 0', 'still a bookmark'],
      [
        'counts rows to skip',
        /AND number < \? (.*LIMIT 3)(.*)Infinity(.*)numbers\[2\]/s,
        '$1 OFFSET ?$2 0$3numbers[2] && (bookmark ?? 0) + 3',
        'did not come once each',
      ],
    ],
    right: [
      [
        'looks one row ahead',
        /number < \?(.*)LIMIT 3(.*)return .*?;/s,
        'number <= ?$1LIMIT 4$2return { numbers: numbers.slice(0, 3), bookmark: numbers[3] };',
      ],
    ],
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
  storedSummary: {
    wrong: [
      ['drops the old text', 'summarize(old.text', "summarize(''", 'PLAN order count'],
      ['asks for nothing', 'if (steps.length === 0) return;', '', 'called all the same'],
      [
        'asks under the lock',
        'summarize(old.text, steps)',
        'store.immediate(() => $&)',
        'write lock was held',
      ],
      [
        'counts the steps afterwards',
        'old.upTo + steps.length',
        "store.read((db) => db.prepare('SELECT step_count FROM runs WHERE run_id = ?').pluck().get(id))",
        'claim no others',
      ],
      ['never looks again', LOOK_AGAIN, '', 'has been overwritten'],
      [
        'looks again before it locks',
        /(store.immediate.*?)findSummary\(db, id\)/s,
        'const stored = store.read((db) => findSummary(db, id)); $1stored',
        'race condition',
      ],
      ['writes in read()', 'store.immediate', 'store.read', 'without the write lock'],
    ],
    right: [
      ['gives way to any other summary', '>= upTo', '!== old.upTo'],
      [
        'lets the upsert decide',
        /if \(findSummary.*?return;(.*text = :text)/s,
        '$1 WHERE up_to < :upTo',
      ],
    ],
  },
};
