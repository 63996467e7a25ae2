import { expect, test } from 'vitest';
import { CHAPTERS } from '../../checker/chapters/index.ts';
import { gradeSource } from '../../tools/grade-in-process.ts';
import { baseOf, edited } from '../corpus/edits.ts';
import { SLIPS } from '../corpus/slips.ts';

const control = { caught: true, message: 'not run' };

test.for(SLIPS)(
  '$name: the first advice leads to the cause',
  async ({ chapter: number, edits, advice }) => {
    const chapter = CHAPTERS[number - 1];
    const source = edited(baseOf(chapter.fileName), edits);
    const { checks, fixFirst } = await gradeSource(source, { chapter, control });
    expect(checks.find(({ id }) => id === fixFirst).evidence.advice).toMatch(advice);
  },
);
