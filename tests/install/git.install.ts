import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CHAPTERS } from '../../checker/chapters/index.ts';
import { withKernel } from '../../tools/kernel/client.ts';
import { UNITS } from '../../tools/lessons/catalogue.ts';
import { fromNotebook } from '../../tools/lessons/formats.ts';
import { runCleanly } from '../../tools/lessons/run.ts';
import { solutionOf } from '../corpus/edits.ts';
import { npm } from '../support/command.ts';
import { durableState, gitUrl, installed, succeeds } from '../support/installs.ts';
import { scratch } from '../support/scratch.ts';
import { expectToGrade } from './grading.ts';

test('from a git URL, the command grades, and lays out a workspace that works elsewhere', async () => {
  const educators = await installed(await gitUrl());
  await expectToGrade(educators);

  const cwd = join(scratch(), 'mon cahier é');
  await succeeds(durableState(['init', cwd], educators));
  await succeeds(npm(['install', '--no-audit', '--no-fund'], { cwd }));
  const script = (...args) => npm(['run', '--silent', ...args], { cwd });
  expect(await script('check')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('0/100'),
  });
  expect(await succeeds(script('doctor'))).toContain('runs a cell');

  for (const { fileName } of CHAPTERS)
    writeFileSync(join(cwd, 'learner', fileName), solutionOf(fileName));
  expect(await succeeds(script('test:mine'))).toMatch(/2 passed/);
  expect(await succeeds(script('lab'))).toContain('menu.txt was changed');
  expect(await succeeds(script('graph', '--', 'start', 'order-1'))).toContain('Waiting');
  await succeeds(script('submit'));
  const { checks } = JSON.parse(readFileSync(join(cwd, 'hand-in.json'), 'utf8'));
  expect(checks.map(({ score }) => score)).toEqual([100, 100, 100, 100]);

  // The first cell of each unit imports all that the unit uses.
  for (const { notebook } of UNITS) {
    const first = fromNotebook(readFileSync(join(cwd, notebook), 'utf8')).find(
      ({ type }) => type === 'code',
    );
    await withKernel((execute) => runCleanly(execute, first.text), cwd);
  }
});
