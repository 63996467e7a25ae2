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
  UPDATE steps SET result = json_quote('Lucy''s freezer is 100% full') WHERE number = 50;
  UPDATE steps SET result = json_quote('Lucy said "no nuts"') WHERE number = 60;
  UPDATE steps SET result = json_quote('a tub has melted') WHERE number IN (9, 20, 21, 22, 90, 150, 199);
  INSERT INTO runs VALUES ('tuesday', 'restock', 'running', 1, 1, '{}');
  INSERT INTO steps VALUES ('tuesday', 1, 'order 1 fig', '"the van is late"', 0, 40)`;

const ANOTHER_MELTS = `INSERT INTO steps SELECT run_id, max(number) + 1, 'count fig', '"one more has melted"', 0, 40
  FROM steps WHERE run_id = 'monday'`;

const PAGE_SIZE = 3;
const MOST_PAGES = 8;

export type Page = { numbers: number[]; bookmark?: number };

export function pagedSearch(
  search: (db: Connection, id: string, text: string, bookmark?: number) => Page,
): void {
  runExercise('pagedSearch', 'Each match came once, and the rest stayed in the file.', (trial) => {
    withConnection(mondaysRun({ steps: 200 }), (db) => {
      const log = logStatements(db.exec(MORE_STEPS));
      function readPages(id: string, text: string, betweenPages = ''): number[] {
        const story = `Searching ${id} for ${show(text)}`;
        const pages: number[][] = [];
        let bookmark: number | undefined;
        do {
          log.rows = 0;
          const page = trial.expectReturn(story, () => search(db, id, text, bookmark)) as Page;
          demand(Array.isArray(page?.numbers), 'A page is an object, with a list called numbers.');
          demand(page.numbers.length <= PAGE_SIZE, 'A page has three numbers at most.');
          // One more row is a fair way to learn whether there is another page.
          demand(log.rows <= PAGE_SIZE + 1, `That fetched ${log.rows} rows for one page.`);
          demand(
            ![...log.statements].some((sql) => sql.includes(text)),
            'The text was pasted into the SQL. A model chooses that text, so this is SQL injection.',
          );
          pages.push(page.numbers);
          trial.showLine(`${story} gave the pages ${show(pages)}`);
          demand(
            pages.length < MOST_PAGES,
            `After ${MOST_PAGES} pages, there is still a bookmark. The last page has to leave it out.`,
          );
          bookmark = page.bookmark ?? undefined;
          // The statement log would take this SQL for the learner's.
          if (betweenPages) withConnection(db.name, (driver) => driver.exec(betweenPages));
        } while (bookmark !== undefined);
        return pages.flat();
      }
      function expectFound(id: string, text: string, expected: number[], advice: string): void {
        demand(isDeepStrictEqual(readPages(id, text), expected), advice);
      }
      expectFound('monday', 'van', [7], "Of this run's steps, only step 7 mentions the van.");
      trial.keep();
      expectFound('tuesday', 'van', [1], "In Tuesday's run, that is step 1.");
      expectFound('monday', "Lucy's", [50], 'Step 50 says that, and no other.');
      expectFound('monday', '0% f', [50], 'Step 50 says that, and no other.');
      expectFound('monday', '1_0', [], 'No step says that. Was a character taken for a wildcard?');
      expectFound('monday', '"no nuts"', [60], 'Step 60 says that, quotation marks and all.');
      const melted = [199, 150, 90, 22, 21, 20, 9];
      expectFound('monday', 'melted', melted, `The matches, newest first, are ${show(melted)}.`);
      demand(
        isDeepStrictEqual(readPages('monday', 'melted', ANOTHER_MELTS), melted),
        'When a step was saved after each page, the matches did not come once each.',
      );
      trial.keep();
      expectFound('monday', 'lorry', [], 'No step says that.');
      trial.keepLine(
        "Forgotten: whatever the agent doesn't ask for in the right words. A search for 'lorry' found nothing.",
      );
    });
  });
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
