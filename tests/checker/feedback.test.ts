// The words that a learner reads. After a deliberate change, run `npx vitest -u` and read the diff.
import { expect, test } from 'vitest';
import { renderReport } from '../../checker/views/terminal.ts';
import { gradeSource } from '../../tools/grade-in-process.ts';
import { editSolution } from '../corpus/edits.ts';
import { WRONG_STORES } from '../corpus/index.ts';
import { named, ofStep } from '../support/reports.ts';

const wrongStore = (name) =>
  editSolution(...WRONG_STORES.find((store) => store.name === name).edits);
const render = (report) => renderReport(report, { colour: false, columns: 90 });

test.for([
  ['failed-work-committed', 5],
  ['unconditional-rollback', 5],
  ['table-accepts-fractions', 3],
  ['payloads-compared-as-text', 6],
  ['event-and-count-commit-apart', 8],
  ['two-first-opens-race', 8],
])('%s is explained', async ([name, step]) => {
  const text = render(await gradeSource(wrongStore(name), { checks: ofStep(step) }));
  await expect(text).toMatchFileSnapshot(`feedback/${name}.txt`);
});

test('one root cause is told once', async () => {
  const text = render(await gradeSource(editSolution(['CREATE TABLE stock', 'CREAT TABLE stock'])));
  expect(text.match(/What happened/g)).toHaveLength(1);
  await expect(text).toMatchFileSnapshot('feedback/misspelt-sql.txt');
});

test('a random failure is shrunk to its shortest story', async () => {
  const report = await gradeSource(wrongStore('count-added-not-set'), {
    checks: named('random-stories'),
  });
  const calls = report.checks[0].evidence.story.filter(({ kind }) => kind === 'call');
  // The constructor, initialize(), and two counts of one product.
  expect(calls.length).toBeLessThanOrEqual(4);
  expect(calls.at(-1).text).toContain('recordStock');
});

test('printed text is shown, capped, and never obeyed', async () => {
  const source = editSolution([
    'const listStock',
    "for (let n = 0; n < 500; n++) console.log('\\x1b[2Jline', n);\nconst listStock",
  ]);
  const text = render(await gradeSource(source, { checks: ofStep(1) }));
  expect(text).toContain('│ \\x1b[2Jline 19\n    │ [and more]');
  expect(text).not.toContain('\x1b');
  expect(text).toContain('Every check passed');
});
