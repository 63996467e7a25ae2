import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { read } from '../../tools/lessons/make.ts';
import { readCsv } from '../support/classes.ts';
import { run } from '../support/command.ts';
import { copyOfProject } from '../support/project.ts';
import { scratch } from '../support/scratch.ts';

const STARTER = read('chapters/starters/state-store.ts');

test("an educator's own work in learner/ changes no mark, and is not handed out", async () => {
  const clone = copyOfProject();
  copyFileSync('solutions/state-store.ts', join(clone, 'learner/state-store.ts'));
  const cwd = scratch({
    'in/ann/learner/state-store.ts': STARTER,
    'in/ann/learner/mine.ts': read('solutions/state-store.ts'),
    'in/bob/state-store.ts': STARTER,
  });
  const command = (...args) => run([join(clone, 'tools/launch/command.js'), ...args], { cwd });

  await command('grade', 'in', '--out', 'out', '--no-sandbox');
  expect(readCsv(cwd, 'out/grades.csv')).toMatchObject([
    { student: 'ann', score: '100', note: 'The same code as the solution.' },
    { student: 'bob', score: '0', note: 'The untouched starter.' },
  ]);
  await command('init', 'workspace');
  expect(readFileSync(join(cwd, 'workspace/learner/state-store.ts'), 'utf8')).toBe(STARTER);
});
