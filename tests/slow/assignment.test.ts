import { cpSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { handOutFiles } from '../../tools/hand-out/hand-out.ts';
import { edited, SOLUTION, solutionOf } from '../corpus/edits.ts';
import { BANK, bankWith, CLIPPING, HIDDEN } from '../support/assignments.ts';
import { grade, readCsv } from '../support/classes.ts';
import { COMMAND, npm, run } from '../support/command.ts';
import { pathsIn } from '../support/leaks.ts';
import { borrowPackages } from '../support/project.ts';
import { scratch } from '../support/scratch.ts';

const RIGHT = BANK['solution/bank.ts'];
const resultsIn = (folder) => JSON.parse(readFileSync(join(folder, 'marks/results.json'), 'utf8'));
const marksIn = (folder) =>
  Object.fromEntries(resultsIn(folder).students.map(({ student, score }) => [student, score]));

test('a class is graded on a new problem, and no mistake in it costs a mark', async () => {
  const own = bankWith();
  const edit = (...edits) =>
    writeFileSync(join(own, 'assignment.ts'), edited(BANK['assignment.ts'], edits));
  const cwd = scratch({
    'in/ada/bank.ts': RIGHT,
    'in/ben/my bank.ts': BANK['control.ts'],
    'in/cleo/bank.ts': BANK['starter/bank.ts'],
    'in/dev/bank.ts': RIGHT.replace('return work.immediate();', 'return [work.immediate()];'),
  });
  const first = await grade(cwd, ['in', '--out', 'marks', '--assignment', own]);
  expect(first).toMatchObject({ status: 0, stdout: expect.stringContaining('Grading "A bank".') });
  const marks = { ada: 10, ben: 5, cleo: 0, dev: 8 };
  expect(marksIn(cwd)).toEqual(marks);
  expect(JSON.stringify(readCsv(cwd, 'marks/grades.csv'))).toContain('The untouched starter');

  // The folder remembers the assignment. A check that the solution fails marks nobody.
  edit(['expectReturn(act(), 10)', 'expectReturn(act(), 11)']);
  expect(await grade(cwd, ['--out', 'marks'])).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/assignment\.ts:\d+: .*the solution fails/),
  });
  expect(marksIn(cwd)).toEqual(marks);

  // This one is a mistake only on dev's answer.
  edit(['const first = await act();', 'const first = await act(); first.data?.toFixed();']);
  const partly = await grade(cwd, ['--out', 'marks']);
  expect(partly.stdout).toMatch(
    /error: dev.*assignment\.ts:\d+: .*"no-overdraft" could not finish. TypeError/,
  );
  expect(marksIn(cwd)).toEqual({ ...marks, dev: null });

  edit(["rules: ['B1'],\n    points: 2", "rules: ['B1'],\n    points: 12"]);
  const moved = join(scratch(), 'bank');
  renameSync(own, moved);
  expect((await grade(cwd, ['--out', 'marks'])).stderr).toContain(`There is no ${own}`);
  await grade(cwd, ['--out', 'marks', '--assignment', moved]);
  expect(marksIn(cwd)).toEqual({ ada: 20, ben: 10, cleo: 0, dev: 8 });
  expect((await grade(cwd, ['--out', 'marks', '--replay', 'ben'])).stdout).toContain(
    'agrees with the record',
  );
});

test('hidden tests are graded beside another chapter, and are never silently left out', async () => {
  const cwd = scratch({
    'hidden/assignment.ts': HIDDEN,
    'in/ada/state-store.ts': SOLUTION,
    'in/ada/till.ts': solutionOf('till.ts'),
    'in/ben/state-store.ts': CLIPPING,
  });
  const args = ['in', '--out', 'marks', '--assignment', 'hidden', '--chapters'];
  expect((await grade(cwd, [...args, '5'])).stderr).toContain('would not be graded');
  expect(await grade(cwd, [...args, '1,5'])).toMatchObject({ status: 0 });
  const other = await grade(cwd, ['--out', 'marks', '--assignment', bankWith()]);
  expect(other.stderr).toContain("holds marks for the workbook's chapters, and not for bank.ts");
  expect(marksIn(cwd)).toEqual({ ada: 205, ben: 52.5 });
});

test("a new problem's hand-out runs its checks, and holds nothing private", async () => {
  const own = bankWith([], { 'marking-notes.md': 'private', 'starter/.env': 'private' });
  const out = join(scratch(), 'hand out');
  expect(await run([COMMAND, 'init', out, '--assignment', own])).toMatchObject({ status: 0 });
  const paths = pathsIn(out);
  expect(paths.filter((path) => /^(assignment|learner)\//.test(path)).toSorted()).toEqual([
    'assignment/assignment.ts',
    'assignment/contract.md',
    'assignment/control.ts',
    'learner/bank.ts',
  ]);
  expect(paths.filter((path) => /solution|\.ipynb$/.test(path))).toEqual([]);

  // A student who hands the whole of it in is graded on the starter, and not on the control.
  const desk = scratch();
  cpSync(out, join(desk, 'in/idle'), { recursive: true });
  await grade(desk, ['in', '--out', 'out', '--assignment', own]);
  expect(readCsv(desk, 'out/grades.csv')).toMatchObject([
    { score: '0', note: 'The untouched starter.' },
  ]);

  borrowPackages(out);
  const check = () => npm(['run', 'check'], { cwd: join(out, 'learner') });
  expect(await check()).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('Score: 0/10'),
  });
  const doctor = await npm(['run', 'doctor'], { cwd: out });
  expect(doctor.stdout).toMatch(/✓ better-sqlite3.*Nothing is wrong/s);
  expect(doctor.stdout).not.toContain('npm start');
  writeFileSync(join(out, 'learner/bank.ts'), RIGHT);
  expect(await check()).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('Score: 10/10'),
  });
  expect((await run([COMMAND, 'init', own, '--assignment', own])).stderr).toContain(
    'Name another folder',
  );
});

test('hidden tests stay out of the hand-out', async () => {
  const cwd = scratch({ 'hidden/assignment.ts': HIDDEN });
  expect(await run([COMMAND, 'init', 'out', '--assignment', 'hidden'], { cwd })).toMatchObject({
    status: 0,
  });
  const paths = pathsIn(join(cwd, 'out'));
  expect(paths.toSorted()).toEqual(Object.keys(handOutFiles()).toSorted());
  expect(
    paths.filter((path) => readFileSync(join(cwd, 'out', path), 'utf8').includes('long-names')),
  ).toEqual([]);
});
