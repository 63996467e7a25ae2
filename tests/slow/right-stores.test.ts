import { describe, expect, test } from 'vitest';
import { gradeFile } from '../../tools/grade-in-process.ts';
import { CORPUS } from '../corpus/index.ts';
import { shortfalls } from '../support/reports.ts';

describe.for(CORPUS)('chapter $chapter.number', ({ chapter, right }) => {
  test.for(right)('$name gets 100', async ({ file }) => {
    const report = await gradeFile(file, { chapter, seed: file.length });
    expect(shortfalls(report)).toEqual([]);
    expect(report).toMatchObject({ score: 100, control: { caught: true } });
  });
});
