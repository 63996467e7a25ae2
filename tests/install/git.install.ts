import { test } from 'vitest';
import { gitUrl, installed } from '../support/installs.ts';
import { expectToGrade } from './grading.ts';

test('from a git URL, the command grades', async () => {
  await expectToGrade(await installed(await gitUrl()));
});
