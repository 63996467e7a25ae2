import { describe, expect, test } from 'vitest';
import { checksOf } from '../../checker/harness/check.ts';
import { gradeSource } from '../../tools/grade-in-process.ts';
import { CORPUS } from '../corpus/index.ts';
import { withStatus } from '../support/reports.ts';

// The negative control has tests of its own. Here it would only be the same run, hundreds of times.
const control = { caught: true, message: 'not run' };

describe.for(CORPUS)('chapter $chapter.number', ({ chapter, wrong }) => {
  test.concurrent.for(wrong)('$name fails a check of $rule', async ({ rule, source }) => {
    const checks = checksOf(chapter).filter(({ rules }) => rules.includes(rule));
    const report = await gradeSource(source, { chapter, checks, control });
    // A store that doesn't load would fail everything, and prove nothing.
    expect(report.problem).toBeUndefined();
    expect(withStatus(report, 'error')).toEqual([]);
    expect(withStatus(report, 'failed')).not.toEqual([]);
  });
});
