import { describe, expect, test } from 'vitest';
import { DEFAULT_SEED } from '../../checker/index.ts';
import { gradeFile } from '../../tools/grade-in-process.ts';
import { CORPUS } from '../corpus/index.ts';
import { shortfalls } from '../support/reports.ts';

describe.for(CORPUS)('chapter $chapter.number', ({ chapter, right }) => {
  test.for(right)('$name gets 100', async ({ file }) => {
    // Chapter 1's stores are held to the seed that learners get.
    const seed = chapter.number === 1 ? DEFAULT_SEED : file.length;
    const report = await gradeFile(file, { chapter, seed });
    expect(shortfalls(report)).toEqual([]);
    expect(report).toMatchObject({ score: 100, control: { caught: true } });
  });
});
