import { copyFileSync, cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { handOutFiles } from '../../tools/hand-out/hand-out.ts';
import { SOLUTION } from '../corpus/edits.ts';
import { FLAGS, readCsv, unzipped } from '../support/classes.ts';
import { run } from '../support/command.ts';
import { durableState, installed, succeeds, tarball } from '../support/installs.ts';
import { pathsIn } from '../support/leaks.ts';
import { scratch } from '../support/scratch.ts';
import { expectToGrade } from './grading.ts';

/** Someone's own assignment can import the package, and is held to its types. */
async function expectTypedEntry(cwd) {
  copyFileSync('docs/example-assignment/assignment.ts', join(cwd, 'bank.mts'));
  const script = "import bank from './bank.mts'; console.log(bank.number, bank.title)";
  const node = ['--import', 'tsx', '--input-type=module', '-e', script];
  expect(await succeeds(run(node, { cwd }))).toBe('1 A bank\n');

  writeFileSync(join(cwd, 'wrong.mts'), "import { show } from 'durable-state-workbook'; show();");
  const flags =
    '--noEmit --module nodenext --types node --allowImportingTsExtensions --skipLibCheck';
  const tsc = [resolve('node_modules/typescript/bin/tsc'), ...flags.split(' ')];
  const { stdout } = await run([...tsc, 'bank.mts', 'wrong.mts'], { cwd });
  expect(stdout).toMatch(/^wrong\.mts.*Expected 1 arguments.*\n$/);
}

/** The example works where it is copied to, through all four commands. */
async function expectOwnAssignment(cwd) {
  const own = scratch();
  cpSync(join(cwd, 'node_modules/durable-state-workbook/docs/example-assignment'), own, {
    recursive: true,
  });
  const handIns = scratch({ 'ada/bank.ts': readFileSync(join(own, 'solution/bank.ts')) });
  const withIt = (...args) => succeeds(durableState([...args, '--assignment', own], cwd));
  expect(await withIt('check', join(handIns, 'ada'))).toContain('10/10');
  await withIt('grade', handIns, '--out', 'bank-marks', ...FLAGS);
  expect(readCsv(cwd, 'bank-marks/grades.csv')).toMatchObject([{ score: '10' }]);
  await withIt('init', 'bank');
  expect(pathsIn(join(cwd, 'bank'))).toContain('learner/bank.ts');
  await withIt('gradescope');
  expect(Object.keys(await unzipped(join(cwd, 'autograder.zip')))).toContain(
    'assignment/control.ts',
  );
}

test('from the tarball, the command grades, says when it needs a workspace, and makes one', async () => {
  const cwd = await installed(await tarball());
  await expectToGrade(cwd);
  await expectTypedEntry(cwd);
  await expectOwnAssignment(cwd);
  expect(await succeeds(durableState(['doctor'], cwd))).toContain('Nothing is wrong');
  for (const command of ['check', 'start', 'submit']) {
    const refusal = { status: 2, stderr: expect.stringContaining('durable-state init DIR') };
    expect(await durableState([command], cwd)).toMatchObject(refusal);
  }
  await succeeds(durableState(['init', 'class'], cwd));
  expect([...pathsIn(join(cwd, 'class')), 'package-lock.json'].toSorted()).toEqual(
    Object.keys(handOutFiles()).toSorted(),
  );
  // Typed in a workspace, the installed command goes by the files there, and not by its own.
  writeFileSync(join(cwd, 'class/learner/state-store.ts'), SOLUTION);
  const command = join(cwd, 'node_modules/durable-state-workbook/tools/launch/command.js');
  await succeeds(run([command, 'check', '--step', '1'], { cwd: join(cwd, 'class') }));
  copyFileSync('solutions/gift-cards.test.ts', join(cwd, 'class/learner/gift-cards.test.ts'));
  await succeeds(run([command, 'faults', '--fault=keeps-lock'], { cwd: join(cwd, 'class') }));
});
