import { describe, expect, test } from 'vitest';
import { exitStatus } from '../../checker/results.ts';
import { gradeFile } from '../../tools/grade-source.ts';
import { CORPUS } from '../corpus/index.ts';
import { named, shortfalls } from '../support/reports.ts';

const later = CORPUS.slice(1).flatMap(({ chapter, right }) =>
  [{ name: 'the solution', file: `solutions/${chapter.fileName}` }, ...right].map((store) => ({
    ...store,
    chapter,
  })),
);

test.for(later)('chapter $chapter.number: $name gets 100', async ({ file, chapter }) => {
  const report = await gradeFile(file, { chapter, seed: file.length });
  expect(shortfalls(report)).toEqual([]);
  expect(report).toMatchObject({ score: 100, control: { caught: true } });
});

describe.for(CORPUS[0].right)('$name', ({ file }) => {
  test('gets 100', async () => {
    const report = await gradeFile(file);
    expect(shortfalls(report)).toEqual([]);
    expect(report.score).toBe(100);
  });

  test('tears once its transaction is taken away', async () => {
    const checks = named('rollback-on-throw');
    const report = await gradeFile(file, { checks, withoutTransaction: true });
    expect(exitStatus(report)).toBe(1);
    expect(report.checks[0].evidence.comparison.rows).toContainEqual({
      label: "tubs of 'vanilla'",
      cells: ['2', '9'],
      differs: true,
    });
  });
});
