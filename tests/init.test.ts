import { copyFileSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { dirname, join } from 'node:path';
import { buildSync } from 'esbuild';
import { expect, test } from 'vitest';
import { CHAPTERS } from '../checker/chapters/index.ts';
import { readDownload } from '../classroom/intake/download.ts';
import { readWork } from '../classroom/intake/work.ts';
import { read } from '../tools/lessons/make.ts';
import { editSolution, SOLUTION } from './corpus/edits.ts';
import { COURSEWORK, zip } from './support/classes.ts';
import { COMMAND, run } from './support/command.ts';
import { pathsIn, secretsIn } from './support/leaks.ts';
import { copyOfProject, handOut } from './support/project.ts';
import { scratch } from './support/scratch.ts';

const OWN_COMMAND = 'tools/launch/command.js';
const textOf = (...path) => readFileSync(join(...path), 'utf8');

test('a hand-out has no guide, rubric or model answer, and no dead link', () => {
  const folder = handOut({ packages: false });
  expect(pathsIn(folder).join('\n')).not.toMatch(/solutions|guide\.md|tests\//);
  expect(secretsIn(folder)).toEqual([]);
  const inTheSources = secretsIn('chapters').join('\n');
  for (const name of ['guide.md', 'unit-f.md']) expect(inTheSources).toContain(name);

  for (const path of pathsIn(folder).filter((each) => each.endsWith('.md'))) {
    expect(textOf(folder, path), path).not.toMatch(/--store solutions|npm run \w+ --(`|$)/m);
    for (const [, link] of textOf(folder, path).matchAll(/\]\(([^)#:]+)[)#]/g))
      expect(existsSync(join(folder, dirname(path), link)), `${link} in ${path}`).toBe(true);
  }
});

test('a hand-out imports only its own files, and packages that any registry has', () => {
  const folder = handOut({ packages: false });
  const { metafile } = buildSync({
    absWorkingDir: folder,
    entryPoints: pathsIn(folder).filter((path) => /\.(ts|c?js)$/.test(path)),
    bundle: true,
    splitting: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
    outdir: 'unwritten',
    write: false,
    metafile: true,
  });
  const { dependencies, devDependencies } = JSON.parse(textOf(folder, 'package.json'));
  const imported = Object.values(metafile.outputs)
    .flatMap(({ imports }) => imports)
    .filter(({ external, path }) => external && !isBuiltin(path))
    .map(({ path }) => /^(@[^/]+\/)?[^/]+/.exec(path)[0]);
  expect(Object.keys(dependencies)).toEqual(expect.arrayContaining([...new Set(imported)]));
  expect(devDependencies).toBeUndefined();
  for (const range of Object.values(dependencies).flatMap((each) => each.split(' || ')))
    expect(range).toMatch(/^\^?[\d.]+(-build\d+)?$/);
  expect(textOf(folder, 'package-lock.json')).not.toMatch(/"resolved"|checkpoint-sqlite/);
});

test("init copies none of the educator's work or registry, and ignores --from", async () => {
  const [cwd, folder] = [copyOfProject(), scratch()];
  writeFileSync(join(cwd, 'learner/state-store.ts'), SOLUTION);
  const lock = JSON.parse(read('package-lock.json'));
  lock.packages['node_modules/tsx'].resolved = 'https://mirror.example/tsx.tgz';
  writeFileSync(join(cwd, 'package-lock.json'), JSON.stringify(lock));
  expect(await run([OWN_COMMAND, 'init', folder, '--from', 'git+file:///x'], { cwd })).toEqual({
    status: 0,
    stdout: expect.stringMatching(/^--from is ignored/),
    stderr: '',
  });
  const usual = handOut({ packages: false });
  expect(pathsIn(folder).toSorted()).toEqual(pathsIn(usual).toSorted());
  for (const path of pathsIn(usual)) expect(textOf(folder, path), path).toBe(textOf(usual, path));
});

test('in a hand-out, init puts back what is missing, and overwrites nothing', async () => {
  const cwd = handOut();
  writeFileSync(join(cwd, 'learner/state-store.ts'), 'my work');
  rmSync(join(cwd, 'notebooks/unit-b.ipynb'));
  const { stdout } = await run([OWN_COMMAND, 'init', '.'], { cwd });
  expect(stdout.match(/Kept.*/g)).toEqual(['Kept as it is: learner/state-store.ts']);
  expect(textOf(cwd, 'learner/state-store.ts')).toBe('my work');
  expect(textOf(cwd, 'notebooks/unit-b.ipynb')).toBe(read('notebooks/unit-b.ipynb'));
  expect(await run([OWN_COMMAND, 'grade'], { cwd })).toMatchObject({
    status: 2,
    stderr: 'grade needs a clone of the project.\n',
  });
});

test("init leaves another project's packages alone", async () => {
  const folder = scratch({ 'package.json': '{}' });
  expect((await run([COMMAND, 'init', folder])).stdout).toContain('has another package.json');
  expect(textOf(folder, 'package.json')).toBe('{}');
  expect(existsSync(join(folder, 'package-lock.json'))).toBe(false);
});

test("a whole hand-out, zipped, is graded on the learner's files, with no flag", async () => {
  const folder = handOut({ packages: false });
  writeFileSync(join(folder, 'learner/state-store.ts'), SOLUTION);
  const files = pathsIn(folder).map((path) => [`mine/${path}`, textOf(folder, path)]);
  files.push(['mine/data/monday.handoff.txt', 'Written by npm run serve.']);
  const download = scratch({ 'ann.zip': await zip(Object.fromEntries(files)), 'bob.ts': SOLUTION });
  const [{ entries }] = (await readDownload(CHAPTERS, download)).submissions;
  const { parts, remarks, responses, begun } = await readWork(COURSEWORK, entries, CHAPTERS);
  expect(parts.map(({ store }) => store.path)).toEqual(
    CHAPTERS.map(({ fileName }) => expect.stringMatching(`mine/learner/${fileName}$`)),
  );
  expect({ remarks, responses, begun }).toEqual({ remarks: [], responses: {}, begun: [1] });
});

test("the learner's example tests pass on the solution, and catch a missing rollback", async () => {
  const cwd = handOut();
  const ownTests = () => run([OWN_COMMAND, 'test', 'state-store'], { cwd, env: { NO_COLOR: '1' } });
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
