import { describe, expect, test } from 'vitest';
import { checksOf } from '../../checker/harness/assignment.ts';
import { gradeSource } from '../../tools/grade-in-process.ts';
import { outOfBand } from '../corpus/edits.ts';
import { CORPUS } from '../corpus/index.ts';
import { withStatus } from '../support/reports.ts';

// The negative control has tests of its own. Here it would only be the same run, hundreds of times.
const control = { caught: true, message: 'not run' };

const gravest = ({ checks }) =>
  ['harmful', 'unguarded'].find((band) => checks.some(({ breach }) => breach?.band === band)) ??
  'slight';

// The checks of its own rule usually settle a store's band, at a fraction of the cost of them all.
// `npm run accuracy -- wrong` puts every store through the whole chapter.
describe.for(CORPUS)('chapter $chapter.number', ({ chapter, wrong }) => {
  test.concurrent.for(wrong)(
    '$name fails a check of $rule, and is $band',
    async ({ rule, band, source }) => {
      const checks = checksOf(chapter).filter(
        ({ id, rules }) => rules.includes(rule) && !id.startsWith('random'),
      );
      let report = await gradeSource(source, { chapter, checks, control });
      if (report.passed || gravest(report) !== band) {
        report = await gradeSource(source, { chapter, control });
        expect(outOfBand(band, report)).toBeUndefined();
      }
      // A store that doesn't load would fail everything, and prove nothing.
      expect(report.problem).toBeUndefined();
      expect(withStatus(report, 'error')).toEqual([]);
      const short = report.checks.filter(({ status }) => status !== 'passed');
      expect(short.flatMap(({ rules }) => rules)).toContain(rule);
    },
  );
});
