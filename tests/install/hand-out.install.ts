import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CHAPTERS } from '../../checker/chapters/index.ts';
import { UNITS } from '../../tools/lessons/catalogue.ts';
import { fromNotebook } from '../../tools/lessons/formats.ts';
import { solutionOf } from '../corpus/edits.ts';
import { npm, run } from '../support/command.ts';
import { succeeds } from '../support/installs.ts';
import { expectNoGoodStoreIn } from '../support/leaks.ts';
import { copyOfProject } from '../support/project.ts';
import { scratch } from '../support/scratch.ts';

/** On the hand-out's own kernel, which this project's client would not start. */
const RUN_CELLS = `
  import { withKernel } from './tools/kernel/client.ts';
  import { runCleanly } from './tools/lessons/run.ts';
  await withKernel(async (execute) => {
    for (const cell of process.argv.slice(1)) await runCleanly(execute, cell);
  });`;

test('a hand-out installs and works once its clone is gone, and then holds no good store', async () => {
  const clone = copyOfProject();
  const cwd = join(scratch(), 'mon cahier é');
  await succeeds(npm(['run', 'init', '--', '../made'], { cwd: clone }));
  renameSync(join(clone, '../made'), cwd);
  rmSync(clone, { recursive: true });

  const script = (...args) => npm(['run', '--silent', ...args], { cwd });
  expect(await script('check')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('0/100'),
  });
  expect(await succeeds(script('doctor'))).toContain('runs a cell');
  // By now it has node_modules, and the bundles in .cache.
  await expectNoGoodStoreIn(cwd);

  for (const { fileName } of CHAPTERS)
    writeFileSync(join(cwd, 'learner', fileName), solutionOf(fileName));
  expect(await succeeds(script('test:mine'))).toMatch(/3 passed/);
  expect(await succeeds(script('lab'))).toContain('menu.txt was changed');
  expect(await succeeds(script('graph', '--', 'start', 'order-1'))).toContain('Waiting');
  await succeeds(script('submit'));
  const { checks } = JSON.parse(readFileSync(join(cwd, 'hand-in.json'), 'utf8'));
  expect(checks.map(({ score }) => score)).toEqual([100, 100, 100, 100, 100]);

  // The first cell of each unit imports all that the unit uses.
  const cells = UNITS.map(({ notebook }) => readFileSync(join(cwd, notebook), 'utf8')).map(
    (json) => fromNotebook(json).find(({ type }) => type === 'code').text,
  );
  const node = ['--import', 'tsx', '--input-type=module', '-e', RUN_CELLS, '--', ...cells];
  await succeeds(run(node, { cwd }));
});
