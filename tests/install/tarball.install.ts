import { expect, test } from 'vitest';
import { durableState, installed, succeeds, tarball } from '../support/installs.ts';
import { expectToGrade } from './grading.ts';

test('from the tarball, the command grades, and says when it needs a workspace', async () => {
  const cwd = await installed(await tarball());
  await expectToGrade(cwd);
  expect(await succeeds(durableState(['doctor'], cwd))).toContain('Nothing is wrong');
  for (const command of ['check', 'start', 'submit']) {
    const refusal = { status: 2, stderr: expect.stringContaining('durable-state init DIR') };
    expect(await durableState([command], cwd)).toMatchObject(refusal);
  }
});
