import { BODY } from './answer.ts';
import type { Answers } from './answer.ts';

const RESTORE = "git('restore', '--source', id, '.');";
const KEEP = "checkpoint(git, 'Abandoned');";
const CONTAINS = /instr\(result ->> '\$', \?\) > 0(.*)\(id, text,/s;
const LOOK_AGAIN = 'if (findSummary(db, id).upTo >= upTo) return;';

export const UNIT_C_PART_5: Answers = {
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
