import { expect, test } from 'vitest';
import { renderReport, reportHtml, tag } from '../../checker/index.ts';
import { gradeSource } from '../../tools/grade-in-process.ts';
import { editSolution } from '../corpus/edits.ts';
import { named } from '../support/reports.ts';

test('text and attributes are escaped', () => {
  expect(tag('a', { href: '"><b>' }, '<i>', tag('img', { alt: "'&" })).markup).toBe(
    '<a href="&#34;&#62;&#60;b&#62;">&#60;i&#62;<img alt="&#39;&#38;"></a>',
  );
});

test('both drawings count the rows left out, and show what was printed', async () => {
  const source = editSolution(
    [' ORDER BY sku', ''],
    ['const listStock', "console.log('my own line');\nconst listStock"],
  );
  const report = await gradeSource(source, { checks: named('reads-in-order') });
  report.checks[0].evidence.comparison.rowsLeftOut = 12;
  for (const drawing of [renderReport(report, { colour: false }), reportHtml(report).markup]) {
    expect(drawing).toContain('and 12 more that differ');
    expect(drawing).toContain('my own line');
  }
});
