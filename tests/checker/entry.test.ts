import { join } from 'node:path';
import { expect, test } from 'vitest';
import { gradeFile } from '../../tools/grade-in-process.ts';
import chapter from './bank/assignment.ts';

const root = join(import.meta.dirname, 'bank');
const gradeBank = (name) => gradeFile(join(root, name), { chapter, course: [chapter], root });

test('an assignment that is written on the public entry alone is graded like a chapter', async () => {
  expect(await gradeBank('bank.ts')).toMatchObject({
    score: 30,
    maxScore: 30,
    next: undefined,
    control: { caught: true },
  });
  expect(await gradeBank('torn.ts')).toMatchObject({
    score: 10,
    ceiling: 15,
    brokenPromise: { because: 'it left half of a change' },
    fixFirst: 'crash-loses-nothing',
  });
});
