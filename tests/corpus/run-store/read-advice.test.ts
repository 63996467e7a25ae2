import { expect, test } from 'vitest';
import { checksOf } from '../../../checker/harness/assignment.ts';
import { gradeSource } from '../../../tools/grade-in-process.ts';
import { CORPUS } from '../index.ts';

const [, { chapter, wrong }] = CORPUS;
const control = { caught: true, message: 'not run' };

test.for([
  ['update-inside-read', 'no-lost-update', /no write lock held.*one immediate\(\)/],
  ['step-saved-inside-read', 'late-save-keeps-pause', /as read\(\) does.*belongs in immediate/],
  ['context-in-three-reads', 'rival-in-any-call', /two moments.*one read\(\) is enough/],
])('%s is told which transaction to use', async ([name, id, advice]) => {
  const { source } = wrong.find((store) => store.name === name);
  const checks = checksOf(chapter).filter((check) => check.id === id);
  const report = await gradeSource(source, { chapter, checks, control });
  expect(report.checks[0].evidence.advice).toMatch(advice);
});

test('a racy complete() is told what the rival did, in a table that agrees with the story', async () => {
  const { source } = wrong.find((store) => store.name === 'tasks-checked-in-read');
  const checks = checksOf(chapter).filter((check) => check.id === 'rival-in-any-call');
  const [{ message, evidence }] = (await gradeSource(source, { chapter, checks, control })).checks;
  const cellsOf = (label) => evidence.comparison.rows.find((row) => row.label === label).cells;
  expect(message).toContain('reopened a task in the middle of complete()');
  expect(cellsOf('your call')).toEqual(['returned', 'threw TASKS_OPEN', 'returned']);
  expect(cellsOf("the rival's call")).toEqual(['came too late', 'returned', 'returned']);
});
