import { expect, test } from 'vitest';
import { gradeSource } from '../../tools/grade-source.ts';
import { editSolution } from '../corpus/edits.ts';
import { WRONG_STORES } from '../corpus/index.ts';
import { ofRule, withStatus } from '../support/reports.ts';

test.concurrent.for(WRONG_STORES)('$name fails a check of $rule', async ({ rule, edits }) => {
  const report = await gradeSource(editSolution(...edits), { checks: ofRule(rule) });
  // A store that doesn't load would fail everything, and prove nothing.
  expect(report.problem).toBeUndefined();
  expect(withStatus(report, 'error')).toEqual([]);
  expect(withStatus(report, 'failed')).not.toEqual([]);
});
