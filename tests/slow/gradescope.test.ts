import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { listZip, openZip, readEntry } from '../../tools/grade/intake/entries.ts';
import { ROOT } from '../../tools/launch/places.js';
import { read } from '../../tools/lessons/make.ts';
import { HAS_SANDBOX } from '../support/classes.ts';
import { npm, run } from '../support/command.ts';
import { pathsIn, secretsIn } from '../support/leaks.ts';
import { scratch } from '../support/scratch.ts';

// bubblewrap lends the scripts a real /autograder. The packages are borrowed, to save a compile.
test.runIf(HAS_SANDBOX)("the zip's scripts work in Gradescope's layout", async () => {
  const autograder = scratch({
    'submission/my store.ts': read('solutions/steps/step-1.ts'),
    'submission/old/state-store.ts': read('solutions/steps/step-2.ts'),
    'c.json': '{ "weights": { "step 1": 16 }, "ceilings": { "unguarded": 60 } }',
  });
  const zip = join(autograder, 'autograder.zip');
  expect(
    (await npm(['run', 'gradescope', '--', '--out', zip, '--config', join(autograder, 'c.json')]))
      .status,
  ).toBe(0);
  for (const entry of await listZip(await openZip(zip))) {
    const path = join(autograder, 'source', entry.path);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, await readEntry(entry), { mode: 0o755 });
  }
  expect(pathsIn(join(autograder, 'source')).join('\n')).not.toMatch(/solutions|guide\.md/);
  expect(secretsIn(join(autograder, 'source'))).toEqual([]);
  symlinkSync(join(ROOT, 'node_modules'), join(autograder, 'source/workbook/node_modules'));

  const system = [
    '/usr',
    '/bin',
    '/lib',
    '/lib64',
    '/etc',
    ROOT,
    dirname(dirname(process.execPath)),
  ].flatMap((path) => ['--ro-bind-try', path, path]);
  const layout = [
    '--tmpfs',
    '/tmp',
    ...system,
    '--dev',
    '/dev',
    '--bind',
    '/proc',
    '/proc',
    '--bind',
    autograder,
    '/autograder',
    '--chdir',
    '/autograder',
  ];
  const inLayout = (script) => run([...layout, 'bash', '-c', script], { program: 'bwrap' });
  const results = () => JSON.parse(readFileSync(join(autograder, 'results/results.json'), 'utf8'));

  expect(
    await inLayout('cp source/run_autograder . && bash source/setup.sh && ./run_autograder'),
  ).toMatchObject({ status: 0, stderr: '' });
  expect(results()).toMatchObject({
    score: 19,
    output_format: 'text',
    output: expect.stringContaining('Graded my store.ts.\n\nold/state-store.ts was passed over.'),
  });
  expect(results().tests[0]).toMatchObject({
    number: '1.1',
    score: 4,
    max_score: 4,
    status: 'passed',
  });

  writeFileSync(join(autograder, 'submission/my store.ts'), read('solutions/steps/step-6.ts'));
  await inLayout('./run_autograder');
  expect(results()).toMatchObject({
    score: 64.8,
    output: expect.stringMatching(/^85 points, held to 64.8, because .*first morning/s),
  });

  await inLayout('rm -r submission/* && ./run_autograder');
  expect(results()).toMatchObject({
    score: 0,
    output: expect.stringContaining('could not be read'),
  });
  expect(results().tests.reduce((sum, { max_score }) => sum + max_score, 0)).toBe(108);

  writeFileSync(join(autograder, 'submission/run-store.ts'), read('solutions/run-store.ts'));
  writeFileSync(join(autograder, 'source/config.json'), '{ "chapters": [1, 2] }');
  await inLayout('./run_autograder');
  const { score, output, tests } = results();
  expect(score).toBe(100);
  expect(output).toMatch(/^No state-store.ts was handed in.*Chapter 2: Graded run-store.ts/s);
  expect(new Set(tests.map(({ number }) => number)).size).toBe(tests.length);
  expect(tests[0]).toMatchObject({ number: '1.1.1', score: 0, status: 'failed' });
  expect(tests.find(({ score: earned }) => earned > 0).number).toBe('2.1.1');
});
