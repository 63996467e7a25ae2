// Two ways to use a history that is too long to load: search it, or compact it.
import { isDeepStrictEqual } from 'node:util';
import { tokensIn } from '../../../../agent/runs/planner.js';
import type { Step } from '../../../../agent/runs/run-store.js';
import { show } from '../../ending.js';
import { logStatements } from '../../exercises/statement-log.js';
import { demand, runExercise } from '../../exercises/trial.js';
import { withConnection } from '../../scratch.js';
import type { Connection } from '../../scratch.js';
import { longHistory, mondaysRun, step } from '../samples.js';

const MORE_STEPS = `
  UPDATE steps SET result = '"Lucy''s freezer is 100% full"' WHERE number = 50;
  INSERT INTO runs VALUES ('tuesday', 'restock', 'running', 1, 1, '{}');
  INSERT INTO steps VALUES ('tuesday', 1, 'order 1 fig', '"the van is late"', 0, 40)`;

export function searchedHistory(
  search: (db: Connection, id: string, text: string) => number[],
): void {
  runExercise(
    'searchedHistory',
    'Step 7 was found, and the other 199 stayed in the file.',
    (trial) => {
      withConnection(mondaysRun({ steps: 200 }), (db) => {
        const log = logStatements(db.exec(MORE_STEPS));
        function expectFound(id: string, text: string, expected: number[], advice: string): void {
          log.rows = 0;
          const story = `Searching ${id} for ${show(text)}`;
          const found = trial.expectReturn(story, () => search(db, id, text));
          demand(isDeepStrictEqual(found, expected), advice);
          demand(log.rows <= 3, `That fetched ${log.rows} rows. SQLite should do the searching.`);
          demand(
            ![...log.statements].some((sql) => sql.includes(text)),
            'The text was pasted into the SQL. A model chooses that text, so this is SQL injection.',
          );
        }
        expectFound(
          'monday',
          'van',
          [7],
          "The answer is a list of this run's step numbers, and only step 7 mentions the van.",
        );
        trial.keep();
        expectFound('tuesday', 'van', [1], "In Tuesday's run, that is step 1.");
        expectFound(
          'monday',
          'tubs',
          [200, 199, 198],
          'Of many matches, give the newest three, newest first.',
        );
        expectFound('monday', "Lucy's", [50], 'Step 50 says that.');
        expectFound('monday', '0% f', [50], 'Step 50 says that.');
        expectFound(
          'monday',
          '1_0',
          [],
          'No step says that. A character of the text was taken for a wildcard.',
        );
        expectFound('monday', 'lorry', [], 'No step says that.');
        trial.keepLine(
          "Forgotten: whatever the agent doesn't ask for in the right words. A search for 'lorry' found nothing.",
        );
      });
    },
  );
}

const MOST_TOKENS = 40;
const FAILURES = ['the van holds only 4', 'the dairy is shut'];

export function compaction(compact: (summary: string[], steps: Step[]) => string[]): void {
  runExercise('compaction', 'Three compactions later, it still knows about the van.', (trial) => {
    const warning = step('ask Lucy', 'No nuts on Friday');
    const shut = Array.from({ length: 20 }, () => step('order 1 fig', `FAILED: ${FAILURES[1]}`));
    const dull = longHistory(100).slice(10);
    const rounds = [
      [...longHistory(99), warning],
      [...shut, ...dull],
      [...dull, ...shut],
    ];
    let summary: string[] = [];
    for (const [index, steps] of rounds.entries()) {
      summary = compact(summary, steps);
      demand(Array.isArray(summary), 'A summary is a list of lines.');
      const text = show(summary);
      trial.showLine(
        `After compaction ${index + 1}, the summary is ${text.slice(0, 200)}${text.length > 200 ? '…' : ''}`,
      );
      for (const failure of FAILURES.slice(0, index + 1))
        demand(text.includes(failure), `The summary has forgotten that ${failure}.`);
      demand(
        index > 0 || !text.includes('shut'),
        'The summary tells of a failure that has not happened.',
      );
      demand(
        tokensIn(summary) <= MOST_TOKENS,
        `The summary takes ${tokensIn(summary)} tokens, and may take ${MOST_TOKENS}.`,
      );
      demand(
        text.split('shut').length <= 2,
        'The summary says one thing twice, so it will keep growing.',
      );
    }
    trial.keep();
    const fate = show(summary).includes('nuts') ? 'Kept' : 'Forgotten';
    trial.keepLine(`${fate}: in step 100, Lucy said ${show(warning.result)}.`);
  });
}
