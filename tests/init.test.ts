import {
  copyFileSync,
  existsSync,
  readdirSync,
  readFileSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { TEXTS, UNITS } from '../tools/lessons/catalogue.ts';
import { blocksOf, read } from '../tools/lessons/make.ts';
import { excerptsOf } from '../tools/lessons/source.ts';
import { editSolution } from './corpus/edits.ts';
import { COMMAND, run } from './support/command.ts';
import { copyOfProject } from './support/project.ts';
import { scratch } from './support/scratch.ts';

test('a workspace has no solution and no dead link, and a second init overwrites nothing', async () => {
  const cwd = scratch();
  const init = () => run([COMMAND, 'init', 'class', '--from', 'git+file:///workbook'], { cwd });
  expect((await init()).status).toBe(0);
  const paths = readdirSync(join(cwd, 'class'), { recursive: true }).map((name) =>
    join(cwd, 'class', name),
  );
  const texts = paths
    .filter((path) => statSync(path).isFile())
    .map((path) => [path, readFileSync(path, 'utf8')]);
  expect(paths.join('\n')).not.toMatch(/solutions|guide\.md|checker/);

  const lessons = texts.filter(([path]) => /\.md$|learner/.test(path.slice(cwd.length))).join('\n');
  const answers = UNITS.flatMap(({ source }) => blocksOf(source)).filter(({ kind }) =>
    ['solution', 'answer'].includes(kind),
  );
  const functions = TEXTS.flatMap((text) => excerptsOf(read(text))).filter(
    ({ file, text }) => file.startsWith('solutions/') && /^(export )?function (?!pack)/.test(text),
  );
  expect(functions.length).toBeGreaterThan(10);
  for (const { text } of [...answers, ...functions]) expect(lessons).not.toContain(text);
  for (const [path, text] of texts.filter(([each]) => each.endsWith('.md'))) {
    for (const [, link] of text.matchAll(/\]\(([^)#:]+)[)#]/g))
      expect(existsSync(join(dirname(path), link)), `${link} in ${path}`).toBe(true);
  }

  const mine = join(cwd, 'class/learner/state-store.ts');
  writeFileSync(mine, 'my work');
  expect((await init()).stdout.match(/Kept.*/g)).toEqual(['Kept as it is: learner/state-store.ts']);
  expect(readFileSync(mine, 'utf8')).toBe('my work');
});

test("the learner's example tests pass on the solution, and catch a missing rollback", async () => {
  const cwd = copyOfProject();
  const ownTests = () => run([COMMAND, 'test'], { cwd, env: { NO_COLOR: '1' } });
  copyFileSync('solutions/state-store.ts', join(cwd, 'learner/state-store.ts'));
  expect(await ownTests()).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('2 passed'),
  });
  writeFileSync(
    join(cwd, 'learner/state-store.ts'),
    editSolution(["exec('ROLLBACK')", "exec('COMMIT')"]),
  );
  expect(await ownTests()).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('1 failed | 1 passed'),
  });
});
