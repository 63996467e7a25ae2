import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { solutionOf, SOLUTION } from '../corpus/edits.ts';
import { CORPUS } from '../corpus/index.ts';
import { FLAGS } from '../support/classes.ts';
import { durableState, succeeds } from '../support/installs.ts';
import { scratch } from '../support/scratch.ts';

/** The command in `cwd` tells a right store from a wrong one, alone and in a class. */
export async function expectToGrade(cwd) {
  const { source } = CORPUS[0].wrong.find(({ name }) => name === 'failed-work-committed');
  const handIns = scratch({
    'right/state-store.ts': SOLUTION,
    'right/checkpointer.ts': solutionOf('checkpointer.ts'),
    'right/checkpoint-parts.ts': solutionOf('checkpoint-parts.ts'),
    'wrong/state-store.ts': source,
  });
  expect(await succeeds(durableState(['check', join(handIns, 'right')], cwd))).toContain('100/100');
  const wrong = await durableState(['check', join(handIns, 'wrong'), '--json'], cwd);
  expect(wrong.status).toBe(1);

  await succeeds(
    durableState(['grade', handIns, '--out', 'marks', '--chapters', '1,4', ...FLAGS], cwd),
  );
  const { students } = JSON.parse(readFileSync(join(cwd, 'marks/results.json'), 'utf8'));
  expect(students.map(({ score }) => score)).toEqual([200, JSON.parse(wrong.stdout).score]);
}
